#include "core/media/image.h"

#include <gtest/gtest.h>
#include <lcms2.h>
#include <rapidcheck/gtest.h>
#include <zlib.h>

#include <array>
#include <cstdio>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <vector>

// clang-format off
#include <jpeglib.h>
// clang-format on

#include "tests/core/media/fixtures.h"

namespace ventral {
namespace {

using namespace std::string_literals;
using ImageTest = MediaTest;

// A big-endian TIFF directory whose one entry is the orientation.
std::string Exif(int orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
         "\0\0\0\0\0\0"s;
}

std::string WithExif(std::string jpeg, int orientation) {
  const std::string body = "Exif\0\0"s + Exif(orientation);
  return jpeg.insert(2, "\xFF\xE1\0"s + static_cast<char>(body.size() + 2) + body);
}

std::string BigEndian(uint32_t number) {
  number = htobe32(number);
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

std::string PngChunk(const std::string& name, const std::string& body) {
  const std::string checked = name + body;
  return BigEndian(body.size()) + checked +
         BigEndian(crc32(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

std::string WithProfile(std::string jpeg, cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  const std::string body = "ICC_PROFILE\0\1\1"s + bytes;
  return jpeg.insert(2, "\xFF\xE2" + BigEndian(body.size() + 2).substr(2) + body);
}

// sRGB's primaries with red and blue swapped, so that ignoring the profile shows.
cmsHPROFILE SwappedProfile() {
  cmsHPROFILE profile = cmsCreate_sRGBProfile();
  const cmsCIEXYZ red = *static_cast<cmsCIEXYZ*>(cmsReadTag(profile, cmsSigRedColorantTag));
  const cmsCIEXYZ blue = *static_cast<cmsCIEXYZ*>(cmsReadTag(profile, cmsSigBlueColorantTag));
  cmsWriteTag(profile, cmsSigRedColorantTag, &blue);
  cmsWriteTag(profile, cmsSigBlueColorantTag, &red);
  return profile;
}

std::string CustomJpeg(cv::Mat pixels, J_COLOR_SPACE space,
                       const std::function<void(j_compress_ptr)>& configure) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  std::array<unsigned char, 1 << 16> room{};
  unsigned char* bytes = room.data();
  size_t size = room.size();
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = pixels.cols;
  jpeg.image_height = pixels.rows;
  jpeg.input_components = pixels.channels();
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  configure(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < pixels.rows; ++y) {
    JSAMPROW row = pixels.ptr(y);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {bytes, bytes + size};
}

cv::Mat Noise(cv::Size size, int channels, uint64_t seed) {
  cv::Mat pixels(size, CV_8UC(channels));
  cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  return pixels;
}

TEST_F(ImageTest, EveryFormatGivesTheSamePictureWhateverItsName) {
  for (const auto& [options, name] : std::vector<std::pair<std::string, std::string>>{
           {"-q:v 2", "a.jpg"},
           {"-pix_fmt pal8 -vf split[a][b]\\;[a]palettegen[p]\\;[b][p]paletteuse", "palette.png"},
           {"-pix_fmt rgb48be", "deep.png"},
           {"-pix_fmt rgba64be", "opaque.png"},
           {"-quality 95", "lossy.webp"},
           {"-lossless 1", "lossless.webp"},
           {"", "a.bmp"},
           {"-pix_fmt rgb24 -compression_algo lzw", "a.tiff"},
           {"-pix_fmt rgb48le", "deep.tiff"}}) {
    const Image image =
        ReadImage(Write("WRONG.GIF", Read(Ffmpeg("-i source.png " + options, name))));
    EXPECT_TRUE(LooksLike(image.bgr, Quadrants())) << name;
    EXPECT_TRUE(image.alpha.empty()) << name;
  }
}

TEST_F(ImageTest, AllEightExifOrientationsComeOutUpright) {
  const cv::Mat upright = Quadrants();
  // Where the stored picture's first row and first column lie, as the EXIF standard lists them.
  const auto stored_at = [&](int orientation, int row, int column) {
    const int right = upright.cols - 1;
    const int bottom = upright.rows - 1;
    const std::array<cv::Point, 8> places = {{{column, row},
                                              {right - column, row},
                                              {right - column, bottom - row},
                                              {column, bottom - row},
                                              {row, column},
                                              {right - row, column},
                                              {right - row, bottom - column},
                                              {row, bottom - column}}};
    return upright.at<cv::Vec3b>(places[orientation - 1]);
  };
  for (int orientation = 1; orientation <= 8; ++orientation) {
    cv::Mat3b stored(orientation < 5 ? upright.size() : cv::Size(upright.rows, upright.cols));
    for (int y = 0; y < stored.rows; ++y) {
      for (int x = 0; x < stored.cols; ++x) stored(y, x) = stored_at(orientation, y, x);
    }
    const Image image = DecodeImage(WithExif(EncodeJpeg(stored), orientation));
    EXPECT_TRUE(LooksLike(image.bgr, upright)) << orientation;
    EXPECT_EQ(image.full_size, upright.size());
  }
}

TEST_F(ImageTest, OrientationTurnsAlphaWithTheColors) {
  const cv::Mat stored = Noise({8, 5}, 4, 1);
  constexpr size_t kAfterHeader = 33;
  const std::string chunk = PngChunk("eXIf", Exif(6));
  const Image image = DecodeImage(EncodePng(stored).insert(kAfterHeader, chunk));
  cv::Mat expected;
  cv::Mat actual;
  cv::rotate(stored, expected, cv::ROTATE_90_CLOCKWISE);
  cv::merge(std::vector{image.bgr, image.alpha}, actual);
  EXPECT_TRUE(LooksLike(actual, expected, 0));
}

TEST_F(ImageTest, ProgressiveAndInkJpegsGiveTheSamePicture) {
  EXPECT_TRUE(LooksLike(
      DecodeImage(CustomJpeg(Quadrants(), JCS_EXT_BGR, jpeg_simple_progression)).bgr, Quadrants()));
  cv::Mat inverted_inks;
  cv::cvtColor(Quadrants(), inverted_inks, cv::COLOR_BGR2RGBA);
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    const std::string jpeg = CustomJpeg(
        inverted_inks, JCS_CMYK, [&](j_compress_ptr codec) { jpeg_set_colorspace(codec, stored); });
    EXPECT_TRUE(LooksLike(DecodeImage(jpeg).bgr, Quadrants())) << stored;
  }
}

TEST_F(ImageTest, GrayKeepsItsLevelsInAllThreeChannels) {
  cv::Mat gray;
  cv::Mat expected;
  cv::cvtColor(Quadrants(), gray, cv::COLOR_BGR2GRAY);
  cv::cvtColor(gray, expected, cv::COLOR_GRAY2BGR);
  EXPECT_TRUE(LooksLike(DecodeImage(EncodeJpeg(gray)).bgr, expected, 1));
  EXPECT_TRUE(LooksLike(DecodeImage(EncodePng(gray)).bgr, expected, 0));
  EXPECT_TRUE(LooksLike(ReadImage(Ffmpeg("-i source.png -pix_fmt gray16be", "a.png", gray)).bgr,
                        expected, 1));
}

TEST_F(ImageTest, AReducedJpegKeepsEnoughPixelsAndReportsItsFullSize) {
  const std::string jpeg = EncodeJpeg(Quadrants({640, 480}));
  EXPECT_EQ(DecodeImage(jpeg, 321).bgr.cols, 640);
  EXPECT_EQ(DecodeImage(jpeg, 1).bgr.cols, 80);
  const Image image = DecodeImage(jpeg, 160);
  EXPECT_TRUE(LooksLike(image.bgr, Quadrants({160, 120})));
  EXPECT_EQ(image.full_size, cv::Size(640, 480));
}

TEST_F(ImageTest, AJpegOfEndlessScansIsRefused) {
  std::string jpeg = CustomJpeg(Quadrants(), JCS_EXT_BGR, jpeg_simple_progression);
  const size_t last = jpeg.rfind("\xFF\xDA");
  const std::string scan = jpeg.substr(last, jpeg.size() - 2 - last);
  for (int i = 0; i < 100; ++i) jpeg.insert(last, scan);
  EXPECT_THAT([&] { DecodeImage(jpeg); }, IsRefusedWith("100 scans"));
}

TEST_F(ImageTest, AFiftyMegapixelPhotoIsRead) {
  const cv::Mat photo(6144, 8160, CV_8UC1, cv::Scalar(90));
  EXPECT_EQ(DecodeImage(EncodeJpeg(photo), 1000).full_size, photo.size());
}

TEST_F(ImageTest, TooManyPixelsAreRefusedFromTheHeader) {
  const std::string side = {0x30, 0x30};  // 12336 in either byte order.
  std::string jpeg = EncodeJpeg(Quadrants());
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, side + side);
  const std::string png =
      EncodePng(Quadrants())
          .replace(8, 25,
                   PngChunk("IHDR", BigEndian(12336) + BigEndian(12336) + "\x08\x02\0\0\0"s));
  const std::string bmp =
      Read(Ffmpeg("-i source.png", "a.bmp")).replace(18, 8, side + "\0\0"s + side + "\0\0"s);
  const std::string webp = Read(Ffmpeg("-i source.png", "a.webp")).replace(26, 4, side + side);
  Ffmpeg("-i source.png -pix_fmt rgb24", "a.tiff");
  const std::string tiff = Read(
      Make("tiffset -s 256 12336 a.tiff && tiffset -s 278 12336 a.tiff && tiffset -s 257 12336",
           "a.tiff"));
  WriteImage(Path("source.png"), Quadrants({128, 128}));  // A smaller one is saved as a grid.
  std::string heic = Read(Make("heif-enc source.png -o", "a.heic"));
  heic.replace(heic.find("ispe") + 8, 8, BigEndian(12336) + BigEndian(12336));
  for (const std::string& bytes : {jpeg, png, bmp, webp, tiff, heic}) {
    EXPECT_THAT([&] { DecodeImage(bytes); },
                IsRefusedWith("12336 x 12336 pixels is above the limit"))
        << bytes.substr(0, 12);
  }
}

TEST_F(ImageTest, HalfAFileIsRefusedInEveryFormat) {
  for (const char* name : {"a.jpg", "a.png", "a.webp", "a.bmp", "a.tiff", "a.avif"}) {
    const std::string whole = Read(Ffmpeg("-i source.png", name, Noise({96, 96}, 3, 2)));
    EXPECT_THAT([&] { DecodeImage(whole.substr(0, whole.size() / 2)); }, IsRefusedWith("cut off"))
        << name;
  }
}

TEST_F(ImageTest, PhonesFormatsAndEveryLayoutOfTiffGiveTheSamePicture) {
  const cv::Mat picture = Quadrants({160, 120});
  Ffmpeg("-i source.png -pix_fmt rgb48be", "deep.png", picture);
  Ffmpeg("-i source.png -pix_fmt rgb24 -compression_algo raw", "plain.tif", picture);
  for (const auto& [command, name] : std::vector<std::pair<std::string, std::string>>{
           {"heif-enc -q 90 source.png -o", "a.heic"},
           {"heif-enc -q 90 -b 10 deep.png -o", "deep.heic"},
           {"ffmpeg -nostdin -v error -i source.png -cpu-used 8 -pix_fmt yuv420p", "a.avif"},
           {"tiffcp -t -w 32 -l 32 -c zip plain.tif", "tiled.tif"},
           {"tiffcp -c jpeg -r 16 plain.tif", "jpeg.tif"},
           {"tiffcp -8 -B -p separate plain.tif", "big.tif"}}) {
    const Image image = ReadImage(Make(command, name));
    EXPECT_TRUE(LooksLike(image.bgr, picture)) << name;
    EXPECT_TRUE(image.alpha.empty()) << name;
  }
}

TEST_F(ImageTest, ATiffIsTurnedUprightAndKeepsItsColorsUnderAlpha) {
  cv::Mat stored;
  cv::merge(std::vector{Quadrants(), cv::Mat(Quadrants().size(), CV_8U, 128)}, stored);
  Ffmpeg("-i source.png -pix_fmt rgba", "a.tif", stored);
  const Image image = ReadImage(Make("tiffset -s 274 6", "a.tif"));
  cv::Mat expected;
  cv::Mat actual;
  cv::rotate(stored, expected, cv::ROTATE_90_CLOCKWISE);
  cv::merge(std::vector{image.bgr, image.alpha}, actual);
  EXPECT_TRUE(LooksLike(actual, expected, 1));
}

TEST_F(ImageTest, ARawFilesThumbnailIsNotTakenForItsPicture) {
  Ffmpeg("-i source.png -pix_fmt rgb24", "a.tif");
  const auto raw = Make("mv a.tif a.nef && tiffset -s 254 1", "a.nef");
  EXPECT_THAT([&] { ReadImage(raw); }, IsRefusedWith("a.nef: camera raw images are not"));
}

TEST_F(ImageTest, AProfileIsHonoredInEveryFormatThatCarriesOne) {
  cv::Mat swapped;
  cv::cvtColor(Quadrants(), swapped, cv::COLOR_BGR2RGB);
  const auto jpeg = Write("a.jpg", WithProfile(EncodeJpeg(swapped), SwappedProfile()));
  for (const auto& file :
       {jpeg, Ffmpeg("-i a.jpg", "a.png"), Make("heif-enc -q 90 a.jpg -o", "a.heic")})
    EXPECT_TRUE(LooksLike(ReadImage(file).bgr, Quadrants())) << file;

  cmsToneCurve* linear = cmsBuildGamma(nullptr, 1);
  const std::string gray =
      WithProfile(EncodeJpeg(cv::Mat(8, 8, CV_8U, 55)), cmsCreateGrayProfile(cmsD50_xyY(), linear));
  cmsFreeToneCurve(linear);
  EXPECT_TRUE(LooksLike(DecodeImage(gray).bgr, cv::Mat(8, 8, CV_8UC3, cv::Scalar::all(128)), 1));
}

TEST_F(ImageTest, AnSrgbOrDamagedProfileChangesNothing) {
  const std::string plain = EncodeJpeg(Noise({32, 32}, 3, 1));
  std::string damaged = WithProfile(plain, SwappedProfile());
  damaged.replace(damaged.find("acsp"), 4, "oops");
  for (const std::string& jpeg : {WithProfile(plain, cmsCreate_sRGBProfile()), damaged})
    EXPECT_TRUE(LooksLike(DecodeImage(jpeg).bgr, DecodeImage(plain).bgr, 0));
}

TEST_F(ImageTest, AJpegMayLackItsEndMarkerAndNothingElse) {
  const cv::Mat pixels = Noise({24, 16}, 3, 3);
  for (const std::string& whole :
       {EncodeJpeg(pixels), CustomJpeg(pixels, JCS_EXT_BGR, jpeg_simple_progression)}) {
    EXPECT_TRUE(
        LooksLike(DecodeImage(whole.substr(0, whole.size() - 2)).bgr, DecodeImage(whole).bgr, 0));
    for (size_t size = 3; size < whole.size() - 3; ++size)
      EXPECT_THAT([&] { DecodeImage(whole.substr(0, size)); }, IsRefusedWith("cut off")) << size;
  }
}

TEST_F(ImageTest, StrayBytesBetweenJpegMarkersAreForgiven) {
  std::string jpeg = EncodeJpeg(Quadrants());
  jpeg.insert(jpeg.find("\xFF\xDA"), "\x01\x02");
  EXPECT_TRUE(LooksLike(DecodeImage(jpeg).bgr, Quadrants()));
}

TEST_F(ImageTest, ARefusalNamesTheFileAndTheCause) {
  EXPECT_THAT([&] { ReadImage(Write("a.jpg", "GIF89a")); },
              IsRefusedWith("a.jpg: GIF images are not supported"));
  EXPECT_THAT([&] { ReadImage(Write("b.jpg", "notes")); }, IsRefusedWith("not an image"));
  EXPECT_THAT([&] { ReadImage(Write("c.jpg", "")); }, IsRefusedWith("c.jpg: the file is empty"));
  EXPECT_THAT([&] { ReadImage(Path("d.jpg")); }, IsRefusedWith("d.jpg: No such file"));
  EXPECT_THAT([&] { WriteImage(Path("e.gif"), Quadrants()); }, IsRefusedWith(".jpg or .png"));
  EXPECT_THAT([&] { WriteImage(Path("no/f.png"), Quadrants()); }, IsRefusedWith("No such file"));
}

RC_GTEST_PROP(ImageProperty, APngOfAnySizeComesBackExactly, (uint64_t seed)) {
  const cv::Mat pixels = Noise({*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 70)}, 3, seed);
  RC_ASSERT(static_cast<bool>(LooksLike(DecodeImage(EncodePng(pixels)).bgr, pixels, 0)));
}

RC_GTEST_PROP(ImageProperty, DamageGivesAnErrorOrAPictureOfTheStatedSize, (bool png)) {
  std::string bytes = png ? EncodePng(Quadrants()) : WithExif(EncodeJpeg(Quadrants()), 6);
  bytes[*rc::gen::inRange<size_t>(0, bytes.size())] = *rc::gen::arbitrary<char>();
  try {
    const Image image = DecodeImage(bytes);
    RC_ASSERT(image.bgr.size() == image.full_size);
  } catch (const Error& error) {
    RC_ASSERT(error.code() != Error::Code::kInternal);
  }
}

}  // namespace
}  // namespace ventral
