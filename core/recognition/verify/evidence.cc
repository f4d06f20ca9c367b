#include "core/recognition/verify/evidence.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/base/numeric/quantile.h"

namespace ventral {
namespace {

class Mean {
 public:
  void Add(float value) {
    sum_ += value;
    ++count_;
  }
  [[nodiscard]] float Or(float otherwise) const { return count_ > 0 ? sum_ / count_ : otherwise; }

 private:
  float sum_ = 0;
  int count_ = 0;
};

void MeasureMatches(const RectifiedPatch& patch, const Comparison& comparison, const Pose& shift,
                    Evidence& evidence) {
  const Pattern& pattern = comparison.pattern();
  std::vector<float> matches;
  Mean exact;
  Mean near;
  Mean inner;
  Mean outline;
  Mean displaced;
  Mean chance;
  Mean headroom;
  std::array<Mean, 4> halves;
  for (size_t cell = 0; cell < pattern.size(); ++cell) {
    const StoredCell& stored = pattern[cell];
    const cv::Point2f position = shift(stored.center());
    if (!patch.IsInFrame(position)) continue;
    const float match = comparison.Near(cell, position);
    matches.push_back(match);
    near.Add(match);
    exact.Add(comparison.Exactly(cell, position));
    (stored.on_outline != 0 ? outline : inner).Add(match);
    halves[stored.x < 0 ? 0 : 1].Add(match);
    halves[stored.y < 0 ? 2 : 3].Add(match);
    for (const cv::Point step : {cv::Point(2, 0), {-2, 0}, {0, 2}, {0, -2}}) {
      displaced.Add(
          comparison.At(cell, cvFloor(position.x) + step.x, cvFloor(position.y) + step.y));
    }
    chance.Add(stored.chance / kSameCell);
    headroom.Add(stored.Headroom() / kSameCell);
  }
  constexpr float kNothingSeen = -0.5F;
  const float mean = near.Or(kNothingSeen);
  const auto [worst_half, best_half] =
      std::minmax({halves[0].Or(mean), halves[1].Or(mean), halves[2].Or(mean), halves[3].Or(mean)});
  evidence.exact_match = exact.Or(mean);
  evidence.near_match = mean;
  evidence.low_match = Quantile(matches, 0.15F);
  evidence.median_match = Quantile(matches, 0.5F);
  evidence.high_match = Quantile(matches, 0.85F);
  evidence.inner_match = inner.Or(mean);
  evidence.outline_match = outline.Or(mean);
  evidence.worst_half_match = worst_half;
  evidence.best_half_match = best_half;
  evidence.placement = exact.Or(mean) - displaced.Or(mean);
  evidence.mean_chance = chance.Or(0);
  evidence.mean_headroom = headroom.Or(0);
  evidence.log_cells = std::log(1.0F + matches.size());
  evidence.out_of_frame = 1 - static_cast<float>(matches.size()) / pattern.size();
}

// Log brightness and two log color ratios, in which a change of light is an offset.
cv::Vec3f LogColor(const cv::Vec3f& bgr) {
  constexpr float kBlackLevel = 16;  // Below it, a camera's colors are mostly noise.
  const float blue = std::log(bgr[0] + kBlackLevel);
  const float green = std::log(bgr[1] + kBlackLevel);
  const float red = std::log(bgr[2] + kBlackLevel);
  return {(blue + green + red) / 3, (red - blue) / 2, (2 * green - red - blue) / 3};
}

void MeasureColors(const RectifiedPatch& patch, const Pattern& pattern, const Pose& shift,
                   Evidence& evidence) {
  constexpr int kCovered = 230;        // Of 255; other cells mix in the background.
  constexpr float kHiddenCell = 0.3F;  // A residual beyond this tells no more.
  const cv::Mat& pixels = patch.pixels();
  std::vector<cv::Vec3f> stored_colors;
  std::vector<cv::Vec3f> seen_colors;
  for (const StoredCell& stored : pattern) {
    const cv::Point2f position = shift(stored.center());
    const cv::Point corner =
        (position + cv::Point2f(patch.half().width - 0.5F, patch.half().height - 0.5F)) *
        kCellPixels;
    const cv::Rect square(corner, cv::Size(kCellPixels, kCellPixels));
    if (stored.bgra[3] < kCovered || !patch.IsInFrame(position) ||
        (square & cv::Rect({}, pixels.size())) != square) {
      continue;
    }
    cv::Vec3i sum;
    for (int y = 0; y < kCellPixels; ++y) {
      const auto* row = pixels.ptr<cv::Vec3b>(corner.y + y, corner.x);
      for (int x = 0; x < kCellPixels; ++x) sum += row[x];
    }
    seen_colors.push_back(LogColor(cv::Vec3f(sum) / square.area()));
    stored_colors.push_back(LogColor(cv::Vec3f(stored.bgra[0], stored.bgra[1], stored.bgra[2]) *
                                     (255.0F / stored.bgra[3])));
  }

  cv::Vec3f light;
  for (int c = 0; c < 3; ++c) {
    std::vector<float> changes(seen_colors.size());
    for (size_t i = 0; i < changes.size(); ++i) changes[i] = (seen_colors[i] - stored_colors[i])[c];
    light[c] = Quantile(changes, 0.5F);
  }
  Mean hue;
  Mean brightness;
  Mean stored_level;
  Mean seen_level;
  for (size_t i = 0; i < seen_colors.size(); ++i) {
    const cv::Vec3f residual = seen_colors[i] - stored_colors[i] - light;
    brightness.Add(std::min(kHiddenCell, std::abs(residual[0])));
    hue.Add(std::min(kHiddenCell, std::hypot(residual[1], residual[2])));
    stored_level.Add(stored_colors[i][0]);
    seen_level.Add(seen_colors[i][0]);
  }
  Mean stored_variance;
  Mean seen_variance;
  Mean covariance;
  for (size_t i = 0; i < seen_colors.size(); ++i) {
    const float stored = stored_colors[i][0] - stored_level.Or(0);
    const float seen = seen_colors[i][0] - seen_level.Or(0);
    stored_variance.Add(stored * stored);
    seen_variance.Add(seen * seen);
    covariance.Add(stored * seen);
  }
  constexpr float kNoiseVariance = 0.002F;
  constexpr float kTypicalResidual = 0.1F;  // For a view too thin to cover any cell.
  const float stored_spread = std::sqrt(stored_variance.Or(0) + kNoiseVariance);
  const float seen_spread = std::sqrt(seen_variance.Or(0) + kNoiseVariance);
  evidence.tint = std::hypot(light[1], light[2]);
  evidence.exposure = std::abs(light[0]);
  evidence.hue_residual = hue.Or(kTypicalResidual);
  evidence.brightness_residual = brightness.Or(kTypicalResidual);
  evidence.shading = covariance.Or(0) / (stored_spread * seen_spread);
  evidence.contrast_change = std::abs(std::log(seen_spread / stored_spread));
}

void MeasureRim(const RectifiedPatch& patch, const std::vector<RimPoint>& rim, const Pose& shift,
                Evidence& evidence) {
  constexpr float kClearEdge = 0.3F;  // In log color; a stronger edge tells no more.
  constexpr float kStepPixels = 2.5F;
  const cv::Mat& pixels = patch.pixels();
  const Pose to_cells = shift * Pose::Similar(kFineCells, 0);
  std::vector<float> contrasts;
  Mean mean;
  for (const RimPoint& point : rim) {
    const cv::Point2f position = to_cells(point.at);
    if (!patch.IsInFrame(position)) continue;
    const cv::Point2f at = (position + cv::Point2f(cv::Point(patch.half()))) * kCellPixels;
    const cv::Point2f step = Pose{shift.linear, {}}(point.normal) * kStepPixels;
    std::array<cv::Vec3f, 5> across;
    for (int i = 0; i < std::ssize(across); ++i) {
      const cv::Point2f sample = at + step * (i - 2);
      across[i] = LogColor(pixels.at<cv::Vec3b>(std::clamp(cvFloor(sample.y), 0, pixels.rows - 1),
                                                std::clamp(cvFloor(sample.x), 0, pixels.cols - 1)));
    }
    float strongest = 0;
    for (size_t i = 0; i + 2 < across.size(); ++i) {
      const cv::Vec3f change = across[i + 2] - across[i];
      strongest = std::max(strongest, std::sqrt(change.dot(change)));
    }
    contrasts.push_back(std::min(1.0F, strongest / kClearEdge));
    mean.Add(contrasts.back());
  }
  evidence.rim_contrast = mean.Or(0);
  evidence.weak_rim = Quantile(contrasts, 0.2F);
}

}  // namespace

float LogObjects(size_t objects) {
  // By then the rehearsal gives nearly every stranger a look-alike, so more objects add no risk
  // that the verifier knows of.
  constexpr size_t kSaturated = 100;
  return std::log(static_cast<float>(std::min(objects, kSaturated)));
}

Evidence WeighEvidence(const ViewFeatures& view, const RectifiedPatch& patch, const Pose& shift,
                       float coarse_fit, size_t objects) {
  Evidence evidence{};
  MeasureMatches(patch, Comparison(view.fine, patch), shift, evidence);
  MeasureRim(patch, view.silhouette.rim, shift, evidence);
  MeasureColors(patch, view.fine, shift, evidence);
  const Pose pose = patch.PoseOf(shift);
  evidence.coarse_match = coarse_fit;
  evidence.whole_chance = view.chance;
  evidence.log_objects = LogObjects(objects);
  evidence.distortion = pose.Distortion();
  evidence.tilt = std::abs(pose.TiltDegrees()) / 180;
  evidence.enlargement = std::max(0.0F, std::log(kFineCells * kCellPixels / pose.Scale()));
  return evidence;
}

}  // namespace ventral
