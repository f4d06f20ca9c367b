#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/box.h"
#include "core/enrollment/segment/clutter.h"
#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/plain_backdrop.h"
#include "core/enrollment/select/outliers.h"
#include "core/enrollment/select/selection.h"
#include "tests/core/enrollment/studio.h"

namespace ventral {
namespace {

cv::Mat BoxMask(cv::Rect box) {
  cv::Mat mask = cv::Mat::zeros(kSceneSize, CV_8UC1);
  cv::rectangle(mask, box, 255, cv::FILLED);
  return mask;
}

int Between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

TEST(GraphCutTest, TheOutlineSnapsToAnEdgeNearVagueEvidence) {
  const cv::Mat truth = BoxMask({100, 80, 90, 70});
  cv::Mat picture(kSceneSize, CV_8UC3, cv::Scalar::all(60));
  cv::Mat evidence;
  picture.setTo(cv::Scalar::all(180), truth);
  BoxMask({104, 77, 90, 70}).convertTo(evidence, CV_32F, 0.6 / 255, -0.3);
  EXPECT_EQ(cv::countNonZero(CutAlongEdges(picture, evidence, 6) != truth), 0);
}

RC_GTEST_PROP(GraphCutProperty, WithoutSmoothnessTheMaskIsTheSignOfTheEvidence, (uint64_t seed)) {
  cv::Mat evidence(Between(1, 40), Between(1, 40), CV_32FC1);
  cv::RNG(seed).fill(evidence, cv::RNG::UNIFORM, -kCertain, kCertain);
  const cv::Mat mask = CutAlongEdges(Room(seed, evidence.size()), evidence, 0);
  RC_ASSERT(cv::countNonZero(mask != (evidence > 0)) == 0);
}

RC_GTEST_PROP(BoxProperty, AnyBoxInAnyPictureIsSpannedByItsMask, (uint64_t seed)) {
  const cv::Size size(Between(4, 60), Between(4, 60));
  const cv::Point corner(Between(0, size.width - 4), Between(0, size.height - 4));
  const cv::Rect box(corner.x, corner.y, Between(4, size.width - corner.x),
                     Between(4, size.height - corner.y));
  RC_ASSERT(cv::boundingRect(SegmentInBoxes({Room(seed, size)}, {box}).front()) == box);
}

RC_GTEST_PROP(StillProperty, APictureOfAnyShapeGetsAMask, (uint64_t seed)) {
  cv::Mat picture(Between(1, 30), Between(1, 30), CV_8UC3);
  cv::RNG(seed).fill(picture, cv::RNG::UNIFORM, 0, Between(1, 256));
  RC_ASSERT(SegmentOnPlainBackdrop(picture).value_or(picture).size() == picture.size());
  RC_ASSERT(cv::countNonZero(SegmentInClutter({picture}).front()) > 0);
}

RC_GTEST_PROP(SelectionProperty, KeepsEachDistinctStillOnceUpToTheLimit, ()) {
  const int distinct = Between(1, 8);
  const int limit = Between(1, 10);
  const int copies = Between(1, 3);
  std::vector<Candidate> candidates;
  for (int i = 0; i < distinct * copies; ++i) {
    const cv::Mat picture(8, 8, CV_8UC3, cv::Scalar::all(i % distinct * 30));
    candidates.push_back(CutCandidate(picture, cv::Mat(8, 8, CV_8UC1, cv::Scalar(255))));
  }
  RC_ASSERT(std::ssize(SelectViews(candidates, limit)) == std::min(distinct, limit));
}

TEST(OutliersTest, SteadyGrowthIsTrusted) {
  Masks masks;
  for (int i = 0; i < 30; ++i) masks.push_back(BoxMask({50, 20, 40 + 2 * i, 60 + 4 * i}));
  EXPECT_EQ(TrustedMasks(masks).size(), masks.size());
}

TEST(OutliersTest, LeaksHalvesAndMasksAtTheEdgeAreNot) {
  Masks masks(20, BoxMask({100, 60, 60, 100}));
  masks[2] = BoxMask({100, 60, 110, 100});
  masks[5] = BoxMask({0, 60, 60, 100});
  masks[7] = BoxMask({});
  for (int i = 10; i < 16; ++i) masks[i] = BoxMask({100, 60, 60, 50});
  EXPECT_THAT(TrustedMasks(masks), testing::ElementsAre(0, 1, 3, 4, 6, 8, 9, 16, 17, 18, 19));
}

TEST(ContactSheetTest, ShowsTheObjectAsItIsAndDimsTheRest) {
  ChosenView view;
  view.cut_out = {cv::Mat(40, 40, CV_8UC3, cv::Scalar(0, 0, 255)), cv::Mat::zeros(40, 40, CV_8UC1)};
  view.cut_out.mask.rowRange(0, 10) = 255;
  cv::Mat red;
  cv::inRange(DrawContactSheet({view, view, view}), cv::Scalar(0, 0, 255), cv::Scalar(0, 0, 255),
              red);
  EXPECT_EQ(cv::countNonZero(red), 3 * 10 * 40);
}

}  // namespace
}  // namespace ventral
