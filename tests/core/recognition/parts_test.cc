#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/base/geometry/warp.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/solid.h"
#include "core/recognition/index.h"
#include "core/recognition/index/cell_index.h"
#include "core/recognition/presets/realtime_index.h"
#include "core/recognition/verify/alignment.h"
#include "core/recognition/verify/evidence.h"
#include "core/recognition/views/backdrop.h"
#include "tests/support/every_target.h"
#include "tests/support/scenes.h"

namespace ventral {
namespace {

using testing::ShippedModel;

RC_GTEST_PROP(Pose, InverseUndoesItAndItKnowsItsScaleAndTilt,
              (int8_t degrees, uint8_t size, int8_t x)) {
  const Pose pose = Pose::Similar(size + 1, degrees, cv::Point2f(x, 7));
  RC_ASSERT(cv::norm((pose.Inverse() * pose)({3, -4}) - cv::Point2f(3, -4)) < 1e-3);
  RC_ASSERT(std::abs(pose.TiltDegrees() - degrees) < 1e-3);
  RC_ASSERT(std::abs(pose.Scale() - (size + 1)) < 1e-3);
}

RC_GTEST_PROP(Warp, AgreesWithOpenCvInsideAndBeyondThePicture, (int8_t degrees, uint8_t seed)) {
  const cv::Mat source = GenerateBackdrop({2 + seed % 50, 2 + seed % 37}, seed);
  const Pose map = Pose::Similar(0.5F + seed / 200.0F, degrees, {-3.3F, 4.1F});
  const cv::Matx23f matrix(map.linear(0, 0), map.linear(0, 1), map.offset.x, map.linear(1, 0),
                           map.linear(1, 1), map.offset.y);
  cv::Mat expected;
  cv::warpAffine(source, expected, matrix, {40, 24}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  // OpenCV rounds positions to a 32nd of a pixel.
  testing::ForEveryTarget([&] {
    RC_ASSERT(cv::norm(WarpBgr(source, map, {40, 24}), expected, cv::NORM_INF) <= 4);
  });
}

TEST(Evidence, GallerySizeCountsUpToAHundredObjects) {
  EXPECT_LT(LogObjects(40), LogObjects(100));
  EXPECT_EQ(LogObjects(1000), LogObjects(100));
}

TEST(Alignment, AtLeastHalvesAnErrorInPlaceSizeAndTilt) {
  const CutOut view = Solid(3).Render(0, 200);
  const ViewFeatures features = ShippedModel()->Describe(view);
  cv::Mat frame = GenerateBackdrop({320, 320}, 1);
  Paste(Sprite(view), Pose::Similar(180, 20, {160, 160}), frame);
  const RectifiedPatch patch(*ShippedModel(), ImagePyramid(frame),
                             Pose::Similar(168, 14, {166, 155}), features, Scrutiny::kFine);
  const Pose pose = patch.PoseOf(Align(Comparison(features, patch), {}).shift);
  EXPECT_LT(cv::norm(pose.offset - cv::Point2f(160, 160)), 2.5);
  EXPECT_NEAR(pose.Scale(), 180, 6);
  EXPECT_NEAR(pose.TiltDegrees(), 20, 3);
}

TEST(CellIndex, UsuallyFindsTheNeighborThatBruteForceFinds) {
  const RealtimeModel& model = *ShippedModel();
  std::vector<StoredCell> stored;
  std::vector<StoredCell> asked;
  for (int solid = 0; solid < 8; ++solid) {
    for (auto* cells : {&stored, &asked}) {
      const CutOut view = Solid(solid).Render(cells == &stored ? 0 : 5, 200);
      std::ranges::copy(model.Describe(view).fine, std::back_inserter(*cells));
    }
  }
  for (StoredCell& cell : stored) {
    cell.on_outline = 0;  // Which the index favors a little.
    SmallBlock rounding;
    rounding.Set(0, cell.cell);
    rounding.Get(0, cell.cell);
  }
  // Many copies make the lists long, so that they are read by subword, and divided further.
  for (const int copies : {1, 200}) {
    std::vector<StoredCell> copied;
    for (const StoredCell& cell : stored) copied.insert(copied.end(), copies, cell);
    ViewFeatures features;
    features.fine = Pattern(std::move(copied));
    const auto object =
        std::make_shared<const KnownObject>("", std::vector{KnownView(1, {}, features)});
    const RealtimeIndex whole(ShippedModel(), {{object}});
    const CellIndex& index = whole.fine();
    const std::vector<Neighbors> found = index.Search(CellsOf(asked), {3});
    size_t agreed = 0;
    for (size_t q = 0; q < asked.size(); ++q) {
      int best = kNoCell;
      for (const StoredCell& cell : stored) {
        int similarity = -cell.chance;
        for (int i = 0; i < kCellNumbers; ++i) similarity += cell.cell[i] * asked[q].cell[i];
        best = std::max(best, similarity);
      }
      if (std::ranges::max(found[q].similarities) == best) ++agreed;
    }
    EXPECT_GT(agreed, asked.size() * 0.7) << copies;
  }
}

RC_GTEST_PROP(KnownView, CutOffFeaturesAreRefused, ()) {
  static const std::string cached = DescribeView(*ShippedModel(), Solid(1).Render(0, 100));
  RC_ASSERT_THROWS(KnownView(1, {}, cached.substr(0, *rc::gen::inRange<size_t>(0, cached.size()))));
}

TEST(KnownView, AHairlineOrASpeckCanBeDescribed) {
  for (const cv::Size size : {cv::Size(256, 1), {1, 1}, {2, 200}}) {
    const CutOut view{cv::Mat::zeros(size, CV_8UC3), cv::Mat(size, CV_8U, 255)};
    EXPECT_FALSE(KnownView(1, {}, DescribeView(*ShippedModel(), view)).features.coarse.empty());
  }
}

}  // namespace
}  // namespace ventral
