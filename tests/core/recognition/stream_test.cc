#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/geometry/overlap.h"
#include "core/recognition/stream/search_memory.h"
#include "tests/core/recognition/solids.h"

namespace ventral {
namespace {

using ::testing::IsEmpty;

class StreamSearch : public ::testing::Test {
 protected:
  std::vector<Detection> Next(const cv::Mat& frame,
                              const std::shared_ptr<const Index>& index = SolidsIndex()) {
    cv::Mat noise(frame.size(), CV_16SC3);
    random_.fill(noise, cv::RNG::NORMAL, 0, 4);
    cv::Mat noisy;
    cv::add(frame, noise, noisy, cv::noArray(), CV_8U);
    const int due = query_.memory ? query_.memory->frames_to_full_search : -1;
    const Answer answer = Look(index, noisy, query_);
    query_.memory = answer.memory;
    was_partial_ = answer.memory->frames_to_full_search == due - 1;
    return answer.detections;
  }

  static cv::Mat Showing(int solid, const Pose& pose) {
    cv::Mat frame = Room();
    Show(solid, pose, frame);
    return frame;
  }

  Query query_ = Asking([](Query& query) { query.remember = true; });
  cv::RNG random_{1};
  bool was_partial_ = false;
};

TEST_F(StreamSearch, AnObjectIsFoundInItsFirstFrameAndNotAfterItsLast) {
  Next(Room());
  for (int trial = 0; trial < 8; ++trial) {
    const int solid = 1 + trial % kSolids;
    cv::Mat frame = Room();
    const cv::Rect box =
        Show(solid,
             Pose::Similar(random_.uniform(130, 230), random_.uniform(-40, 40),
                           cv::Point(random_.uniform(130, 510), random_.uniform(130, 350))),
             frame);
    for (int shown = 0; shown < 2; ++shown) {
      const std::vector<Detection> found = Next(frame);
      ASSERT_EQ(found.size(), 1) << trial;
      EXPECT_EQ(found[0].label, std::to_string(solid));
      EXPECT_GT(Overlap(found[0].box, box), 0.7);
    }
    EXPECT_THAT(Next(Room()), IsEmpty());
    EXPECT_TRUE(was_partial_);
  }
}

TEST_F(StreamSearch, AMovingObjectIsFollowedWithoutDrift) {
  for (int step = 0; step < 25; ++step) {
    cv::Mat frame = Room();
    const cv::Rect box =
        Show(2, Pose::Similar(160, step, cv::Point(150 + 12 * step, 240)), frame, 8 * step);
    const std::vector<Detection> found = Next(frame);
    ASSERT_EQ(found.size(), 1) << step;
    EXPECT_GT(Overlap(found[0].box, box), 0.7) << step;
    EXPECT_EQ(was_partial_, step > 0);
  }
}

TEST_F(StreamSearch, AChangeTooSlowToSeeBetweenFramesAddsUp) {
  constexpr int kSteps = 25;
  const cv::Mat room = Room() / 3;  // Dim, so that each step is a level or two.
  const cv::Mat shown = Showing(1, Pose::Similar(200, 0, {300, 250})) / 3;
  std::vector<Detection> found;
  for (int step = 0; step <= kSteps; ++step)
    found = Next(room * (1 - 1.0 * step / kSteps) + shown * (1.0 * step / kSteps));
  EXPECT_TRUE(was_partial_);
  EXPECT_EQ(found.size(), 1);
}

TEST_F(StreamSearch, NoiseIsNoChangeAndAFullSearchStillComes) {
  const cv::Mat room = Room();
  Next(room);
  const cv::Mat reference = query_.memory->reference;
  Next(room);
  EXPECT_EQ(cv::norm(query_.memory->reference, reference), 0);
  int frames = 1;
  for (; was_partial_ && frames < 100; ++frames) Next(room);
  EXPECT_THAT(frames, ::testing::AllOf(::testing::Ge(30), ::testing::Le(60)));
}

TEST_F(StreamSearch, ADoubtfulMatchGetsThreeLooksAndThenStandsUntilItsPixelsChange) {
  const cv::Mat shown = Showing(1, Pose::Similar(200, 0, {300, 250}));
  const auto doubtful = [&](const cv::Mat& frame) -> std::shared_ptr<const RectifiedPatch> {
    query_.memory = Look(SolidsIndex(), frame, query_).memory;
    for (const SearchMemory::Verdict& verdict : query_.memory->verdicts) {
      const Match& match = verdict.match;
      if (match.object == 0 && match.fine_patch && std::abs(match.log_odds) < 1.9F)
        return match.fine_patch;
    }
    return nullptr;
  };
  cv::Mat faded;
  std::shared_ptr<const RectifiedPatch> last;
  for (int percent = 90; percent > 0 && !last; --percent) {
    cv::addWeighted(shown, percent / 100.0, Room(), 1 - percent / 100.0, 0, faded);
    query_.memory = nullptr;
    last = doubtful(faded);
  }
  ASSERT_NE(last, nullptr);
  for (int frame = 1; frame < 6; ++frame) {
    const auto now = doubtful(faded);
    ASSERT_NE(now, nullptr);
    EXPECT_EQ(now == last, frame >= 3) << frame;
    last = now;
  }
  EXPECT_NE(doubtful(shown), last);
}

TEST_F(StreamSearch, NothingIsCarriedOverToAnotherGalleryOrSizeOrRegion) {
  const cv::Mat frame = Showing(1, Pose::Similar(200, 0, {300, 250}));
  EXPECT_THAT(Next(frame, testing::ShippedModel()->MakeIndex({{SolidsIndex()->objects()[1]}})),
              IsEmpty());
  EXPECT_EQ(Next(frame).size(), 1);
  query_.min_size = 5000;
  EXPECT_THAT(Next(frame), IsEmpty());
  query_.min_size = 150;
  EXPECT_EQ(Next(frame).size(), 1);
  query_.region = {0, 0, 200, 480};
  EXPECT_THAT(Next(frame), IsEmpty());
  query_.region = {190, 0, 200, 480};
  EXPECT_EQ(Next(frame).size(), 1);
}

TEST_F(StreamSearch, ACrowdStaysFound) {
  cv::Mat frame = Room();
  for (int i = 0; i < 12; ++i)
    Show(1 + i % kSolids, Pose::Similar(135, 0, cv::Point(80 + i % 4 * 160, 80 + i / 4 * 160)),
         frame);
  // Nothing is found between two copies either, where the foot of one meets the top of the next.
  for (int i = 0; i < 4; ++i) EXPECT_EQ(Next(frame).size(), 12);
}

}  // namespace
}  // namespace ventral
