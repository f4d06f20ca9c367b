#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/plain_backdrop.h"
#include "core/enrollment/select/outliers.h"
#include "core/enrollment/select/selection.h"
#include "tests/core/enrollment/studio.h"

namespace ventral {
namespace {

int Between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

TEST(GraphCutTest, TheOutlineSnapsToAnEdgeNearVagueEvidence) {
  const cv::Mat truth = BoxMask(kSceneSize, {100, 80, 90, 70});
  cv::Mat picture(kSceneSize, CV_8UC3, cv::Scalar::all(60));
  cv::Mat evidence;
  picture.setTo(cv::Scalar::all(180), truth);
  BoxMask(kSceneSize, {104, 77, 90, 70}).convertTo(evidence, CV_32F, 0.6 / 255, -0.3);
  EXPECT_EQ(cv::countNonZero(CutAlongEdges(picture, evidence, 6) != truth), 0);
}

RC_GTEST_PROP(GraphCutProperty, WithoutSmoothnessTheMaskIsTheSignOfTheEvidence, (uint64_t seed)) {
  cv::Mat evidence(Between(1, 40), Between(1, 40), CV_32FC1);
  cv::RNG(seed).fill(evidence, cv::RNG::UNIFORM, -kCertain, kCertain);
  const cv::Mat mask = CutAlongEdges(Room(seed, evidence.size()), evidence, 0);
  RC_ASSERT(cv::countNonZero(mask != (evidence > 0)) == 0);
}

RC_GTEST_PROP(StillProperty, APictureOfAnyShapeGetsAMask, (uint64_t seed)) {
  cv::Mat picture(Between(1, 30), Between(1, 30), CV_8UC3);
  cv::RNG(seed).fill(picture, cv::RNG::UNIFORM, 0, Between(1, 256));
  const std::optional<OffBackdrop> found = CompareWithBackdrop(picture);
  RC_ASSERT((found ? found->mask : picture).size() == picture.size());
}

RC_GTEST_PROP(SelectionProperty, KeepsEachDistinctStillOnceUpToTheLimit, ()) {
  const int distinct = Between(1, 8);
  const int limit = Between(1, 10);
  const int copies = Between(1, 3);
  std::vector<Candidate> candidates;
  for (int i = 0; i < distinct * copies; ++i) {
    const cv::Mat picture(8, 8, CV_8UC3, cv::Scalar::all(i % distinct * 30));
    candidates.push_back(MakeCandidate(picture, cv::Mat(8, 8, CV_8UC1, cv::Scalar(255))));
  }
  RC_ASSERT(std::ssize(SelectViews(candidates, limit)) == std::min(distinct, limit));
}

std::vector<int> TrustedFrames(const std::vector<cv::Rect>& boxes, int vouched = -1) {
  const cv::Mat scene(kSceneSize, CV_8UC3, cv::Scalar::all(90));
  std::vector<Candidate> candidates;
  for (int i = 0; i < std::ssize(boxes); ++i) {
    ChosenView& view =
        candidates.emplace_back(MakeCandidate(scene(boxes[i]), ~BoxMask(boxes[i].size(), {}))).view;
    view.frame = i;
    view.scene = {scene, boxes[i]};
    view.vouched = i == vouched;
  }
  EraseOutliers(candidates);
  std::vector<int> frames(candidates.size());
  std::ranges::transform(candidates, frames.begin(),
                         [](const Candidate& one) { return one.view.frame; });
  return frames;
}

TEST(OutliersTest, SteadyGrowthIsTrusted) {
  std::vector<cv::Rect> boxes(30);
  for (int i = 0; i < 30; ++i) boxes[i] = {50, 20, 40 + 2 * i, 60 + 4 * i};
  EXPECT_EQ(TrustedFrames(boxes).size(), boxes.size());
}

TEST(OutliersTest, LeaksHalvesAndMasksAtTheEdgeAreNotUnlessVouchedFor) {
  std::vector<cv::Rect> boxes(20, {100, 60, 60, 100});
  boxes[2] = {100, 60, 110, 100};
  boxes[5] = {0, 60, 60, 100};
  boxes[7] = {100, 60, 3, 3};
  for (int i = 10; i < 16; ++i) boxes[i] = {100, 60, 60, 50};
  EXPECT_THAT(TrustedFrames(boxes, 12),
              ::testing::ElementsAre(0, 1, 3, 4, 6, 8, 9, 12, 16, 17, 18, 19));
}

TEST(ContactSheetTest, OutlinesABlackObjectAndDimsTheRest) {
  ChosenView view;
  view.cut_out = {cv::Mat::zeros(158, 158, CV_8UC3), BoxMask({158, 158}, {0, 0, 158, 10})};
  const cv::Mat sheet = DrawContactSheet({view, view, view});
  const auto count = [&](const cv::Scalar& color) {
    cv::Mat same;
    cv::inRange(sheet, color, color, same);
    return cv::countNonZero(same);
  };
  EXPECT_EQ(count({0, 0, 0}), 3 * 10 * 158);
  EXPECT_EQ(count({80, 255, 80}), 3 * 2 * (10 + 158));
}

}  // namespace
}  // namespace ventral
