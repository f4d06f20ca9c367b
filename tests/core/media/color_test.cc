#include "core/media/color.h"

#include "tests/core/media/fixtures.h"

namespace ventral {
namespace {

// ITU-T H.273.
constexpr int kBt709 = 1;
constexpr int kUntagged = 2;
constexpr int kBt601 = 6;
constexpr int kBt2020 = 9;
constexpr int kDisplayP3 = 12;
constexpr int kSrgbCurve = 13;
constexpr int kPq = 16;
constexpr int kHlg = 18;

cv::Vec3b SrgbOf(const cv::Scalar& signal, int primaries, int transfer) {
  return ToSrgb(cv::Mat(1, 1, CV_16UC3, signal * 65535), primaries, transfer).at<cv::Vec3b>(0);
}

int GrayOf(double signal, int transfer) {
  return SrgbOf(cv::Scalar::all(signal), kBt2020, transfer)[1];
}

TEST(Color, OrdinaryAndUnknownTagsLeaveThePixelsAlone) {
  for (const int tag : {0, kBt709, kUntagged, kBt601, 255}) {
    EXPECT_FALSE(NeedsConversion(tag, tag)) << tag;
    EXPECT_TRUE(LooksLike(ToSrgb(Quadrants(), tag, tag), Quadrants(), 0)) << tag;
  }
  EXPECT_EQ(SrgbOf({0, 0.2, 1}, kBt709, kSrgbCurve), cv::Vec3b(0, 51, 255));
}

// BT.2408 puts a gray card at 26 nits and white at 203: 38% and 75% in HLG, 38% and 58% in PQ.
TEST(Color, HdrReferenceLevelsComeOutAsInOrdinaryVideo) {
  const double card = 255 * std::pow(26.0 / 203, 1 / 2.4);
  for (const auto& [transfer, white] : {std::pair(kHlg, 0.75), std::pair(kPq, 0.58)}) {
    EXPECT_EQ(GrayOf(0, transfer), 0);
    EXPECT_NEAR(GrayOf(0.38, transfer), card, 2);
    EXPECT_NEAR(GrayOf(white, transfer), 241, 2);
    EXPECT_GE(GrayOf(white + 0.05, transfer), GrayOf(white, transfer) + 3);
    EXPECT_GE(GrayOf(1, transfer), 253);
  }
}

TEST(Color, AHighlightKeepsItsHue) {
  const cv::Vec3b orange = SrgbOf({0.6, 0.85, 1}, kBt2020, kHlg);
  EXPECT_GT(orange[2], orange[1] + 50);
  EXPECT_GT(orange[1], orange[0] + 50);
}

TEST(Color, AWideGamutIsMappedAndWhatLiesBeyondSrgbIsClipped) {
  // sRGB's red, in Display P3.
  EXPECT_LE(cv::norm(cv::Vec3i(SrgbOf({0.1386, 0.2003, 0.9175}, kDisplayP3, kSrgbCurve)),
                     cv::Vec3i(0, 0, 255), cv::NORM_INF),
            1);
  EXPECT_EQ(SrgbOf({0, 1, 0}, kBt2020, kBt709), cv::Vec3b(0, 255, 0));
}

TEST(Color, GraysStayAsTheyAreInAWideGamut) {
  cv::Mat3b ramp(1, 256);
  for (int level = 0; level < ramp.cols; ++level) ramp(level) = cv::Vec3b::all(level);
  for (const int transfer : {kBt709, kSrgbCurve}) {
    EXPECT_LE(cv::norm(ToSrgb(ramp, kDisplayP3, transfer), ramp, cv::NORM_INF), 1) << transfer;
  }
}

}  // namespace
}  // namespace ventral
