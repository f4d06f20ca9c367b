#include <gmock/gmock.h>

#include <atomic>

#include "server/cameras/cameras.h"
#include "tests/support/process.h"
#include "tests/support/scenes.h"

namespace ventral::testing {
namespace {

// All that threads share in the server, but without gRPC, whose hand-overs ThreadSanitizer cannot
// see.
TEST(Concurrency, StreamsCamerasAndChangesOfTheGalleryRunSideBySide) {
  constexpr int kFrames = 6;
  const ScratchFolder scratch;
  WriteTurnVideo(scratch / "turn.mp4", 1, 6);
  const cv::Mat scene = ComposeScene({.solid = 1}).bgr;
  const Addition passing = TurnOfSolid("passing", 2, 1);
  const auto gallery = OpenGallery(scratch / "gallery.db");
  gallery->Add(TurnOfSolid("mug", 1, 2));

  Metrics metrics;
  Pipeline pipeline(
      {.threads = 3, .on_result = [&](const auto& result) { metrics.CountFrame(result); }});
  LiveIndex index(*gallery, ShippedModel(), {});
  ServingContext serving{pipeline, index, metrics, std::nullopt, nullptr};
  Cameras cameras({{"bench", scratch / "turn.mp4"}, {"absent", scratch / "absent.mp4"}}, serving);

  const auto stream_frames = [&] {
    std::atomic<int> started = 0;
    std::atomic<int> answered = 0;
    const auto stream = serving.OpenStream({}, {.paced = true, .on_room = [&] { ++started; }});
    for (int i = 0, acknowledged = 0; i <= kFrames; ++i) {
      Await("the stream", [&] {
        for (; acknowledged < answered; ++acknowledged) stream->Acknowledge();
        return (i < kFrames ? started : answered) == i;
      });
      if (i == kFrames) break;
      FrameJob job;
      job.picture = scene;
      job.reply = [&, i](const FrameResult& result) {
        EXPECT_EQ(result.answer.detections.size(), 1);
        EXPECT_EQ(answered++, i);
      };
      stream->Push(std::move(job), Timestamp::clock::now());
    }
  };
  const std::array<std::jthread, 2> streams = {std::jthread(stream_frames),
                                               std::jthread(stream_frames)};
  for (int i = 0; i < 3; ++i) {
    std::atomic<bool> seen = false;
    const auto subscription = cameras.Find("bench").Listen(true, [&](const auto& news) {
      if (!news.result().jpeg().empty()) seen = true;
    });
    gallery->Add(passing);
    index.Refresh();
    EXPECT_THAT(metrics.Render(serving, cameras),
                ::testing::HasSubstr("ventral_gallery_objects 2"));
    gallery->Remove("passing");
    EXPECT_TRUE(Eventually([&] { return seen.load(); }));
  }
}

}  // namespace
}  // namespace ventral::testing
