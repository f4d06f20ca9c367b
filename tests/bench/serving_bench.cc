// Measures the real server over loopback gRPC, with the load on the same cores.

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <opencv2/core.hpp>

#include "client/client.h"
#include "client/terminal.h"
#include "core/media/image.h"
#include "tests/support/scenes.h"
#include "tests/support/server_process.h"

namespace ventral::testing {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kObjects = 100;
constexpr int kViews = 36;         // What an enrollment keeps by default.
constexpr int kFrames = 300;       // All different, and enough for a 99th percentile.
constexpr int kVideoFrames = 300;  // Ten seconds.
const cv::Size kFrameSize(640, 480);

double MillisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

std::string LabelOf(int object) { return "solid-" + std::to_string(object); }

void FillGallery(const std::filesystem::path& path) {
  const auto gallery = OpenGallery(path);
  tbb::parallel_for(0, kObjects, [&](int i) { gallery->Add(TurnOfSolid(LabelOf(i), i, kViews)); });
}

// Frame i shows object i % kObjects, at a size, place and turn of its own.
std::vector<v1::RecognizeRequest> MakeRequests() {
  std::vector<v1::RecognizeRequest> requests(kFrames);
  tbb::parallel_for(0, kFrames, [&](int i) {
    cv::RNG random(i + 1);
    const Scene scene =
        ComposeScene({.solid = static_cast<uint64_t>(i % kObjects),
                      .turn_degrees = random.uniform(0.F, 360.F),
                      .size = random.uniform(130, 260),
                      .center = {random.uniform(140, 500), random.uniform(140, 340)},
                      .frame = kFrameSize,
                      .backdrop = static_cast<uint64_t>(i)});
    requests[i].mutable_frame()->set_image(EncodeJpeg(scene.bgr));
  });
  return requests;
}

void MeasureRecognition(const Client& client, const std::vector<v1::RecognizeRequest>& requests,
                        int callers) {
  std::vector<v1::RecognizeResponse> replies(kFrames);
  std::vector<double> latencies(kFrames);
  std::atomic<int> next = 0;
  const auto call = [&] {
    for (int i = next++; i < kFrames; i = next++) {
      const Clock::time_point sent = Clock::now();
      replies[i] = client.Recognize(requests[i]);
      latencies[i] = MillisecondsSince(sent);
    }
  };
  const Clock::time_point start = Clock::now();
  std::vector<std::future<void>> threads(callers);
  for (auto& thread : threads) thread = std::async(std::launch::async, call);
  for (auto& thread : threads) thread.get();
  const double frames_per_second = 1000 * kFrames / MillisecondsSince(start);

  int right = 0;
  for (int i = 0; i < kFrames; ++i) {
    const auto& found = replies[i].detections();
    if (!found.empty() && found[0].label() == LabelOf(i % kObjects)) ++right;
  }
  const auto mean = [&](float (v1::StageTimes::*stage)() const) {
    double sum = 0;
    for (const auto& reply : replies) sum += (reply.frame().times().*stage)();
    return sum / kFrames;
  };
  std::ranges::sort(latencies);
  fmt::print("{:7} {:9.1f} {:7.1f} {:7.1f} {:7.1f} {:5.1f} {:5.1f} {:5.1f} {:10.1f} {:6.0f}%\n",
             callers, frames_per_second, latencies[kFrames / 2], latencies[kFrames * 99 / 100],
             mean(&v1::StageTimes::decode_ms), mean(&v1::StageTimes::v1_ms),
             mean(&v1::StageTimes::v2_ms), mean(&v1::StageTimes::v4_ms),
             mean(&v1::StageTimes::recognize_ms), 100.0 * right / kFrames);
}

void MeasureEnrollment(Client& client, const std::filesystem::path& video) {
  WriteTurnVideo(video, kObjects, kVideoFrames, kFrameSize);
  Upload upload;
  upload.settings.set_label(LabelOf(kObjects));
  upload.files = {{video, std::nullopt}};
  const Clock::time_point start = Clock::now();
  const int views = client.Enroll(upload).value().views_added();
  fmt::print("\nEnrolling a 10-second video over gRPC: {:.1f} s, {} views\n",
             MillisecondsSince(start) / 1000, views);
}

int RunBench() {
  const ScratchFolder scratch;
  fmt::print(stderr, "Generating {} objects and {} frames...\n", kObjects, kFrames);
  FillGallery(scratch / "gallery.db");
  const std::vector<v1::RecognizeRequest> requests = MakeRequests();
  const ServerProcess server(scratch / "gallery.db");
  Client client(server.address());
  const int threads = client.GetServerInfo().threads();

  fmt::print("{} x {} JPEG over gRPC; {} objects of {} views; {} server threads; times in ms\n\n",
             kFrameSize.width, kFrameSize.height, kObjects, kViews, threads);
  fmt::print("callers  frames/s     p50     p99  decode    V1    V2    V4  recognize   right\n");
  for (const int callers : {1, 2 * threads}) MeasureRecognition(client, requests, callers);
  MeasureEnrollment(client, scratch / "turn.mp4");
  return 0;
}

}  // namespace
}  // namespace ventral::testing

int main() { return ventral::RunProgram(ventral::testing::RunBench); }
