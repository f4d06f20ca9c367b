#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/enrollment/footage.h"
#include "tests/core/enrollment/studio.h"

namespace ventral {
namespace {

// An outline that is one pixel off all around costs the mug about 0.05.
constexpr double kGoodVideoMask = 0.85;

const cv::Scalar kSkin(120, 150, 205);

class VideoEnrollmentTest : public StudioTest {
 protected:
  Enrollment Enroll(int frames, const std::function<Take(int)>& shoot,
                    std::optional<cv::Rect> box = std::nullopt) {
    return CutOutViews({{Film(frames, shoot), box}});
  }

  // The part of a wide room that a panning camera sees.
  [[nodiscard]] cv::Mat Panned(int pixels) const { return wide_room_({{pixels, 0}, kSceneSize}); }

  cv::Mat room_ = Room(1);
  cv::Mat wide_room_ = Room(2, {1200, 240});
};

TEST_F(VideoEnrollmentTest, ATurntableYieldsViewsAllAroundWithTheirAngles) {
  const Enrollment enrollment = Enroll(60, [&](int i) { return Mug().Before(room_, 9 * i); });
  EXPECT_EQ(enrollment.frames_read, 60);
  EXPECT_THAT(enrollment.views.size(), ::testing::AllOf(::testing::Ge(24), ::testing::Le(36)));
  EXPECT_GT(WorstOverlap(enrollment), kGoodVideoMask);
  EXPECT_NEAR(enrollment.turn_seen_degrees.value_or(0), 540, 15);
  std::vector<int> sixths(6);
  for (const ChosenView& view : enrollment.views) {
    const float degrees = view.turn_degrees.value_or(-1000);
    EXPECT_NEAR(degrees, 9 * view.frame % 360, 10);
    ++sixths.at(static_cast<size_t>(degrees / 60));
  }
  EXPECT_THAT(sixths, ::testing::Each(::testing::Ge(3)));
  EXPECT_THAT(enrollment.advice, ::testing::IsEmpty());
}

TEST_F(VideoEnrollmentTest, NeitherHalfATurnNorASwingCountsAsATurn) {
  EXPECT_FALSE(Enroll(30, [&](int i) { return Mug().Before(room_, 6 * i); }).turn_seen_degrees);
  const auto swing = [&](int i) { return Mug().Before(room_, 70 * std::sin(i / 5.0)); };
  EXPECT_FALSE(Enroll(50, swing).turn_seen_degrees);
}

TEST_F(VideoEnrollmentTest, AnObjectThatIsTheSameFromBehindGetsNoTurn) {
  EXPECT_FALSE(Enroll(32, [&](int i) { return Mug().Before(room_, 22.5 * i); }).turn_seen_degrees);
}

TEST_F(VideoEnrollmentTest, StillsCanBeItsFrames) {
  for (int i = 0; i < 30; ++i) Photograph(Mug().Before(room_, 15 * i));
  const Enrollment enrollment =
      CutOutViews({{folder_, std::nullopt}}, {.progress = {}, .stills_as_video = true});
  EXPECT_GT(WorstOverlap(enrollment), kGoodVideoMask);
  EXPECT_NEAR(enrollment.turn_seen_degrees.value_or(0), 450, 15);
}

TEST_F(VideoEnrollmentTest, TheSameVideoGivesTheSameViews) {
  const auto video = Film(8, [&](int i) { return Mug().Before(Panned(i), 45 * i); });
  const auto sheet = [&] { return DrawContactSheet(CutOutViews({{video, std::nullopt}}).views); };
  EXPECT_EQ(cv::norm(sheet(), sheet()), 0);
}

TEST_F(VideoEnrollmentTest, ShakeAndChangingExposureDoNotPullInTheRoom) {
  const Enrollment enrollment = Enroll(30, [&](int i) {
    Take shot = Mug().Before(Panned(i * 7 % 11), 12 * i);
    shot.bgr *= 0.9 + 0.15 * std::sin(i / 4.0);
    return shot;
  });
  EXPECT_GT(WorstOverlap(enrollment), kGoodVideoMask);
}

TEST_F(VideoEnrollmentTest, AnObjectInTheColorOfSkinIsKept) {
  const Mug wooden{.body = kSkin, .stripes = kSkin * 0.7};
  EXPECT_GT(WorstOverlap(Enroll(30, [&](int i) { return wooden.Before(room_, 12 * i); })),
            kGoodVideoMask);
}

TEST_F(VideoEnrollmentTest, AMovingCameraKeepsTheThingThatItFollows) {
  const Enrollment enrollment =
      Enroll(30, [&](int i) { return Mug().Before(Panned(6 * i), 6 * i); });
  EXPECT_GT(WorstOverlap(enrollment), kGoodVideoMask);
}

TEST_F(VideoEnrollmentTest, AHintOnAnyFramePicksOneOfTwoMovingThingsAndIsFollowed) {
  const auto shoot = [&](int i) {
    const Mug other{
        .body = {30, 30, 200}, .stripes = {30, 200, 30}, .middle = {230, 120}, .radius = 45};
    return Mug{.middle = {60 + i, 60 + 4 * i}}.Before(other.Before(room_, 12 * i).bgr, 6 * i);
  };
  const std::filesystem::path video = Film(30, shoot);
  for (const Hint& hint :
       {Hint{.box = cv::boundingRect(shoot(0).truth)}, Hint{.frame = 17, .point = {{77, 128}}}}) {
    const Enrollment enrollment = CutOutViews({{video, std::nullopt, false, {hint}}});
    EXPECT_GT(WorstOverlap(enrollment), kGoodVideoMask) << hint.frame;
    EXPECT_LT(enrollment.views.front().frame, 4);
    EXPECT_GT(enrollment.views.back().frame, 25);
  }
  const EnrollmentInput late{video, std::nullopt, false, {{.frame = 30, .point = {{77, 128}}}}};
  EXPECT_THAT([&] { CutOutViews({late}); }, IsRefusedWith("no frame 30"));
}

TEST_F(VideoEnrollmentTest, BlurredFramesLoseToSharpOnes) {
  const auto video = Film(48, [&](int i) {
    Take shot = Mug().Before(room_, 7.5 * i);
    cv::Mat object = shot.bgr(cv::boundingRect(shot.truth));
    if (i % 3 == 1) cv::blur(object, object, {7, 7});
    return shot;
  });
  const Enrollment enrollment =
      CutOutViews({{video, std::nullopt}}, {.max_views = 12, .progress = {}});
  ASSERT_EQ(enrollment.views.size(), 12);
  for (const ChosenView& view : enrollment.views) EXPECT_NE(view.frame % 3, 1);
}

TEST_F(VideoEnrollmentTest, AVideoWithoutAnObjectIsRefusedWithAdvice) {
  const auto enrolling = [&](const std::function<cv::Mat(int)>& frame) {
    return [this, frame] { Enroll(20, [&](int i) { return Take{frame(i), {}}; }); };
  };
  const auto blurred = [&](int i) {
    cv::Mat frame;
    cv::GaussianBlur(Mug().Before(room_, 18 * i).bgr, frame, {}, 8);
    return frame;
  };
  EXPECT_THAT(enrolling(blurred), IsRefusedWith("blurred"));
  EXPECT_THAT(enrolling([&](int) { return cv::Mat(room_ * 0); }), IsRefusedWith("dark"));
  EXPECT_THAT(enrolling([&](int) { return room_; }), IsRefusedWith("turn the object"));
  const auto flickering = [&](int i) {
    cv::Mat lit = room_ * (0.9 + 0.2 * std::sin(i / 3.0));
    lit({120, 80, 70, 70}) = cv::Scalar::all(255);  // A window, clipped at any exposure.
    return lit;
  };
  EXPECT_THAT(enrolling(flickering), IsRefusedWith("turn the object"));
  for (const int speed : {1, 6, 24, 45}) {
    EXPECT_THAT(enrolling([&](int i) { return Panned(speed * i); }),
                IsRefusedWith("turn the object"))
        << speed;
  }
}

TEST_F(VideoEnrollmentTest, ALongVideoIsSampledEvenlyIntoBoundedMemory) {
  const auto brightening = [](int i) {
    return Take{cv::Mat(32, 32, CV_8UC3, cv::Scalar::all(i / 3.0)), {}};
  };
  const EnrollmentInput video{
      Film(600, brightening), std::nullopt, false, {{.frame = 333, .point = {{1, 1}}}}};
  Footage footage = SampleVideo({video}, 25, [](double) {});
  EXPECT_EQ(footage.frames_read, 600);
  EXPECT_NEAR(footage.step, 24, 1);
  ASSERT_EQ(std::erase_if(footage.shots, [](const Shot& shot) { return shot.frame == 333; }), 1);
  ASSERT_EQ(footage.shots.size(), 25);
  for (int i = 0; i < 25; ++i) {
    EXPECT_NEAR(footage.shots[i].frame, 24 * i, 24);
    EXPECT_NEAR(cv::mean(footage.shots[i].picture)[1], footage.shots[i].frame / 3.0, 6);
  }
}

}  // namespace
}  // namespace ventral
