#pragma once

#include <array>

#include "core/model/weights.h"
#include "core/recognition/verify/alignment.h"

namespace ventral {

// What the calibration weighs. A "match" is a cell's similarity less its chance.
enum Measurement {
  kExactMatch,          // Mean, with each cell held to its place.
  kNearMatch,           // Mean, with each cell free to move a little.
  kLowMatch,            // Quantiles of the near matches.
  kMedianMatch,         //
  kHighMatch,           //
  kInnerMatch,          // Mean away from the outline.
  kOutlineMatch,        // Mean along it.
  kWorstHalfMatch,      // Of the left, right, top and bottom halves.
  kBestHalfMatch,       //
  kPlacement,           // How much worse the cells match two cells from their places.
  kCoarseMatch,         // The fit at the coarse scale.
  kWholeChance,         // How well the view as a whole fits other things.
  kMeanChance,          // How common the view's cells are.
  kMeanHeadroom,         // What a perfect match would give.
  kLogCells,            //
  kOutOfFrame,          // Share of the cells.
  kDistortion,          // Of the pose.
  kTilt,                // 0 upright, 1 upside down.
  kEnlargement,         // Log of how far the frame was enlarged to reach the fine scale.
  kTint,                // The color of the light that would explain the frame's colors.
  kExposure,            // Its strength, either way.
  kHueResidual,         // What that light leaves unexplained.
  kBrightnessResidual,  //
  kShading,             // Correlation of the view's and the frame's brightness.
  kContrastChange,      // Log of the ratio of their spreads, either way.
  kRimContrast,         // Mean change of color across the view's outline.
  kWeakRim,             // A low quantile of it: clutter seldom has an edge all the way around.
  kLogObjects,          // In the gallery. Each is one more chance to resemble a stranger.
  kMeasurementCount,
};
static_assert(kMeasurementCount == kMatchMeasurements);

using Evidence = std::array<float, kMatchMeasurements>;

// kLogObjects for a gallery.
float LogObjects(size_t objects);

// Measures a view whose fine pattern has been aligned with a patch.
Evidence WeighEvidence(const ViewFeatures& view, const RectifiedPatch& patch, const Pose& shift,
                       float coarse_fit, size_t objects);

}  // namespace ventral
