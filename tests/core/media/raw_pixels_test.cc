#include "core/media/raw_pixels.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <utility>
#include <vector>

#include "core/media/image.h"
#include "tests/core/media/fixtures.h"

namespace ventral {
namespace {

using RawPixelsTest = MediaTest;

std::string PadRows(const std::string& data, size_t row_bytes, size_t padding) {
  std::string padded;
  for (size_t at = 0; at < data.size(); at += row_bytes) {
    padded += data.substr(at, row_bytes) + std::string(padding, '\xAA');
  }
  return padded;
}

cv::Mat Convert(const cv::Mat& samples, std::string_view encoding) {
  return ConvertRawPixels({samples.ptr<char>(), samples.total() * samples.elemSize()}, samples.cols,
                          samples.rows, 0, encoding);
}

TEST_F(RawPixelsTest, EveryColorEncodingAgreesWithFfmpegWithPaddedRows) {
  struct Case {
    std::string encoding;
    std::string ffmpeg_format;
    int bytes_per_pixel;
  };
  for (const Case& c : std::vector<Case>{{"rgb8", "rgb24", 3},
                                         {"bgr8", "bgr24", 3},
                                         {"rgba8", "rgba", 4},
                                         {"bgra8", "bgra", 4},
                                         {"8UC3", "bgr24", 3},
                                         {"8UC4", "bgra", 4},
                                         {"rgb16", "rgb48le", 6},
                                         {"bgr16", "bgr48le", 6},
                                         {"16UC3", "bgr48le", 6},
                                         {"rgba16", "rgba64le", 8},
                                         {"bgra16", "bgra64le", 8},
                                         {"16UC4", "bgra64le", 8},
                                         {"yuyv", "yuyv422", 2},
                                         {"uyvy", "uyvy422", 2},
                                         {"nv12", "nv12", 1},
                                         {"nv21", "nv21", 1}}) {
    const std::string data =
        Read(Ffmpeg("-i source.png -f rawvideo -pix_fmt " + c.ffmpeg_format, "raw"));
    const int row = 64 * c.bytes_per_pixel;
    EXPECT_TRUE(LooksLike(ConvertRawPixels(PadRows(data, row, 5), 64, 48, row + 5, c.encoding),
                          Quadrants()))
        << c.encoding;
  }
}

TEST_F(RawPixelsTest, BayerPatternsAreNamedFromTheFirstPixelAsInRos) {
  const cv::Mat3b scene = Quadrants({129, 97});
  for (const std::string pattern : {"rggb", "bggr", "gbrg", "grbg"}) {
    cv::Mat1b mosaic(scene.size());
    for (int y = 0; y < scene.rows; ++y) {
      for (int x = 0; x < scene.cols; ++x) {
        const size_t channel = std::string_view("bgr").find(pattern[y % 2 * 2 + x % 2]);
        mosaic(y, x) = scene(y, x)[static_cast<int>(channel)];
      }
    }
    const std::string name = "bayer_" + pattern;
    EXPECT_TRUE(LooksLike(Convert(mosaic, name + "8"), scene)) << pattern;
    EXPECT_TRUE(LooksLike(Convert(cv::Mat1w(mosaic) * 16, name + "16"), scene)) << pattern;
    EXPECT_TRUE(LooksLike(Demosaic(DecodeImage(EncodeJpeg(mosaic)).bgr, name + "8"), scene))
        << pattern;
  }
  EXPECT_THAT([&] { Demosaic(scene, "rgb8"); }, IsRefusedWith("not a Bayer encoding"));
}

TEST_F(RawPixelsTest, MonoIsGrayAndSixteenBitsAreLittleEndianUnlessStated) {
  const cv::Mat gray(1, 1, CV_8UC3, cv::Scalar::all(0x90));
  EXPECT_TRUE(LooksLike(ConvertRawPixels("\x90", 1, 1, 1, "mono8"), gray, 0));
  EXPECT_TRUE(LooksLike(ConvertRawPixels("\x11\x90", 1, 1, 2, "mono16"), gray, 0));
  EXPECT_TRUE(LooksLike(ConvertRawPixels("\x90", 1, 1, 1, "8UC1"), gray, 0));
  EXPECT_TRUE(LooksLike(ConvertRawPixels("\x90\x11", 1, 1, 2, "16UC1", std::endian::big), gray, 0));
}

TEST_F(RawPixelsTest, TenOrTwelveBitsInSixteenAreNotBlack) {
  const cv::Mat gray(1, 1, CV_8UC3, cv::Scalar::all(0x90));
  EXPECT_TRUE(LooksLike(ConvertRawPixels("\x41\x02", 1, 1, 2, "mono16"), gray, 0));
  EXPECT_TRUE(LooksLike(ConvertRawPixels("\x01\x09", 1, 1, 2, "mono16"), gray, 0));
}

TEST_F(RawPixelsTest, EveryDepthLooksTheSameDespiteHotPixelsAndOpaqueAlpha) {
  for (const int bits : {10, 12, 14, 16}) {
    const int gray = 0x90 << (bits - 8);
    cv::Mat1w mono(100, 100, gray);
    mono.row(0).colRange(0, 10) = 0xFFFF;
    EXPECT_EQ(Convert(mono, "mono16").at<cv::Vec3b>(50, 50), cv::Vec3b::all(0x90)) << bits;
    const cv::Mat color(100, 100, CV_16UC4, cv::Scalar(gray, gray, gray, 0xFFFF));
    EXPECT_EQ(Convert(color, "rgba16").at<cv::Vec3b>(50, 50), cv::Vec3b::all(0x90)) << bits;
  }
}

TEST_F(RawPixelsTest, BrightnessDoesNotJumpAsAHighlightBrightensOrGrows) {
  cv::Mat1w scene(200, 200, 800);
  int last = 200;
  const auto change = [&] {
    const int now = Convert(scene, "mono16").at<cv::Vec3b>(199, 199)[0];
    return std::abs(now - std::exchange(last, now));
  };
  for (int level = 1000; level < 0xFFFF; level += level / 100) {
    scene.rowRange(0, 20) = level;
    EXPECT_LE(change(), 5) << level;
  }
  scene = 800;
  last = 200;
  for (int pixel = 0; pixel < 300; ++pixel) {
    scene(pixel / 200, pixel % 200) = 2000;
    EXPECT_LE(change(), 4) << pixel;
  }
  EXPECT_LT(last, 60);
}

TEST_F(RawPixelsTest, OddSizesAreLaidOutAsFfmpegDoes) {
  const cv::Mat odd = Quadrants({129, 97});
  for (const auto& [encoding, format] : std::vector<std::pair<std::string, std::string>>{
           {"rgb8", "rgb24"}, {"yuyv", "yuyv422"}, {"uyvy", "uyvy422"}, {"nv21", "nv21"}}) {
    const std::string data =
        Read(Ffmpeg("-i source.png -f rawvideo -pix_fmt " + format, "raw", odd));
    EXPECT_TRUE(LooksLike(ConvertRawPixels(data, odd.cols, odd.rows, 0, encoding), odd))
        << encoding;
  }
}

TEST_F(RawPixelsTest, ARefusalNamesTheCause) {
  const std::string data(100, 'x');
  EXPECT_THAT([&] { ConvertRawPixels(data, 8, 8, 24, "rgb8"); }, IsRefusedWith("needs 192 bytes"));
  EXPECT_THAT([&] { ConvertRawPixels(data, 4, 4, 11, "rgb8"); }, IsRefusedWith("at least 12"));

  EXPECT_THAT([&] { ConvertRawPixels(data, 4, 4, 0, "32FC1"); }, IsRefusedWith("\"32FC1\""));
  EXPECT_THAT([&] { ConvertRawPixels(data, 0, 4, 0, "rgb8"); }, IsRefusedWith("0 x 4"));
  EXPECT_THAT([&] { ConvertRawPixels(data, 1 << 30, 1 << 30, 0, "rgb8"); }, IsRefusedWith("limit"));
}

RC_GTEST_PROP(RawPixelsProperty, AnyLayoutGivesAnErrorOrAFrameOfTheStatedSize, ()) {
  const auto number = [](int below) { return *rc::gen::resize(100, rc::gen::inRange(-1, below)); };
  const int width = number(9);
  const int height = number(9);
  const int step = number(40);
  const std::string data(number(300) + 1, 'x');
  const char* encoding = *rc::gen::element<const char*>("bgr8", "rgba8", "mono16", "uyvy", "nv21",
                                                        "bayer_rggb8", "rgb16", "bayer_rggb16");
  try {
    RC_ASSERT(ConvertRawPixels(data, width, height, step, encoding).size() ==
              cv::Size(width, height));
  } catch (const Error& error) {
    RC_ASSERT(error.code() == Error::Code::kInvalidArgument);
  }
}

}  // namespace
}  // namespace ventral
