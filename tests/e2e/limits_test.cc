#include <sys/resource.h>

#include <future>
#include <opencv2/imgproc.hpp>

#include "core/media/video/video_writer.h"
#include "proto/cpp/box.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using enum Error::Code;
using ::testing::HasSubstr;

// Each limit is tried on a server that would die if it took far more memory or time than it should.
class Limits : public ServedGallery {
 protected:
  Limits() {
#ifndef __SANITIZE_ADDRESS__  // It reserves terabytes.
    server_.Limit(RLIMIT_DATA, 3'000'000'000);
    server_.Limit(RLIMIT_CPU, 60);
#endif
  }

  void TearDown() override { EXPECT_EQ(NameOf(kMug), "mug"); }

  void Enroll(const std::vector<UploadFile>& files, const std::string& label = "new") {
    Upload upload;
    upload.settings.set_label(label);
    upload.files = files;
    client_.Enroll(upload);
  }

  // Sends it many times at once, and gives the errors.
  std::vector<std::string> Flood(const v1::RecognizeRequest& request, int count) {
    std::vector<std::future<void>> calls(count);
    for (auto& call : calls)
      call = std::async(std::launch::async, [&] { (void)client_.Recognize(request); });
    std::vector<std::string> errors;
    for (auto& call : calls) {
      try {
        call.get();
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), kResourceExhausted) << error.what();
        errors.emplace_back(error.what());
      }
    }
    return errors;
  }
};

TEST_F(Limits, AFiftyMegapixelPhotoAndA4kFrameGiveTheAnswerOfASmallOne) {
  const Scene scene = ComposeScene({.solid = kMug});
  cv::Mat large;
  cv::resize(scene.bgr, large, {}, 26, 26);
  const auto expect_same = [&](const v1::RecognizeRequest& request, int scale) {
    const v1::Detection found = client_.Recognize(request).detections().at(0);
    EXPECT_EQ(found.label(), "mug");
    EXPECT_GT(Overlap(ToRect(found.box()), {scene.box.tl() * scale, scene.box.size() * scale}),
              0.85);
  };
  expect_same(RequestFor(large), 26);
  WriteImage(scratch_ / "large.jpg", large);
  ASSERT_EQ(
      RunToEnd({"/usr/bin/ffmpeg", "-i", scratch_ / "large.jpg", scratch_ / "150 MB.bmp"}).status,
      0);
  EXPECT_THAT(Ventral({"recognize", scratch_ / "150 MB.bmp"}).out, HasSubstr("\nmug"));

  cv::resize(scene.bgr, large, {}, 12, 12);
  cv::cvtColor(large, large, cv::COLOR_BGR2RGBA);
  v1::RecognizeRequest request;
  v1::RawImage& raw = *request.mutable_frame()->mutable_raw();
  raw.set_width(large.cols);
  raw.set_height(large.rows);
  raw.set_encoding("rgba8");
  raw.set_data(large.data, large.total() * 4);
  expect_same(request, 12);
}

TEST_F(Limits, WhatIsHiddenUnderTransparentPixelsIsNotFound) {
  const Scene scene = ComposeScene({.solid = kMug});
  for (const int outside : {0, 255}) {
    cv::Mat alpha(scene.bgr.size(), CV_8U, cv::Scalar(outside));
    alpha(scene.box) = 255 - outside;
    cv::Mat bgra;
    cv::merge(std::vector{scene.bgr, alpha}, bgra);
    v1::RecognizeRequest request;
    request.mutable_frame()->set_image(EncodePng(bgra));
    EXPECT_EQ(client_.Recognize(request).detections_size(), outside == 0 ? 1 : 0);
  }
}

TEST_F(Limits, TooManyPixelsOrBytesInAFrameAreRefused) {
  v1::RecognizeRequest request;
  std::string jpeg = EncodeJpeg(cv::Mat::zeros(8, 8, CV_8UC3), 90);
  request.mutable_frame()->set_image(
      jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x7F\x01\x7F\x01"));
  EXPECT_THAT([&] { (void)client_.Recognize(request); },
              Refuses(kResourceExhausted, "64 megapixels"));
  request.mutable_frame()->mutable_image()->resize(kMaxMessageBytes);
  EXPECT_THAT([&] { (void)client_.Recognize(request); },
              Refuses(kResourceExhausted, "larger than max"));
}

TEST_F(Limits, OverloadIsRefusedAndTheRestIsAnswered) {
  v1::RecognizeRequest request = RequestFor(ComposeScene({.solid = kMug}).bgr);
  request.mutable_options()->set_min_size(24);
  const std::vector<std::string> errors = Flood(request, 200);
  EXPECT_THAT(errors, ::testing::Contains(HasSubstr("64 frames are already waiting")));
  EXPECT_LE(errors.size(), 200 - 64);
}

TEST_F(Limits, AnUploadThatIsTooLargeTooLongOrInTooManyFilesIsRefused) {
  const std::string huge = scratch_.Write("huge.mp4", "");
  std::filesystem::resize_file(huge, 1100 << 20);
  EXPECT_THAT([&] { Enroll({{huge, {}}}); }, Refuses(kResourceExhausted, "1024 MiB"));
  EXPECT_THAT(
      [&] {
        Enroll(std::vector<UploadFile>(2001, {scratch_.Write("a.jpg", "x"), {}}));
      },
      Refuses(kResourceExhausted, "2000 files"));
  VideoWriter video(scratch_ / "long.mp4", {64, 48}, 1);
  for (int second = 0; second < 16 * 60; ++second) video.Write(cv::Mat::zeros(48, 64, CV_8UC3));
  video.Finish();
  EXPECT_THAT(
      [&] {
        Enroll({{scratch_ / "long.mp4", {}}});
      },
      Refuses(kResourceExhausted, "long.mp4: the video is longer than 15 minutes"));
}

TEST_F(Limits, AnObjectThatIsFullTakesNoMoreViews) {
  OpenGallery(gallery_)->Add(TurnOfSolid("full", kNewcomer, kMaxViewsPerObject));
  EXPECT_THAT(
      [&] {
        Enroll({{WriteScene("a.jpg", kNewcomer), {}}}, "full");
      },
      Refuses(kResourceExhausted, "limit of 144"));
}

TEST_F(Limits, AnUploadThatIsEmptyCutOffOrAPlaylistIsRefusedWithItsCause) {
  WriteVideo("whole.mp4", kNewcomer, 12);
  const std::string whole = scratch_.Read("whole.mp4");
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.mp4: the file is empty"},
           {whole.substr(0, whole.size() / 2), "cut off"},
           {"ffconcat version 1.0\nfile " + scratch_ / "whole.mp4\n", "playlists"},
           {std::string("\0\0\0\x18"
                        "ftypheic",
                        12),
            "HEIC"}}) {
    const std::vector<UploadFile> files = {{scratch_.Write("a.mp4", bytes), {}}};
    EXPECT_THAT([&] { Enroll(files); }, Refuses(kInvalidArgument, cause));
  }
}

}  // namespace
}  // namespace ventral::testing
