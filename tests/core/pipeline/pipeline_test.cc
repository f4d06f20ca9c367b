#include "core/pipeline/pipeline.h"

#include <atomic>
#include <future>
#include <opencv2/core/utility.hpp>

#include "core/media/image.h"
#include "core/pipeline/frame_in_flight.h"
#include "core/recognition/glance.h"
#include "core/recognition/index_loader.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"
#include "tests/support/scenes.h"

namespace ventral::testing {
namespace {

class PipelineTest : public ::testing::Test {
 protected:
  PipelineTest() {
    const auto gallery = OpenGallery(scratch_ / "gallery.db");
    gallery->Add(TurnOfSolid("mug", 1, 4));
    index_ = LoadIndex(*gallery, ShippedModel());
  }

  std::future<FrameResult> Submit(Pipeline& pipeline, std::string_view bytes,
                                  std::function<bool()> abandoned = nullptr) {
    const auto promise = std::make_shared<std::promise<FrameResult>>();
    std::future<FrameResult> result = promise->get_future();
    pipeline.Submit({EncodedPicture{bytes}, Query(), index_, std::move(abandoned),
                     [promise](FrameResult reply) { promise->set_value(std::move(reply)); }});
    return result;
  }

  ScratchFolder scratch_;
  std::shared_ptr<const Index> index_;
  cv::Mat scene_ = ComposeScene({.solid = 1}).bgr;
  std::string png_ = EncodePng(scene_);
};

TEST_F(PipelineTest, ALargeJpegIsAnsweredInItsOwnPixelsThoughDecodedSmaller) {
  const Scene scene =
      ComposeScene({.solid = 1, .size = 700, .center = {1203, 500}, .frame = {1921, 1083}});
  const std::string jpeg = EncodeJpeg(scene.bgr);
  Pipeline pipeline({.threads = 1});
  const FrameResult result = Submit(pipeline, jpeg).get();
  EXPECT_EQ(result.size, scene.bgr.size());
  const Detection& found = result.answer.detections.at(0);
  EXPECT_GT(Overlap(found.box, scene.box), 0.8);
  const cv::Mat half = DecodeImage(jpeg, scene.bgr.cols / 2).bgr;
  ASSERT_EQ(half.cols, 961);
  const Detection in_half = Look(index_, half).detections.at(0);
  EXPECT_EQ(found.score, in_half.score);
  EXPECT_GT(Overlap(found.box, cv::Rect(in_half.box.tl() * 2, in_half.box.br() * 2)), 0.98);
}

TEST_F(PipelineTest, AJpegIsNeverReducedBelowWhatItsSmallestObjectNeeds) {
  const Scene scene =
      ComposeScene({.solid = 1, .size = 200, .center = {1203, 500}, .frame = {3840, 800}});
  const std::string jpeg = EncodeJpeg(scene.bgr);
  Query query;
  query.min_size = 154;
  EXPECT_EQ(AnswerPicture(index_, jpeg, query).detections.at(0).score,
            Look(index_, DecodeImage(jpeg).bgr, query).detections.at(0).score);
  for (const int min_size : {193, 400, 1600, 100'000}) {
    query.min_size = min_size;
    EXPECT_NO_THROW(AnswerPicture(index_, jpeg, query)) << min_size;
  }
}

TEST_F(PipelineTest, AnswersAsASingleLookDoesAndTimesEachStage) {
  Pipeline pipeline({.threads = 2});
  std::vector<std::future<FrameResult>> results(8);
  for (auto& result : results) result = Submit(pipeline, png_);
  const Detection expected = Look(index_, scene_).detections.at(0);
  for (auto& future : results) {
    const FrameResult result = future.get();
    EXPECT_EQ(result.answer.detections.at(0).box, expected.box);
    EXPECT_EQ(result.answer.detections.at(0).score, expected.score);
    const StageTimes& t = result.times;
    EXPECT_GT(std::min({t.decode, t.v1, t.v2, t.v4, t.recognize}).count(), 0);
  }
}

TEST_F(PipelineTest, LeavesOpenCvsThreadsToItsHost) {
  cv::setNumThreads(2);
  const Pipeline pipeline({.threads = 1});
  EXPECT_EQ(cv::getNumThreads(), 2);
  cv::setNumThreads(0);
}

TEST_F(PipelineTest, ABadFrameFailsAlone) {
  Pipeline pipeline({.threads = 1});
  auto bad = Submit(pipeline, "not a picture");
  auto good = Submit(pipeline, png_);
  EXPECT_EQ(bad.get().error.value().code(), Error::Code::kInvalidArgument);
  EXPECT_FALSE(good.get().error);
}

TEST_F(PipelineTest, WorksOnAsManyFramesAtOnceAsItHasThreads) {
  constexpr int kThreads = 3;
  Pipeline pipeline({.threads = kThreads});
  std::atomic<int> arrived = 0;
  std::vector<std::future<FrameResult>> results(kThreads);
  for (auto& result : results) {
    result = Submit(pipeline, png_, [&] {
      ++arrived;
      return !Eventually([&] { return arrived >= kThreads; });
    });
  }
  for (auto& result : results) EXPECT_FALSE(result.get().error);
}

TEST_F(PipelineTest, RefusesFramesWhileTheQueueIsFull) {
  Pipeline pipeline({.threads = 1, .max_queued = 1});
  std::atomic<bool> released = false;
  auto running =
      Submit(pipeline, png_, [&] { return !Eventually([&] { return released.load(); }); });
  auto queued = Submit(pipeline, png_);
  EXPECT_THAT([&] { Submit(pipeline, png_); },
              Refuses(Error::Code::kResourceExhausted, "overloaded"));
  released = true;
  EXPECT_FALSE(running.get().error);
  EXPECT_FALSE(queued.get().error);
  EXPECT_FALSE(Submit(pipeline, png_).get().error);
}

TEST_F(PipelineTest, StopsWorkOnAFrameThatIsAbandonedMidway) {
  Pipeline pipeline({.threads = 1});
  int stages = 0;
  const FrameResult result = Submit(pipeline, png_, [&] { return ++stages > 2; }).get();
  EXPECT_EQ(result.error.value().code(), Error::Code::kCancelled);
  EXPECT_GT(result.times.v1.count(), 0);
  EXPECT_EQ(result.times.v2.count(), 0);
}

TEST_F(PipelineTest, RepliesToEveryFrameBeforeItIsGone) {
  std::vector<std::future<FrameResult>> results(6);
  {
    Pipeline pipeline({.threads = 1});
    for (auto& result : results) result = Submit(pipeline, png_);
  }
  for (auto& result : results) {
    EXPECT_EQ(result.wait_for(std::chrono::seconds(0)), std::future_status::ready);
  }
}

}  // namespace
}  // namespace ventral::testing
