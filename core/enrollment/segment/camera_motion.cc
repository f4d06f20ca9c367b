#include "core/enrollment/segment/camera_motion.h"

#include <array>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr int kMaxCorners = 120;
constexpr size_t kMinCorners = 12;
constexpr double kCornerQuality = 0.003;  // Of the strongest corner: low, to take in a dull room.
constexpr double kCornerSpacing = 14;     // Pixels; keeps a printed object from taking them all.
constexpr int kLeastCornerContrast = 10;  // Levels; anything fainter is noise.
constexpr double kMinSpread = 0.35;       // Of the picture; more than an object and arm span.
constexpr double kMinAgreeing = 0.35;     // Of the corners; the object may hide many of the rest.
constexpr double kStillPixels = 0.3;      // What tracking errs by when nothing moves.
constexpr double kFitPixels = 1;
constexpr int kClippedLevel =
    240;  // Below 255, since a small picture averages clipped pixels with others.

// Without corners to go by, the camera counts as still if this share of the picture's outskirts
// changed by less than so many levels. The rest may be an arm.
constexpr double kMinUnchanged = 0.6;
constexpr int kUnchangedLevels = 12;

bool SpreadOver(const std::vector<cv::Point2f>& points, cv::Size size) {
  if (points.size() < kMinCorners) return false;
  std::vector<cv::Point2f> hull;
  cv::convexHull(points, hull);
  return cv::contourArea(hull) >= kMinSpread * size.area();
}

// The factor for each channel that brings `other` to the exposure of `reference`.
cv::Scalar ExposureGain(const cv::Mat3b& reference, const cv::Mat3b& other) {
  constexpr int kStep = 6;  // Pixels between samples.
  constexpr int kDarkest = 30;
  constexpr int kBrightest = 245;  // Outside these, noise or clipping rules.
  cv::Scalar gain = cv::Scalar::all(1);
  for (int channel = 0; channel < 3; ++channel) {
    std::vector<float> ratios;
    for (int y = 0; y < other.rows; y += kStep) {
      for (int x = 0; x < other.cols; x += kStep) {
        const int wanted = reference(y, x)[channel];
        const int seen = other(y, x)[channel];
        if (std::min(wanted, seen) < kDarkest || std::max(wanted, seen) > kBrightest) continue;
        ratios.push_back(static_cast<float>(wanted) / static_cast<float>(seen));
      }
    }
    // Before a black or a white backdrop, the usable samples are the object's own.
    if (ratios.size() * kStep * kStep * 3 > other.total())
      gain[channel] = Median(std::move(ratios));
  }
  return gain;
}

}  // namespace

Landmarks::Landmarks(const cv::Mat& bgr) : bgr_(bgr), gray_(Gray(bgr)) {
  cv::goodFeaturesToTrack(gray_, corners_, kMaxCorners, kCornerQuality, kCornerSpacing,
                          LocalContrast(bgr) >= kLeastCornerContrast);
}

std::optional<cv::Matx33d> Landmarks::Locate(const cv::Mat& other) const {
  if (std::optional<cv::Matx33d> motion = FitCorners(other)) return motion;
  const cv::Mat difference = ColorDifference(bgr_, AlignTo(bgr_, other, cv::Matx33d::eye()));
  const cv::Mat outskirts = BorderBand(bgr_.size(), std::min(bgr_.cols, bgr_.rows) / 6);
  if (Coverage(difference < kUnchangedLevels, outskirts) < kMinUnchanged) return std::nullopt;
  return cv::Matx33d::eye();
}

std::optional<cv::Matx33d> Landmarks::FitCorners(const cv::Mat& other) const {
  if (!SpreadOver(corners_, gray_.size())) return std::nullopt;
  cv::Mat other_gray = Gray(other);
  other_gray *= cv::mean(gray_)[0] / std::max(1.0, cv::mean(other_gray)[0]);
  std::vector<cv::Point2f> moved;
  std::vector<uint8_t> found;
  cv::calcOpticalFlowPyrLK(gray_, other_gray, corners_, moved, found, cv::noArray(), {13, 13}, 3,
                           {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 10, 0.03});
  const auto fits = [&](const cv::Matx33d& motion, double tolerance) {
    std::vector<cv::Point2f> expected;
    std::vector<cv::Point2f> agreeing;
    cv::perspectiveTransform(corners_, expected, motion);
    for (size_t i = 0; i < corners_.size(); ++i) {
      if (found[i] != 0 && cv::norm(moved[i] - expected[i]) < tolerance) {
        agreeing.push_back(corners_[i]);
      }
    }
    return static_cast<double>(agreeing.size()) >=
               kMinAgreeing * static_cast<double>(corners_.size()) &&
           SpreadOver(agreeing, gray_.size());
  };
  if (fits(cv::Matx33d::eye(), kStillPixels)) return cv::Matx33d::eye();
  constexpr int kTrials = 200;
  const cv::Mat motion =
      cv::findHomography(corners_, moved, cv::RANSAC, kFitPixels, cv::noArray(), kTrials);
  if (motion.empty() || !fits(motion, kFitPixels)) return std::nullopt;
  return motion;
}

cv::Mat AlignTo(const cv::Mat& reference, const cv::Mat& other, const cv::Matx33d& motion) {
  cv::Mat aligned = other.clone();
  cv::Mat shown(other.size(), CV_8UC1, cv::Scalar(255));
  if (motion != cv::Matx33d::eye()) {
    cv::warpPerspective(other, aligned, motion, other.size(),
                        cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    cv::warpPerspective(shown.clone(), shown, motion, other.size(),
                        cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
  }
  const cv::Mat clipped = aligned.reshape(1) >= kClippedLevel;
  const cv::Scalar gain = ExposureGain(reference, aligned);
  cv::transform(aligned, aligned, cv::Matx33d::diag({gain[0], gain[1], gain[2]}));
  // A clipped window may be any brighter than it reads, so dimming it would look like a change.
  cv::Mat(cv::max(aligned, reference)).reshape(1).copyTo(aligned.reshape(1), clipped);
  reference.copyTo(aligned, ~shown);
  return aligned;
}

double Travel(const cv::Matx33d& motion, cv::Size size) {
  const cv::Point2d middle(size.width / 2.0, size.height / 2.0);
  const cv::Vec3d moved = motion * cv::Vec3d(middle.x, middle.y, 1);
  return cv::norm(cv::Point2d(moved[0], moved[1]) / moved[2] - middle) /
         std::max(size.width, size.height);
}

}  // namespace ventral
