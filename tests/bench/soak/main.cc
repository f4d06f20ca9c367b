// ventral-soak SECONDS: 32 mixed clients against one server, while objects come and go. Fails on a
// wrong or misrouted reply. Prints the server's resources, and the cost of an enrollment to others.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "client/client.h"
#include "client/terminal/terminal.h"
#include "core/media/image.h"
#include "tests/support/scenes.h"
#include "tests/support/servers/server_process.h"

namespace ventral::testing {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kClients = 32;
constexpr int kObjects = 8;       // Solids 1 to 8 are enrolled under their numbers.
constexpr int kPassingSolid = 9;  // It comes and goes, and is in no frame.
constexpr int kFramesPerStream = 5;
constexpr int kSamples = 10;

void Expect(bool holds, const std::string& fault) {
  if (!holds) throw Error(Error::Code::kInternal, fault);
}

class Soak {
 public:
  Soak() {
    for (int solid = 0; solid <= kObjects; ++solid) {  // Solid 0 is a stranger.
      jpegs_.push_back(EncodeJpeg(
          ComposeScene({static_cast<uint64_t>(solid), 0, 260, {320, 240}, {640, 480}}).bgr));
    }
    WriteTurnVideo(scratch_ / "turn.mp4", kPassingSolid, 150, {640, 480});
  }

  void MeasureEnrollmentCost() {
    const double alone = P99While([] { std::this_thread::sleep_for(std::chrono::seconds(15)); });
    const double beside = P99While([&] {
      for (int i = 0; i < 5; ++i) EnrollAndDelete();
    });
    fmt::print("p99 at 30 frames/s: {:.1f} ms alone, {:.1f} ms during enrollments\n", alone,
               beside);
  }

  void Run(Seconds duration) {
    const auto end = Clock::now() + duration;
    std::atomic<bool> failed = false;
    const auto repeat = [&](int number) {
      try {
        for (int step = 0; Clock::now() < end && !failed; ++step)
          number < kClients ? Step(number, step) : EnrollAndDelete();
      } catch (...) {
        failed = true;
        throw;
      }
    };
    std::vector<std::future<void>> clients(kClients + 1);
    for (int i = 0; i <= kClients; ++i) clients[i] = std::async(std::launch::async, repeat, i);
    fmt::print(
        "| seconds | replies | enrollments | MB | threads | descriptors |\n| --- | --- | --- | --- "
        "| --- | --- |\n");
    for (int i = 1; i <= kSamples && !failed; ++i) {
      std::this_thread::sleep_until(end - duration + duration * (i - 0.1) / kSamples);
      fmt::print("| {:.0f} | {} | {} | {} | {} | {} |\n", duration.count() * (i - 0.1) / kSamples,
                 replies_.load(), enrollments_.load(), server_.Megabytes("VmRSS"),
                 server_.Status("Threads"), server_.OpenFiles().size());
      std::fflush(stdout);
    }
    for (auto& client : clients) client.get();
    fmt::print("All {} replies were right.\n", replies_.load());
  }

 private:
  std::string WriteGallery() const {
    const auto gallery = OpenGallery(scratch_ / "gallery.db");
    for (int solid = 1; solid <= kObjects; ++solid)
      gallery->Add(TurnOfSolid(std::to_string(solid), solid, 36));
    return scratch_ / "gallery.db";
  }

  v1::Frame FrameOf(int solid, const std::string& id) const {
    v1::Frame frame;
    frame.set_image(jpegs_[solid]);
    frame.set_id(id);
    return frame;
  }

  void Check(const auto& response, int solid, const std::string& id) {
    std::string found;
    for (const v1::Detection& detection : response.detections()) found += detection.label();
    Expect(response.frame().id() == id,
           "frame " + id + " got the reply for " + response.frame().id());
    Expect(found == (solid == 0 ? "" : std::to_string(solid)),
           fmt::format("solid {} was taken for \"{}\"", solid, found));
    ++replies_;
  }

  void Recognize(const Client& client, int solid, const std::string& id) {
    v1::RecognizeRequest request;
    *request.mutable_frame() = FrameOf(solid, id);
    Check(client.Recognize(request), solid, id);
  }

  // Some streams are lossless and end well, and the others are left in the middle of a frame.
  void Stream(const Client& client, int first, const std::string& id, bool lossless) {
    v1::StreamSettings settings;
    settings.set_lossless(lossless);
    settings.set_no_tracking(lossless);
    RecognitionStream stream = client.OpenStream(settings);
    const auto solid = [&](int i) { return lossless ? (first + i) % (kObjects + 1) : first; };
    for (int i = 0; i < kFramesPerStream; ++i) {
      stream.Send(FrameOf(solid(i), id + std::to_string(i)));
      if (!lossless && i + 1 == kFramesPerStream) return;
      const v1::RecognizeStreamResponse response = stream.Receive().value();
      if (lossless || i > 0) Check(response, solid(i), id + std::to_string(i));
    }
    stream.Close();
    Expect(!stream.Receive(), "a stream had a result too many");
  }

  void Step(int number, int step) {
    const Client client(server_.address());
    const int solid = (number + step) % (kObjects + 1);
    const std::string id = fmt::format("{}/{}/", number, step);
    if (number % 4 == 0) return Recognize(client, solid, id);
    if (number % 4 < 3) return Stream(client, solid, id, number % 4 == 1);
    const std::string label = std::to_string(std::max(1, solid));
    v1::ClassifyRequest request;
    *request.mutable_frame() = FrameOf(std::max(1, solid), id);
    const v1::ClassifyResponse response = client.Classify(request);
    Expect(response.frame().id() == id && response.ranking(0).label() == label,
           "a ranking was wrong or misrouted");
    Expect(
        client.ListObjects().objects_size() >= kObjects && client.GetObject(label).label() == label,
        "an object is missing");
    ++replies_;
  }

  void EnrollAndDelete() {
    Client client(server_.address());
    Upload upload;
    upload.settings.set_label("passing");
    upload.files = {{scratch_ / "turn.mp4", std::nullopt}};
    client.Enroll(upload).value();
    client.RenameObject("passing", "passed");
    client.DeleteObject("passed");
    ++enrollments_;
  }

  double P99While(const std::function<void()>& work) {
    const Client client(server_.address());
    auto working = std::async(std::launch::async, work);
    std::vector<double> milliseconds;
    constexpr std::chrono::microseconds kInterval(33'333);
    for (auto due = Clock::now(); working.wait_until(due) != std::future_status::ready;
         due += kInterval) {
      Recognize(client, milliseconds.size() % (kObjects + 1), "");
      milliseconds.push_back(1000 * Seconds(Clock::now() - due).count());
    }
    working.get();
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() * 99 / 100];
  }

  ScratchFolder scratch_;
  ServerProcess server_{WriteGallery()};
  std::vector<std::string> jpegs_;
  std::atomic<int> replies_ = 0;
  std::atomic<int> enrollments_ = 0;
};

}  // namespace
}  // namespace ventral::testing

int main(int argc, char** argv) {
  return ventral::RunProgram([&] {
    if (argc != 2)
      throw ventral::Error(ventral::Error::Code::kInvalidArgument, "usage: ventral-soak SECONDS");
    ventral::testing::Soak soak;
    soak.MeasureEnrollmentCost();
    soak.Run(ventral::testing::Seconds(std::stod(argv[1])));
    return 0;
  });
}
