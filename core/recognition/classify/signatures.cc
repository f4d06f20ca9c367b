#include "core/recognition/classify/signatures.h"

#include <algorithm>
#include <numeric>

namespace ventral {

std::array<float, kPaperMeasurements> NearestObjects::Measure() const {
  const float best = similarities[0].first;
  return {best, best - (similarities.size() > 1 ? similarities[1].first : best)};
}

NearestObjects CompareSignatures(std::span<const std::shared_ptr<const KnownObject>> objects,
                                 std::span<const float> signature) {
  NearestObjects nearest;
  for (int object = 0; object < std::ssize(objects); ++object) {
    float best = -1;
    for (const KnownView& view : objects[object]->views) {
      const std::vector<float>& stored = view.features.signature;
      if (stored.size() != signature.size()) continue;
      best = std::max(best,
                      std::transform_reduce(stored.begin(), stored.end(), signature.begin(), 0.0F));
    }
    nearest.similarities.emplace_back(best, object);
  }
  std::ranges::sort(nearest.similarities, std::greater());
  return nearest;
}

}  // namespace ventral
