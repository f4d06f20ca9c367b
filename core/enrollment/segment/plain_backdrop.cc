#include "core/enrollment/segment/plain_backdrop.h"

#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/graph_cut.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr int kBackdropBand = 2;        // Pixels along the edge; the object may fill the rest.
constexpr double kMinPlainShare = 0.6;  // Of that band.
constexpr int kPlainLevels = 12;        // What a plain backdrop varies by.
constexpr int kSpotlessLevels = 4;
constexpr float kPlainTint = 8;  // Its hue varies less than its brightness.
constexpr int kBlackLevel = 48;  // A darker backdrop counts as black.
constexpr float kBackdropSmoothness = 5;
constexpr float kMaxBackdropEvidence = 4;
// For what could be a shadow: enough within a sharp outline, and not within a soft one.
constexpr float kSoftShadowEvidence = 0.15;
constexpr float kStepSmoothness = 2;
constexpr int kFaintLevels = 16;  // Larger steps would drown a faint outline.

// Uneven light is taken to be a quadratic in the position.
using LightTerms = cv::Matx<double, 1, 6>;
using Lighting = cv::Matx<double, 6, 3>;

LightTerms TermsAt(cv::Point at, cv::Size size) {
  const double u = 2.0 * at.x / size.width - 1;
  const double v = 2.0 * at.y / size.height - 1;
  return {1, u, v, u * u, v * v, u * v};
}

cv::Mat RenderBackdrop(const Lighting& lighting, cv::Size size) {
  cv::Mat3b backdrop(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      backdrop(y, x) = cv::Vec3d((TermsAt({x, y}, size) * lighting).val);
    }
  }
  return backdrop;
}

cv::Mat FitBackdrop(const cv::Mat3b& picture, const cv::Mat& where) {
  // The edge alone hardly fixes the curvature; this keeps it small.
  constexpr double kStiffness = 1;
  auto normal = cv::Matx66d::diag({1e-6, 1e-3, 1e-3, kStiffness, kStiffness, kStiffness});
  Lighting moments;
  std::vector<cv::Point> points;
  cv::findNonZero(where, points);
  for (const cv::Point point : points) {
    const LightTerms terms = TermsAt(point, picture.size());
    normal += terms.t() * terms;
    moments += terms.t() * cv::Vec3d(picture(point)).t();
  }
  return RenderBackdrop(normal.solve(moments, cv::DECOMP_CHOLESKY), picture.size());
}

// Whether `seen` could be `lit` in a soft shadow: somewhat darker, and of the same hue.
bool CouldBeShadow(const cv::Vec3f& seen, const cv::Vec3f& lit) {
  constexpr float kDeepestShadow = 0.55;  // Of the light.
  constexpr float kHueTolerance = 0.07;   // Radians between the two colors.
  const float along = seen.dot(lit);
  const float lit_power = lit.dot(lit);
  return along < lit_power && along > kDeepestShadow * lit_power &&
         along * along > (1 - kHueTolerance * kHueTolerance) * seen.dot(seen) * lit_power;
}

// A picture of only the steps in a difference. A shadow's slope has none.
cv::Mat Steps(const cv::Mat& difference) {
  cv::Mat steps;
  cv::blur(difference, steps, {5, 5});
  cv::addWeighted(difference, 2, steps, -2, kFaintLevels, steps);
  cv::cvtColor(cv::min(steps, 2 * kFaintLevels), steps, cv::COLOR_GRAY2BGR);
  return steps;
}

// How unequally the channels differ, in levels.
float Tint(const cv::Vec3b& a, const cv::Vec3b& b) {
  const auto [least, most] = std::minmax({a[0] - b[0], a[1] - b[1], a[2] - b[2]});
  return static_cast<float>(most - least);
}

cv::Scalar MedianColor(const cv::Mat3b& picture, const cv::Mat& where) {
  std::vector<cv::Point> points;
  cv::findNonZero(where, points);
  cv::Scalar color;
  for (int channel = 0; channel < 3; ++channel) {
    std::vector<int> levels;
    levels.reserve(points.size());
    for (const cv::Point point : points) levels.push_back(picture(point)[channel]);
    color[channel] = Median(std::move(levels));
  }
  return color;
}

}  // namespace

std::optional<OffBackdrop> CompareWithBackdrop(const cv::Mat& picture) {
  const cv::Mat band = BorderBand(picture.size(), kBackdropBand);
  const cv::Scalar usual = MedianColor(picture, band);
  cv::Mat3b backdrop(cv::Mat(picture.size(), CV_8UC3, usual));
  const bool on_black = std::max({usual[0], usual[1], usual[2]}) < kBlackLevel;
  for (const int levels : {3 * kPlainLevels, kPlainLevels}) {
    if (on_black) break;  // Black shows no uneven light, and a fit would follow the object's glow.
    backdrop = FitBackdrop(picture, band & (ColorDifference(picture, backdrop) < levels));
  }
  const cv::Mat1b difference = ColorDifference(picture, backdrop);
  if (Coverage(difference < kPlainLevels, band) < kMinPlainShare) return std::nullopt;

  // On a rendered or a clipped white, even a white object differs enough.
  const bool spotless = !on_black && Coverage(difference <= 1, band) >= kMinPlainShare;
  const float plain_levels = spotless ? kSpotlessLevels : kPlainLevels;
  cv::Mat1f evidence(picture.size());
  cv::Mat1b shadows(picture.size(), 0);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      const auto& seen = picture.at<cv::Vec3b>(y, x);
      const float tint = Tint(seen, backdrop(y, x)) / kPlainTint;
      const bool black = on_black && seen[1] < usual[1] + kPlainLevels / 2.0;
      // On black, a shadow can be of any depth, so only hue tells a darker pixel from the backdrop.
      const float brightness = black ? 0 : static_cast<float>(difference(y, x)) / plain_levels;
      evidence(y, x) = std::min(std::max(brightness, tint) - 1, kMaxBackdropEvidence);
      if (CouldBeShadow(seen, backdrop(y, x))) shadows(y, x) = 255;
    }
  }
  const cv::Mat doubtful = shadows & (evidence > kSoftShadowEvidence);
  evidence.setTo(kSoftShadowEvidence, doubtful);
  evidence.setTo(kMaxBackdropEvidence / 2,
                 doubtful & CutAlongEdges(Steps(difference), evidence, kStepSmoothness));
  constexpr double kLeastPart = 0.05;  // Smaller ones are crumbs.
  return OffBackdrop{
      evidence,
      FillHoles(LargeParts(CutAlongEdges(picture, evidence, kBackdropSmoothness), kLeastPart))};
}

}  // namespace ventral
