#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "tests/core/recognition/solids.h"
#include "tests/support/refusal.h"

namespace ventral {
namespace {

const Intrinsics kLens{525, 520, 322, 236};

// With as many views as an enrollment keeps.
const std::shared_ptr<const Index>& WholeTurns() {
  static const auto index = [] {
    KnownObjects objects;
    for (int i = 1; i <= kSolids; ++i) objects.push_back(KnowSolid(std::to_string(i), i, 10));
    return testing::ShippedModel()->MakeIndex({objects});
  }();
  return index;
}

// An object that bulges and leans, before a wall and perhaps on a table.
struct DepthScene {
  explicit DepthScene(uint64_t seed) : random(seed), solid(1 + seed % kSolids), bgr(Room(seed)) {
    const float side = random.uniform(120, 240);
    const Pose pose =
        Pose::Similar(side, random.uniform(-25, 25),
                      cv::Point2f(random.uniform(150, 490), random.uniform(140, 340)));
    const Sprite sprite(Solid(solid).Render(random.uniform(0, 360), 220));
    Paste(sprite, pose, bgr);
    cv::Mat dark(bgr.size(), CV_8UC3, cv::Scalar::all(0));
    cv::Mat light(bgr.size(), CV_8UC3, cv::Scalar::all(255));
    Paste(sprite, pose, dark);
    Paste(sprite, pose, light);
    cv::extractChannel(light - dark, mask, 0);
    mask = mask < 128;

    const float distance = random.uniform(0.4F, 2.5F);
    const float meters_a_pixel = distance / kLens.fx;
    length = side * meters_a_pixel;
    cv::Mat1f inward;
    cv::distanceTransform(mask, inward, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    const float radius = cv::norm(inward, cv::NORM_INF);
    const float lean = random.uniform(-0.5F, 0.5F);
    depth = cv::Mat1f(bgr.size(), distance + random.uniform(0.3F, 4.0F) * length);
    if (seed % 3 == 0) {  // It stands on a table, which is seen from 30 degrees above.
      const int foot = cv::boundingRect(mask).br().y;
      for (int y = 0; y < depth.rows; ++y) {
        const float table =
            distance + (lean * (foot - pose.offset.y) + 1.7F * (foot - y)) * meters_a_pixel;
        depth.row(y) = cv::min(depth.row(y), std::max(0.1F, table));
      }
    }
    std::vector<cv::Point> pixels;
    cv::findNonZero(mask, pixels);
    for (const cv::Point p : pixels) {
      const float bulge = std::sqrt(inward(p) * (2 * radius - inward(p)));
      const float z = depth(p) = distance + (lean * (p.y - pose.offset.y) - bulge) * meters_a_pixel;
      center += cv::Vec3d((p.x - kLens.cx) / kLens.fx, (p.y - kLens.cy) / kLens.fy, 1) *
                (1.0 * z / pixels.size());
    }
  }

  // As a sensor gives it: noise of 1%, a fifth missing, and a large hole at one side of the object.
  cv::Mat1f Measured() {
    cv::Mat1f measured = depth.clone();
    for (float& z : measured)
      z = random.uniform(0, 5) == 0 ? 0 : z * static_cast<float>(1 + random.gaussian(0.01));
    const cv::Rect box = cv::boundingRect(mask);
    measured(cv::Rect(box.x, box.y, box.width, box.height / 3)) = NAN;
    return measured;
  }

  [[nodiscard]] Detection Find(const Query& query,
                               std::shared_ptr<const Index> index = WholeTurns()) const {
    Detection found = Look(std::move(index), bgr, query).detections.at(0);
    EXPECT_EQ(found.label, std::to_string(solid));
    return found;
  }

  cv::RNG random;
  int solid;
  cv::Mat bgr, mask;
  cv::Mat1f depth;
  cv::Vec3d center;
  float length;
};

Query WithDepth(const cv::Mat1f& depth, const Intrinsics& lens = kLens) {
  return Asking([&](Query& q) { q.intrinsics = lens, q.depth = depth; });
}

TEST(Geometry, ThePositionIsWithinTwoPercentOfTheDistanceDespiteNoiseAndHoles) {
  double worst = 0;
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    DepthScene scene(seed);
    cv::Mat1f depth = scene.Measured();
    if (seed % 2 == 0) cv::resize(depth, depth, depth.size() / 2, 0, 0, cv::INTER_NEAREST);
    const Placement placed = scene.Find(WithDepth(depth)).placement.value();
    const double error =
        cv::norm(cv::Vec3d(placed.position) - scene.center) / cv::norm(scene.center);
    EXPECT_LT(error, 0.02) << seed;
    worst = std::max(worst, error);
    EXPECT_FALSE(placed.estimated);
    EXPECT_NEAR(placed.extent[0] / scene.length, 1, 0.3) << seed;
    EXPECT_NEAR(placed.axes[0].cross(placed.axes[1]).dot(placed.axes[2]), 1, 1e-3);
    EXPECT_LT(placed.axes[2].dot(placed.position), 0);
  }
  RecordProperty("worst_error", std::to_string(worst));
}

TEST(Geometry, TheOutlineTheOrientedBoxAndTheMapAgreeWithTheObject) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    const DepthScene scene(seed);
    const Detection found = scene.Find(Asking([](Query& q) { q.region = {8, 10, 630, 460}; }));
    cv::Mat1b inside(scene.mask.size(), uint8_t{0});
    cv::fillPoly(inside, std::vector<cv::Point>(found.outline.begin(), found.outline.end()), 255);
    EXPECT_GT(cv::countNonZero(inside & scene.mask), 0.8 * cv::countNonZero(inside | scene.mask));

