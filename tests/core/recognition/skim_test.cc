#include "core/recognition/skim/skim.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/core/recognition/solids.h"

namespace ventral {
namespace {

using testing::ShippedModel;

// The solids, with their cells filed under one word, where no vote finds them.
std::shared_ptr<const RealtimeIndex> HiddenSolidsAnd(size_t others) {
  KnownObjects objects;
  for (const auto& solid : SolidsIndex()->objects()) {
    KnownObject hidden = *solid;
    for (KnownView& view : hidden.views) {
      std::vector<StoredCell> cells(view.features.coarse.begin(), view.features.coarse.end());
      for (StoredCell& cell : cells) cell.subword = 0;
      view.features.coarse = Pattern(std::move(cells));
      view.features.tilted = {};
    }
    objects.push_back(std::make_shared<const KnownObject>(hidden));
  }
  const KnownView strip(0, {},
                        DescribeView(*ShippedModel(), {GenerateBackdrop({200, 12}, 1),
                                                       cv::Mat1b(cv::Size(200, 12), 255)}));
  objects.resize(kSolids + others, std::make_shared<const KnownObject>("", std::vector{strip}));
  return std::make_shared<const RealtimeIndex>(ShippedModel(), IndexContents{objects});
}

const std::shared_ptr<const RealtimeIndex>& LargeIndex() {
  static const auto index = HiddenSolidsAnd(kSkimmedObjects);
  return index;
}

TEST(Skim, FindsInALargeGalleryWhatGetsNoVotes) {
  const auto small = HiddenSolidsAnd(1);
  for (int solid = 1; solid <= kSolids; ++solid) {
    cv::Mat frame = Room();
    const cv::Rect box =
        Show(solid, Pose::Similar(150 + 50 * solid, 0, {200.0F + 50 * solid, 240}), frame);
    EXPECT_THAT(Look(small, frame).detections, ::testing::IsEmpty()) << solid;
    const std::vector<Detection> found = Look(LargeIndex(), frame).detections;
    ASSERT_EQ(found.size(), 1) << solid;
    EXPECT_EQ(found[0].label, std::to_string(solid));
    EXPECT_GT(Overlap(found[0].box, box), 0.7);
  }
  EXPECT_THAT(Look(LargeIndex(), Room()).detections, ::testing::IsEmpty());
}

TEST(Skim, KeepsToWhatChanged) {
  cv::Mat frame = GenerateBackdrop({1280, 480}, 7);
  const cv::Rect left = Show(1, Pose::Similar(200, 0, {150, 240}), frame);
  const cv::Rect right = Show(2, Pose::Similar(200, 0, {1130, 240}), frame);
  const ImagePyramid picture(frame);
  for (const auto& [object, box] : {std::pair(0, left), {1, right}}) {
    const Place best = Skim(Examiner(*LargeIndex(), picture), 0, box).at(0);
    EXPECT_EQ(best.object, object);
    EXPECT_TRUE(box.contains(best.pose.offset));
  }
}

RC_GTEST_PROP(Skim, TakesAFrameAndAPartOfAnyShape, (uint32_t seed)) {
  cv::RNG random(seed);
  const cv::Size size(1 + random(1 << random(9)), 1 + random(1 << random(9)));
  const cv::Point corner(random(size.width), random(size.height));
  const cv::Rect part(corner, cv::Size(1 + random(size.width - corner.x), 1));
  const ImagePyramid picture(Room()(cv::Rect({}, size)));
  for (const Place& place : Skim(Examiner(*LargeIndex(), picture), UsualMinSize(size), part))
    RC_ASSERT(place.pose.Scale() > 0 && place.votes > 0);
}

}  // namespace
}  // namespace ventral
