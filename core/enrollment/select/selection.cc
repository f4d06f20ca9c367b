#include "core/enrollment/select/selection.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

// Distances in levels below which a view adds nothing. A still was taken on purpose, so it is
// dropped only when it is the same picture saved again.
constexpr float kSameFrame = 3;
constexpr float kSameStill = 0.3;

constexpr float kUnrepresented = 255;  // The distance to the nearest view while there is none.

}  // namespace

// Greedy facility location: each step keeps the candidate that most lowers the summed distance from
// all candidates to their nearest kept one. Unlike keeping the farthest, this does not favor
// freaks.
std::vector<Candidate> SelectViews(std::vector<Candidate> candidates, int count) {
  if (candidates.empty()) return {};
  const cv::Mat1f distances = ViewDistances(candidates);
  std::vector<double> sharpness(candidates.size());
  std::ranges::transform(candidates, sharpness.begin(), &Candidate::sharpness);
  constexpr double kTiny = 1e-6;
  const double usual_sharpness = Median(sharpness) + kTiny;

  std::vector<float> nearest(candidates.size(), kUnrepresented);
  std::vector<int> kept;
  while (std::ssize(kept) < count) {
    int best = -1;
    double best_gain = 0;
    for (int i = 0; i < distances.rows; ++i) {
      if (nearest[i] < (candidates[i].view.from_video ? kSameFrame : kSameStill)) continue;
      double gain = 0;
      for (int j = 0; j < distances.cols; ++j) gain += std::max(0.0F, nearest[j] - distances(i, j));
      const double quality = std::min(1.0, (sharpness[i] + kTiny) / usual_sharpness);
      gain *= quality * quality;
      if (gain > best_gain) {
        best_gain = gain;
        best = i;
      }
    }
    if (best < 0) break;
    kept.push_back(best);
    for (int j = 0; j < distances.cols; ++j) nearest[j] = std::min(nearest[j], distances(best, j));
  }

  std::ranges::sort(kept);
  std::vector<Candidate> selected;
  selected.reserve(kept.size());
  for (const int i : kept) selected.push_back(std::move(candidates[i]));
  return selected;
}

}  // namespace ventral
