#include "core/recognition/views/counter_examples.h"

#include <opencv2/core.hpp>
#include <utility>

namespace ventral {
namespace {

ItMean MeanOf(const ViewFeatures& view) {
  ItMean mean;
  for (size_t i = 0; i < view.it.size(); ++i)
    AddToMean(view.it[i].cell, view.it_tails[i], view.it.size(), mean);
  return mean;
}

}  // namespace

void AddToMean(const Cell& cell, const Cell& tail, size_t count, ItMean& mean) {
  const float share = 1.0F / (count * kCellLength);
  for (int i = 0; i < kCellNumbers; ++i) {
    mean[i] += cell[i] * share;
    mean[kCellNumbers + i] += tail[i] * share;
  }
}

CounterExample::CounterExample(int64_t id, ViewFeatures features, bool colorless,
                               const std::vector<const ViewFeatures*>& views)
    : id(id), features(std::move(features)), colorless(colorless) {
  constexpr int kSize = ItMean::channels;
  constexpr float kTiny = 1e-6F;  // For a lone view, and for a counter-example that is one of them.
  for (const ViewFeatures* view : views) origin += MeanOf(*view) / static_cast<float>(views.size());
  cv::Matx<float, kSize, kSize> spread;
  for (const ViewFeatures* view : views) {
    const ItMean off = MeanOf(*view) - origin;
    spread += off * off.t();
  }
  // A few views show only a few of the ways, so the mean variance is added to all.
  const auto floor = static_cast<float>(cv::trace(spread) / kSize + kTiny);
  const ItMean difference = MeanOf(this->features) - origin;
  cv::solve(spread + decltype(spread)::eye() * floor, difference, direction, cv::DECOMP_CHOLESKY);
  direction /= direction.dot(difference) + kTiny;
}

}  // namespace ventral
