#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "tests/core/enrollment/studio.h"

namespace ventral {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class StillEnrollmentTest : public StudioTest {
 protected:
  [[nodiscard]] Enrollment EnrollFolder(const EnrollmentOptions& options = {}) const {
    return CutOutViews({{folder_, std::nullopt}}, options);
  }

  static cv::Mat Plain(int level, cv::Size size = kSceneSize) {
    return {size, CV_8UC3, cv::Scalar::all(level)};
  }
};

TEST_F(StillEnrollmentTest, AnAlphaMaskIsTakenAsItIs) {
  Take shot = Mug().Before(Room(1), 90);
  cv::merge(std::vector{shot.bgr, shot.truth}, shot.bgr);
  Photograph(shot);
  const Enrollment enrollment = EnrollFolder();
  ASSERT_EQ(enrollment.views.size(), 1);
  EXPECT_EQ(WorstOverlap(enrollment), 1);
  EXPECT_EQ(enrollment.views[0].cut_out.bgr.size(), cv::boundingRect(shot.truth).size());
  EXPECT_THAT(enrollment.advice, ElementsAre(HasSubstr("every side")));
}

TEST_F(StillEnrollmentTest, EveryStillOnBlackIsKeptWithItsDarkParts) {
  const Mug filling{.stripes = {12, 40, 12}, .middle = {64, 64}, .radius = 42};
  for (int i = 0; i < 18; ++i) Photograph(filling.Before(Plain(20, {128, 128}), 20 * i));
  const Enrollment enrollment = EnrollFolder();
  EXPECT_EQ(enrollment.views.size(), 18);
  EXPECT_GT(WorstOverlap(enrollment), 0.85);
  EXPECT_FALSE(enrollment.turn_seen_degrees);
}

TEST_F(StillEnrollmentTest, UnevenLightAndASoftShadowStayOutOfTheMask) {
  cv::Mat backdrop = Plain(0);
  for (int x = 0; x < backdrop.cols; ++x) backdrop.col(x) = cv::Scalar::all(180 + x / 6.0);
  cv::ellipse(backdrop, {175, 170}, {55, 14}, 0, 0, 360, cv::Scalar::all(165), cv::FILLED);
  cv::GaussianBlur(backdrop, backdrop, {}, 6);
  Photograph(Mug().Before(backdrop, 0));
  EXPECT_GT(WorstOverlap(EnrollFolder()), 0.9);
}

TEST_F(StillEnrollmentTest, ALargeObjectIsScaledDownAndItsBoxIsNot) {
  const Take shot = Mug{.middle = {600, 500}, .radius = 200}.Before(Plain(230, {1200, 1000}), 0);
  Photograph(shot);
  const Enrollment enrollment = EnrollFolder();
  EXPECT_EQ(enrollment.views.at(0).cut_out.bgr.rows, kMaxViewSide);
  EXPECT_GT(WorstOverlap(enrollment), 0.95);
}

TEST_F(StillEnrollmentTest, ATightBoxIsTheCrop) {
  std::vector<EnrollmentInput> inputs;
  for (int i = 0; i < 6; ++i) {
    const Take shot = Mug{.middle = {40 + 40 * i, 60}, .radius = 14}.Before(Room(i + 1), 60 * i);
    inputs.push_back({Photograph(shot), cv::boundingRect(shot.truth)});
  }
  const Enrollment enrollment = CutOutViews(inputs);
  ASSERT_EQ(enrollment.views.size(), inputs.size());
  EXPECT_GT(WorstOverlap(enrollment), 0.9);
  for (size_t i = 0; i < inputs.size(); ++i) {
    EXPECT_EQ(enrollment.views[i].box, inputs[i].box);
  }
}

TEST_F(StillEnrollmentTest, ABoxAroundNothingDistinctIsTakenWhole) {
  const cv::Rect box(20, 30, 60, 40);
  const cv::Mat mask = CutOutViews({{Photograph({Plain(90), {}}), box}}).views.at(0).cut_out.mask;
  EXPECT_EQ(cv::boundingRect(mask).size(), box.size());
  EXPECT_GT(cv::countNonZero(mask), box.area() / 2);
}

TEST_F(StillEnrollmentTest, SnapshotsInOtherPlacesYieldTheThingThatTheyShare) {
  for (int i = 0; i < 4; ++i)
    Photograph(Mug{.middle = {70 + 60 * i, 90 + 20 * i}}.Before(Room(i + 1), 40 * i));
  const Enrollment enrollment = EnrollFolder();
  EXPECT_EQ(enrollment.views.size(), 4);
  EXPECT_GT(WorstOverlap(enrollment), 0.85);
}

TEST_F(StillEnrollmentTest, SnapshotsThatShareNothingAreRefused) {
  for (int i = 0; i < 4; ++i) Photograph({Room(i + 1), {}});
  EXPECT_THAT([&] { return EnrollFolder(); }, IsRefusedWith("no one thing in common"));
}

TEST_F(StillEnrollmentTest, InALoneStillTheCentralThingIsTakenWithAdvice) {
  Photograph(Mug{.radius = 50}.Before(Room(1), 90));
  const Enrollment enrollment = EnrollFolder();
  EXPECT_GT(WorstOverlap(enrollment), 0.85);
  EXPECT_THAT(enrollment.advice, ::testing::Contains(HasSubstr("busy background")));
}

TEST_F(StillEnrollmentTest, ALooseBoxOrAPointPicksOneOfTwoThings) {
  const Mug other{
      .body = {30, 30, 200}, .stripes = {30, 200, 30}, .middle = {200, 120}, .radius = 45};
  const auto still = Photograph(Mug{.middle = {70, 110}}.Before(other.Before(Room(1), 0).bgr, 0));
  for (const Hint& hint : {Hint{.box = {{20, 40, 100, 140}}}, Hint{.point = {{70, 110}}}})
    EXPECT_GT(WorstOverlap(CutOutViews({{still, std::nullopt, false, {hint}}})), 0.85);
}

TEST_F(StillEnrollmentTest, AGivenMaskIsTakenAsItIsAndNeedsNoNetwork) {
  const Take take = Mug().Before(Room(1), 90);
  const cv::Rect box = cv::boundingRect(take.truth);
  const EnrollmentInput input{
      Photograph(take), box, false, {{.box = box, .mask = take.truth(box)}}};
  EXPECT_EQ(WorstOverlap(CutOutViews({input}, {.progress = {}, .dinov2 = "absent"})), 1);
}

TEST_F(StillEnrollmentTest, AWhiteTopOnAWhiteBackdropStaysIn) {
  Take take = Mug().Before(Plain(255), 0);
  take.bgr.rowRange(0, 100).setTo(cv::Scalar::all(248), take.truth.rowRange(0, 100));
  Photograph(take);
  EXPECT_GT(WorstOverlap(EnrollFolder()), 0.9);
}

RC_GTEST_FIXTURE_PROP(StillEnrollmentTest, AnyBoxInAnyPictureGivesAViewWithinIt, (uint64_t seed)) {
  cv::RNG random(seed + 1);
  const cv::Size size(random.uniform(4, 300), random.uniform(4, 60));
  const cv::Point corner(random.uniform(0, size.width - 3), random.uniform(0, size.height - 3));
  const cv::Rect box(corner.x, corner.y, random.uniform(4, size.width - corner.x + 1),
                     random.uniform(4, size.height - corner.y + 1));
  const ChosenView view = CutOutViews({{Photograph({Room(seed, size), {}}), box}}).views.at(0);
  RC_ASSERT((view.box & box) == view.box);
  RC_ASSERT(cv::countNonZero(view.cut_out.mask) > 0);
}

TEST_F(StillEnrollmentTest, StillsFromOneSpotAreCutOutLikeAVideo) {
  for (int i = 0; i < 12; ++i) Photograph(Mug{.middle = {70 + i, 90}}.Before(Room(1), 30 * i));
  EXPECT_GT(WorstOverlap(EnrollFolder()), 0.85);
}

TEST_F(StillEnrollmentTest, DuplicatesAndBlankStillsAreLeftOut) {
  for (const int degrees : {0, 0, 90, 180, 270}) Photograph(Mug().Before(Plain(230), degrees));
  Photograph({Plain(230), {}});
  const Enrollment enrollment = EnrollFolder();
  EXPECT_EQ(enrollment.views.size(), 4);
  EXPECT_EQ(enrollment.frames_read, 6);
  EXPECT_THAT(enrollment.advice, ElementsAre(HasSubstr("5.png is blank")));
}

TEST_F(StillEnrollmentTest, ProgressRisesToOneOverManyStills) {
  const Mug small{.middle = {24, 24}, .radius = 10};
  for (int i = 0; i < 400; ++i) {
    Take take = small.Before(Plain(230, {48, 48}), i);
    cv::merge(std::vector{take.bgr, take.truth}, take.bgr);
    Photograph(take);
  }
  std::vector<double> fractions;
  const Enrollment enrollment = EnrollFolder(
      {.max_views = 5, .progress = [&](auto, double fraction) { fractions.push_back(fraction); }});
  EXPECT_EQ(enrollment.views.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
}

TEST_F(StillEnrollmentTest, ARefusalNamesTheCause) {
  EXPECT_THAT([&] { return EnrollFolder(); }, IsRefusedWith("no images or videos"));
  const std::filesystem::path blank = Photograph({Plain(0), {}});
  EXPECT_THAT([&] { return EnrollFolder(); }, IsRefusedWith("every still is blank"));
  const EnrollmentOptions no_views{.max_views = 0, .progress = {}};
  EXPECT_THAT([&] { return EnrollFolder(no_views); }, IsRefusedWith("max_views is 0"));
  const EnrollmentInput outside{blank, cv::Rect(400, 0, 50, 50)};
  EXPECT_THAT([&] { CutOutViews({outside}); }, IsRefusedWith("320 x 240 frame"));
  for (const auto& [hint, words] :
       std::vector<std::pair<Hint, std::string>>{{{.point = {{320, 0}}}, "point 320,0"},
                                                 {{}, "a box or a point"},
                                                 {{.frame = 2, .point = {{1, 1}}}, "no frame 2"}}) {
    const EnrollmentInput hinted{blank, std::nullopt, false, {hint}};
    EXPECT_THAT([&] { CutOutViews({hinted}); }, IsRefusedWith(words));
  }
  const EnrollmentInput missing{folder_ / "missing.jpg", std::nullopt};
  EXPECT_THAT([&] { CutOutViews({missing}); }, IsRefusedWith("missing.jpg: No such file"));
}

}  // namespace
}  // namespace ventral
