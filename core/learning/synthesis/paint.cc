#include "core/learning/synthesis/paint.h"

#include <opencv2/imgproc.hpp>
#include <string>

namespace ventral {
namespace {

constexpr int kPaintWidth = 384;
constexpr int kPaintHeight = kPaintWidth / 2;

cv::Point PickPoint(Random& random) {
  return {random.Below(kPaintWidth), random.Below(kPaintHeight)};
}

void AddMarks(const std::array<cv::Scalar, 3>& inks, int count, float size, Random& random,
              cv::Mat& paint) {
  for (int i = 0; i < count; ++i) {
    const cv::Point center = PickPoint(random);
    const cv::Point reach{cvCeil(size * random.Ratio(0.2F, 1)),
                          cvCeil(size * random.Ratio(0.2F, 1))};
    const cv::Scalar& ink = random.Pick(inks);
    const int thickness = random.Chance(0.75F) ? cv::FILLED : 1 + random.Below(4);
    if (random.Chance(0.4F)) {
      cv::rectangle(paint, center - reach, center + reach, ink, thickness);
    } else {
      cv::ellipse(paint, center, cv::Size(reach), random.Between(0, 180), 0, 360, ink, thickness);
    }
  }
}

void AddWords(const std::array<cv::Scalar, 3>& inks, int count, Random& random, cv::Mat& paint) {
  for (int i = 0; i < count; ++i) {
    std::string word(3 + random.Below(7), ' ');
    const char first = random.Chance(0.5F) ? 'a' : 'A';
    for (char& letter : word) letter = static_cast<char>(first + random.Below(26));
    const float size = random.Ratio(0.3F, 1.4F);
    const cv::Point start = PickPoint(random) - cv::Point(kPaintWidth / 8, 0);
    const int font = random.Below(cv::FONT_HERSHEY_SCRIPT_COMPLEX + 1);
    const cv::Scalar& ink = random.Pick(inks);
    cv::putText(paint, word, start, font, size, ink, cvCeil(size * random.Between(1, 3.5F)));
  }
}

void AddGrain(float depth, Random& random, cv::Mat& paint) {
  cv::Mat_<uint8_t> grain(cv::Size{cvRound(random.Ratio(4, 128)), cvRound(random.Ratio(4, 64))});
  for (uint8_t& value : grain) value = cv::saturate_cast<uint8_t>(128 * (1 + random.Normal(depth)));
  cv::Mat shade;
  cv::cvtColor(grain, shade, cv::COLOR_GRAY2BGR);
  cv::resize(shade, shade, paint.size());
  cv::multiply(paint, shade, paint, 1.0 / 128);
}

}  // namespace

cv::Scalar PickColor(Random& random) {
  cv::Vec3f hsv{random.Between(0, 360), random.Between(0.35F, 1), random.Between(70, 250)};
  if (random.Chance(0.3F)) {
    hsv[1] = random.Between(0, 0.15F);
    hsv[2] = random.Chance(0.6F) ? random.Between(170, 255) : random.Between(15, 170);
  } else if (random.Chance(0.3F)) {
    hsv[0] = random.Between(10, 50);
    hsv[1] = random.Between(0.2F, 0.8F);
  }
  cv::Mat_<cv::Vec3f> pixel(1, 1, hsv);
  cv::cvtColor(pixel, pixel, cv::COLOR_HSV2BGR);
  return {pixel(0)[0], pixel(0)[1], pixel(0)[2]};
}

cv::Mat GeneratePaint(const cv::Scalar& ground, Random& random) {
  cv::Mat paint(kPaintHeight, kPaintWidth, CV_8UC3, ground);
  const std::array<cv::Scalar, 3> inks{PickColor(random), PickColor(random), PickColor(random)};
  const float style = random.Between(0, 1);
  if (style < 0.3F) {
    AddMarks(inks, random.Below(3), 25, random, paint);
  } else if (style < 0.45F) {
    const int count = 8 + random.Below(60);
    AddMarks(inks, count, random.Between(8, 35), random, paint);
  } else {
    for (int bands = random.Below(4); bands > 0; --bands) {
      const int top = random.Below(kPaintHeight);
      const cv::Rect band(0, top, kPaintWidth, cvRound(random.Ratio(4, 70)));
      cv::rectangle(paint, band, random.Pick(inks), cv::FILLED);
    }
    AddMarks(inks, 2 + random.Below(14), 40, random, paint);
    AddWords(inks, 4 + random.Below(18), random, paint);
  }
  AddGrain(random.Ratio(0.01F, 0.15F), random, paint);
  cv::GaussianBlur(paint, paint, {3, 3}, 0);
  return paint;
}

}  // namespace ventral