    const auto [center, width, height, degrees] = found.oriented_box;
    EXPECT_TRUE(width >= height && std::abs(degrees) <= 90);
    const cv::Matx23f& m = found.view_to_frame;
    const Pose to_view = Pose{m.get_minor<2, 2>(0, 0), {m(0, 2), m(1, 2)}}.Inverse();
    std::vector<cv::Point2f> in_view;
    for (const cv::Point2f corner : found.outline) {
      const cv::Point2f in_box = Pose::Similar(1, degrees, center).Inverse()(corner);
      EXPECT_TRUE(std::abs(in_box.x) < width / 2 + 1 && std::abs(in_box.y) < height / 2 + 1);
      in_view.push_back(to_view(corner) * 100);
    }
    EXPECT_GT(Overlap(cv::boundingRect(in_view), cv::Rect(0, 0, 100, 100)), 0.9);
  }
}

TEST(Geometry, AnOutlineEndsAtTheFramesEdge) {
  cv::Mat frame = Room();
  Show(1, Pose::Similar(220, 0, {300, 400}), frame);
  const Detection found = Look(SolidsIndex(), frame).detections.at(0);
  EXPECT_EQ(std::ranges::max(found.outline, {}, &cv::Point2f::y).y, 480);
}

TEST(Geometry, MissingDepthGivesNoPositionUnlessTheObjectHasASize) {
  const DepthScene scene(4);
  KnownObject sized = *WholeTurns()->objects()[scene.solid - 1];
  sized.properties.size_meters = scene.length;
  const auto index = testing::ShippedModel()->MakeIndex({{std::make_shared<KnownObject>(sized)}});
  cv::Mat1f glass = scene.depth.clone();
  glass.setTo(0, scene.mask);
  for (const cv::Mat1f& depth : {cv::Mat1f(), glass, cv::Mat1f(480, 640, INFINITY)}) {
    EXPECT_FALSE(scene.Find(WithDepth(depth)).placement);
    const Placement placed = scene.Find(WithDepth(depth), index).placement.value();
    EXPECT_TRUE(placed.estimated);
    EXPECT_LT(cv::norm(cv::Vec3d(placed.position) - scene.center), 0.2 * cv::norm(scene.center));
  }
  EXPECT_FALSE(scene.Find({}, index).placement);
}

TEST(Geometry, ALensesDistortionIsUndoneAtAnyCalibratedSize) {
  const DepthScene scene(3);
  const cv::Mat1f flat(480, 640, 1.0F);
  const cv::Vec3f plain = scene.Find(WithDepth(flat)).placement->position;
  const Intrinsics barrel{1050, 1040, 644.5, 472.5, {1280, 960}, {-0.3, 0, 0, 0}};
  const cv::Vec3f placed = scene.Find(WithDepth(flat, barrel)).placement->position;
  const float bent = 1 - 0.3F * (placed[0] * placed[0] + placed[1] * placed[1]);
  EXPECT_NEAR(placed[0] * bent, plain[0], 0.004);
  EXPECT_GT(std::abs(placed[0]), std::abs(plain[0]));
}

TEST(Geometry, ASensorThatDoesNotFitTheFrameIsRefused) {
  const auto refused = [](const Query& query, const char* words) {
    EXPECT_THAT([&] { Look(SolidsIndex(), Room(), query); },
                testing::Refuses(Error::Code::kInvalidArgument, words));
  };
  refused(Asking([](Query& q) { q.depth = cv::Mat1f(480, 640, 1.0F); }), "intrinsics");
  refused(WithDepth(cv::Mat1f(480, 848, 1.0F)), "aligned");
  refused(WithDepth({}, {0, 0, 320, 240}), "focal");
  refused(WithDepth({}, {NAN, 500, 320, 240}), "focal");
  refused(WithDepth({}, {1000, 1000, 640, 480}), "calibrated at");
  refused(WithDepth({}, {500, 500, 640, 360, {1280, 720}}), "another shape");
  refused(WithDepth({}, {500, 500, 320, 240, {}, {0.1}}), "distortion");
}

}  // namespace
}  // namespace ventral
