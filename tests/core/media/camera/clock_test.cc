#include "core/media/camera/clock.h"

#include <gtest/gtest.h>

namespace ventral {
namespace {

constexpr double kFrameSeconds = 0.1;

class CameraClockTest : public ::testing::Test {
 protected:
  // Whether a frame is late that is stamped `step` after the last, and comes after so much waiting
  // and so much work.
  bool Next(double step, double waited, double worked = 0) {
    return clock_.IsLate(taken_ += step, now_ += waited + worked, waited);
  }

  int LateOf(int frames, double step, double waited, double worked = 0) {
    int late = 0;
    for (int i = 0; i < frames; ++i) late += Next(step, waited, worked) ? 1 : 0;
    return late;
  }

  CameraClock clock_;
  double taken_ = 0;
  double now_ = 1000;
};

TEST_F(CameraClockTest, NoFrameOfASlowOrFastClockIsLate) {
  for (const double rate : {1.0, 0.99, 0.5, 1.5}) {
    EXPECT_EQ(LateOf(10'000, rate * kFrameSeconds, 0.09, 0.01), 0) << rate;
  }
  EXPECT_EQ(LateOf(1000, 0.8, 1), 0);
}

TEST_F(CameraClockTest, ABacklogIsLateUntilItIsWithinHalfASecondHoweverItTricklesIn) {
  for (const double waited : {0.0, 0.05, 0.09}) {
    ASSERT_EQ(LateOf(100, kFrameSeconds, kFrameSeconds), 0);
    EXPECT_TRUE(Next(kFrameSeconds, 2));
    while (now_ - 1000 - taken_ > 0.7) ASSERT_TRUE(Next(kFrameSeconds, waited)) << waited;
    while (now_ - 1000 - taken_ > 0) Next(kFrameSeconds, waited);
  }
}

TEST_F(CameraClockTest, ASlowClockRecoversFromAHang) {
  ASSERT_EQ(LateOf(100, 0.09, kFrameSeconds), 0);
  EXPECT_TRUE(Next(0.09, 2));
  EXPECT_GE(LateOf(19, 0.09, 0), 14);
  EXPECT_EQ(LateOf(1000, 0.09, kFrameSeconds), 0);
}

TEST_F(CameraClockTest, FramesThatPileUpBehindASlowReaderAreLate) {
  EXPECT_GE(LateOf(100, kFrameSeconds, 0, 0.12), 70);
}

}  // namespace
}  // namespace ventral
