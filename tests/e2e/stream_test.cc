#include <csignal>
#include <future>

#include "proto/cpp/timestamp.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using ::testing::HasSubstr;

class Streams : public ServedGallery {
 protected:
  static v1::StreamSettings Lossless(bool tracking = true) {
    v1::StreamSettings settings;
    settings.set_lossless(true);
    settings.set_no_tracking(!tracking);
    return settings;
  }

  // Frame `number` of a film at 30 frames a second: "m" shows the mug, and "." does not.
  v1::Frame FrameOf(char content, int number) const {
    v1::Frame frame = (content == 'm' ? mug_ : stranger_).frame();
    frame.set_id(std::to_string(number));
    *frame.mutable_timestamp() =
        ToMessage(std::chrono::system_clock::time_point(std::chrono::milliseconds(33 * number)));
    return frame;
  }

  std::vector<v1::RecognizeStreamResponse> Play(const std::string& film,
                                                const v1::StreamSettings& settings) const {
    RecognitionStream stream = client_.OpenStream(settings);
    const auto sending = std::async(std::launch::async, [&] {
      for (int i = 0; i < std::ssize(film); ++i) stream.Send(FrameOf(film[i], i));
      stream.Close();
    });
    std::vector<v1::RecognizeStreamResponse> results;
    while (auto result = stream.Receive()) results.push_back(*result);
    return results;
  }

  // "O" for observed and "r" for remembered.
  static std::string Reports(const std::vector<v1::RecognizeStreamResponse>& results) {
    std::string reports;
    for (const auto& result : results)
      reports += result.detections().empty() ? '.' : result.detections(0).observed() ? 'O' : 'r';
    return reports;
  }

  v1::RecognizeRequest mug_ = RequestFor(ComposeScene({.solid = kMug}).bgr);
  v1::RecognizeRequest stranger_ = RequestFor(ComposeScene({.solid = kNewcomer}).bgr);
};

TEST_F(Streams, LosslessAnswersEveryFrameInOrderWithItsOwnIdAndTime) {
  const auto results = Play("m.mm..m.m...mmm.m.m..m", Lossless(/*tracking=*/false));
  EXPECT_EQ(Reports(results), "O.OO..O.O...OOO.O.O..O");
  for (int i = 0; i < std::ssize(results); ++i) {
    EXPECT_EQ(results[i].frame().id(), std::to_string(i));
    EXPECT_EQ(results[i].frame().timestamp().nanos(), 33'000'000 * i);
    EXPECT_EQ(results[i].frames_dropped(), 0);
  }
}

TEST_F(Streams, TrackingHidesAFlashAndMarksAMissAsRemembered) {
  const auto results = Play("..m...mmm.mm........", Lossless());
  EXPECT_THAT(Reports(results), ::testing::MatchesRegex(R"(\.{7}OOrOOr+\.+)"));
  const v1::Detection& remembered = results.at(9).detections(0);
  EXPECT_FALSE(remembered.has_raw_box());
  EXPECT_EQ(ToTime(remembered.last_seen()), ToTime(results[8].frame().timestamp()));
  EXPECT_EQ(remembered.track_id(), results[11].detections(0).track_id());
  EXPECT_TRUE(results[11].detections(0).has_raw_box());
}

TEST_F(Streams, AFloodLosesStaleFramesCountsThemAndKeepsTheLast) {
  const auto results = Play(std::string(500, 'm'), {});
  EXPECT_GT(results.back().frames_dropped(), 0);
  EXPECT_EQ(results.back().frame().id(), "499");
  for (size_t i = 0; i < results.size(); ++i)
    EXPECT_EQ(results[i].frame().id(), std::to_string(i + results[i].frames_dropped()));
}

TEST_F(Streams, ABadFrameFailsAloneAndSaysWhy) {
  RecognitionStream stream = client_.OpenStream(Lossless());
  v1::Frame bad;
  bad.set_image("notes");
  stream.Send(bad);
  bad.mutable_timestamp()->set_seconds(1'700'000'000'000);
  stream.Send(bad);
  stream.Send({});
  stream.Send(FrameOf('m', 1));
  EXPECT_THAT([&] { stream.Receive(); }, Refuses(Error::Code::kInvalidArgument, "not an image"));
  EXPECT_THAT([&] { stream.Receive(); }, Refuses(Error::Code::kInvalidArgument, "really seconds"));
  EXPECT_THAT([&] { stream.Receive(); }, Refuses(Error::Code::kInvalidArgument, "no frame.image"));
  EXPECT_EQ(stream.Receive().value().detections(0).label(), "mug");
}

TEST_F(Streams, ADeletedObjectIsNotRemembered) {
  RecognitionStream stream = client_.OpenStream();
  const auto count = [&](int number) {
    stream.Send(FrameOf('m', number));
    return stream.Receive().value().detections_size();
  };
  count(0);
  ASSERT_EQ(count(1), 1);
  client_.DeleteObject("mug");
  EXPECT_EQ(count(2), 0);
}

TEST_F(Streams, AStalledReaderIsHeldBackAndHoldsUpNobodyNorAStop) {
  v1::SearchOptions bulky;  // Results so large that they soon fill the connection's buffers.
  bulky.set_activity(true);
  RecognitionStream stalled = client_.OpenStream(Lossless(), bulky);
  std::atomic<int> sent = 0;
  auto sending = std::async(std::launch::async, [&] {
    while (stalled.Send(FrameOf('m', sent))) ++sent;
  });
  EXPECT_TRUE(Eventually([&] {
    const int before = sent;
    EXPECT_EQ(Reports(Play(std::string(10, 'm'), Lossless())), "OOOOOOOOOO");
    return before > 0 && sent == before;
  }));
  server_.Signal(SIGTERM);
  EXPECT_EQ(server_.Wait().status, 0);
  stalled.Cancel();
}

TEST_F(Streams, AreLimitedInNumber) {
  std::vector<std::unique_ptr<RecognitionStream>> open;
  const auto open_one = [&] {
    open.emplace_back(new RecognitionStream(client_.OpenStream()))->Send(FrameOf('.', 0));
    open.back()->Receive();
  };
  for (int i = 0; i < 64; ++i) open_one();
  EXPECT_THAT(open_one, Refuses(Error::Code::kResourceExhausted, "64 streams"));
}

TEST_F(Streams, WatchPrintsALineForEachFrameOfAFileWhereThereIsNoDisplay) {
  const std::string video = WriteVideo("turn.mp4", kMug, 24);
  const Outcome whole = Ventral({"watch", video});
  EXPECT_EQ(whole.status, 0);
  EXPECT_EQ(std::ranges::count(whole.out, '\n'), 24);
  EXPECT_THAT(whole.out, HasSubstr(R"("track_id":1,"observed":true)"));
  const Outcome part = Ventral({"watch", "--json", "--frames", "3", video});
  EXPECT_EQ(part.status, 0);
  EXPECT_EQ(std::ranges::count(part.out, '\n'), 3);
  EXPECT_THAT(Ventral({"watch", "door"}).err, HasSubstr("neither a file nor"));
  EXPECT_THAT(Ventral({"watch", scratch_.Write("notes.mp4", "to do")}).err,
              HasSubstr("notes.mp4: not"));
}

}  // namespace
}  // namespace ventral::testing
