#include "tests/bench/speed/serving.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "client/client.h"
#include "tests/support/servers/server_process.h"

namespace ventral::testing {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kFullLoad = 8;     // Callers.
constexpr int kSlowFrames = 80;  // For the costly variants.

struct Load {
  int callers = 1;
  double frames_per_second = 0;  // 0 sends each frame as soon as the last is answered.
  int min_size = 0;
  bool classify = false;
};

class BenchServer {
 public:
  BenchServer(const std::string& gallery, int threads)
      : threads_(threads),
        process_(gallery, {"--threads", std::to_string(threads)}),
        client_(process_.address()) {
    (void)client_.GetServerInfo();
    ready_after_ = Clock::now() - started_;
  }

  // Prints a row, and returns frames a second.
  double Measure(std::string_view name, const std::vector<std::string>& frames,
                 const Load& load) const {
    std::vector<double> latencies(frames.size());
    std::atomic<size_t> next = 0;
    const Clock::time_point start = Clock::now();
    const auto call = [&] {
      for (size_t i = next++; i < frames.size(); i = next++) {
        // A paced frame counts from when it was due, so that falling behind shows.
        const auto due =
            start + Seconds(load.frames_per_second > 0 ? i / load.frames_per_second
                                                       : Seconds(Clock::now() - start).count());
        std::this_thread::sleep_until(due);
        Send(frames[i], load);
        latencies[i] = 1000 * Seconds(Clock::now() - due).count();
      }
    };
    std::vector<std::future<void>> callers(load.callers);
    for (auto& caller : callers) caller = std::async(std::launch::async, call);
    for (auto& caller : callers) caller.get();
    const double rate = frames.size() / Seconds(Clock::now() - start).count();
    std::ranges::sort(latencies);
    fmt::print("| {} | {} | {} | {:.1f} | {:.1f} | {:.1f} | {} |\n", name, threads_, load.callers,
               rate, latencies[frames.size() / 2], latencies[frames.size() * 99 / 100],
               process_.Megabytes("VmHWM"));
    std::fflush(stdout);
    return rate;
  }

  // Leaves the gallery's objects as they were.
  double SecondsToEnroll(const std::filesystem::path& video) {
    Upload upload;
    upload.settings.set_label("timed");
    upload.files = {{video, std::nullopt}};
    const Clock::time_point start = Clock::now();
    client_.Enroll(upload).value();
    const Seconds taken = Clock::now() - start;
    client_.DeleteObject("timed");
    return taken.count();
  }

  [[nodiscard]] double seconds_to_ready() const { return ready_after_.count(); }

 private:
  void Send(const std::string& jpeg, const Load& load) const {
    if (load.classify) {
      v1::ClassifyRequest request;
      request.mutable_frame()->set_image(jpeg);
      (void)client_.Classify(request);
    } else {
      v1::RecognizeRequest request;
      request.mutable_frame()->set_image(jpeg);
      if (load.min_size > 0) request.mutable_options()->set_min_size(load.min_size);
      (void)client_.Recognize(request);
    }
  }

  Clock::time_point started_ = Clock::now();
  int threads_;
  ServerProcess process_;
  Client client_;
  Seconds ready_after_{};
};

}  // namespace

std::map<int, double> MeasureServing(const Workload& workload) {
  const std::string usual = workload.Gallery(kUsualObjects);
  const std::string many = workload.Gallery(kManyObjects);
  const std::string most = workload.Gallery(kMostObjects);
  const std::vector<std::string>& frames = workload.frames();
  const std::vector<std::string> few(frames.begin(), frames.begin() + kSlowFrames);
  fmt::print(
      "\n| JPEG over gRPC | threads | callers | frames/s | p50 ms | p99 ms | peak MB |\n"
      "| --- | --- | --- | --- | --- | --- | --- |\n");
  std::map<int, double> rates;
  for (const int threads : {2, 1}) {
    BenchServer server(usual, threads);
    for (const int callers : {1, kFullLoad, 32}) {
      const double rate = server.Measure("640 x 480", frames, {.callers = callers});
      if (callers == kFullLoad) rates[threads] = rate;
    }
    if (threads == 2) {
      server.Measure("at 30 frames/s", frames, {.frames_per_second = 30});
    } else {
      server.Measure("Classify, 128 x 128", Workload::CloseUps(), {.classify = true});
      server.Measure("1920 x 1080", workload.Resized({1920, 1080}, kSlowFrames), {});
      server.Measure("4032 x 3024", workload.Resized({4032, 3024}, kSlowFrames), {});
      server.Measure("min_size 40", few, {.min_size = 40});
    }
  }
  BenchServer(many, 1).Measure("1,000 objects", frames, {});
  BenchServer(most, 1).Measure("10,000 objects", frames, {});

  fmt::print(
      "\n| objects | start to ready, s | enrolling a 10-second video, s |\n| --- | --- | --- |\n");
  const ScratchFolder scratch;
  for (const auto& [objects, gallery] : std::map<int, std::string>{{0, scratch / "empty.db"},
                                                                   {kUsualObjects, usual},
                                                                   {kManyObjects, many},
                                                                   {kMostObjects, most}}) {
    BenchServer server(gallery, 2);
    fmt::print("| {} | {:.2f} | {:.1f} |\n", objects, server.seconds_to_ready(),
               server.SecondsToEnroll(workload.TenSecondVideo()));
  }
  return rates;
}

}  // namespace ventral::testing
