#include "core/media/still/profile.h"

#include <lcms2.h>

#include <memory>
#include <opencv2/core.hpp>
#include <vector>

namespace ventral {
namespace {

using IccHandle = std::shared_ptr<void>;

cv::Mat TransformColors(const IccHandle& transform, const cv::Mat& pixels) {
  cv::Mat bgr(pixels.size(), CV_8UC3);
  cmsDoTransformLineStride(transform.get(), pixels.data, bgr.data, pixels.cols, pixels.rows,
                           pixels.step, bgr.step, 0, 0);
  return bgr;
}

// Most profiles are one of the many spellings of sRGB, which differ by rounding.
bool ChangesColors(const IccHandle& transform) {
  constexpr int kProbeColors = 1024;
  constexpr double kRoundingLevels = 1;  // On average.
  cv::Mat probe(1, kProbeColors, CV_8UC3);
  cv::RNG(1).fill(probe, cv::RNG::UNIFORM, 0, 256);
  return cv::norm(probe, TransformColors(transform, probe), cv::NORM_L1) >
         kRoundingLevels * 3 * kProbeColors;
}

// Null where there is nothing to do.
IccHandle MakeTransform(const std::string& profile, bool inks) {
  const IccHandle source(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
  if (!source) return nullptr;
  const IccHandle srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  // Gray comes as three equal channels, of which two are passed over.
  const cmsUInt32Number layout = inks ? TYPE_CMYK_8_REV
                                 : cmsGetColorSpace(source.get()) == cmsSigGrayData
                                     ? TYPE_GRAY_8 | EXTRA_SH(2)
                                     : TYPE_BGR_8;
  cmsHTRANSFORM made =
      cmsCreateTransform(source.get(), layout, srgb.get(), TYPE_BGR_8, INTENT_PERCEPTUAL, 0);
  if (made == nullptr) return nullptr;
  const IccHandle transform(made, cmsDeleteTransform);
  return inks || ChangesColors(transform) ? transform : nullptr;
}

// Without a profile, each color is its inverted ink times the inverted black.
cv::Mat BgrFromInks(const cv::Mat& cmyk) {
  std::vector<cv::Mat> inks;
  cv::split(cmyk, inks);
  const auto color = [&](int ink) { return cv::Mat(inks[ink].mul(inks[3], 1.0 / 255)); };
  cv::Mat bgr;
  cv::merge(std::vector{color(2), color(1), color(0)}, bgr);
  return bgr;
}

}  // namespace

cv::Mat ApplyProfile(const StoredStill& still) {
  const bool inks = still.pixels.channels() == 4;
  if (!still.profile.empty()) {
    // Making a transform takes longer than decoding a frame, and a camera keeps to one profile.
    thread_local std::pair<std::string, bool> known;
    thread_local IccHandle transform;
    if (known.first != still.profile || known.second != inks) {
      transform = MakeTransform(still.profile, inks);
      known = {still.profile, inks};
    }
    if (transform) return TransformColors(transform, still.pixels);
  }
  return inks ? BgrFromInks(still.pixels) : still.pixels;
}

}  // namespace ventral
