#include "core/recognition/verify/refutation.h"

#include <algorithm>

namespace ventral {
namespace {

// The log odds of a counter-example against its object, for each unit of its lead. They were chosen
// so that about one true match in two hundred is lost among look-alike cartons and cans.
constexpr float kFitWeight = 15;
constexpr float kHueWeight = 40;
constexpr float kLeanWeight = 8;
constexpr float kWithoutHue = -3;  // In place of that term: the rest alone errs more.

ItMean MeanUnder(const Match& match) {
  const RectifiedPatch& patch = *match.it_patch;
  const CellGrid& grid = patch.grid();
  const Pose to_cells = patch.ToGrid() * match.pose * Pose::Similar(1.0F / kCoarseCells, 0);
  const Pattern& pattern = match.view().features.it;
  ItMean mean;
  for (const StoredCell& stored : pattern) {
    const int cell = patch.NumberAt(to_cells(stored.center()));
    AddToMean(grid.cells[cell], grid.tails[cell], pattern.size(), mean);
  }
  return mean;
}

}  // namespace

float Refutation(const Match& match, const KnownObject& object) {
  if (object.counter_examples.empty()) return 0;
  const RectifiedPatch& patch = *match.fine_patch;
  const auto align = [&](const ViewFeatures& view) { return Align(Comparison(view, patch), {}); };
  float gray_fit = -1;
  for (const KnownView* view : match.views) {
    if (!object.gray_views.empty())
      gray_fit = std::max(gray_fit, align(object.gray_views[view - object.views.data()]).fit);
  }
  const ItMean seen = MeanUnder(match);
  float refuted = 0;
  for (const CounterExample& other : object.counter_examples) {
    const Alignment alignment = align(other.features);
    float lead =
        kFitWeight * (alignment.fit - (other.colorless ? gray_fit : match.evidence.fine.fit));
    const bool colorless = match.evidence.colorless > 0;
    if (other.colorless == colorless) lead += kLeanWeight * other.Lean(seen);
    if (!other.colorless && !colorless) {
      lead +=
          kHueWeight * (match.evidence.color.hue_residual -
                        MeasureColors(patch, other.features.fine, alignment.shift).hue_residual);
    } else {
      lead += kWithoutHue;
    }
    // The object is no likelier than it is against this one alone.
    refuted = std::max(refuted, match.log_odds + lead);
  }
  return refuted;
}

}  // namespace ventral
