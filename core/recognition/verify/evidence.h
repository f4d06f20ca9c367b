#pragma once

#include "core/model/weights.h"
#include "core/recognition/verify/alignment.h"

namespace ventral {

// What the verifier weighs. A "match" is a cell's similarity less its chance.
struct Evidence {
  float exact_match = 0;          // Mean, with each cell held to its place.
  float near_match = 0;           // Mean, with each cell free to move a little.
  float low_match = 0;            // Quantiles of the near matches.
  float median_match = 0;         //
  float high_match = 0;           //
  float inner_match = 0;          // Mean away from the outline.
  float outline_match = 0;        // Mean along it.
  float worst_half_match = 0;     // Of the left, right, top and bottom halves.
  float best_half_match = 0;      //
  float placement = 0;            // How much worse the cells match two cells from their places.
  float coarse_match = 0;         // The fit at the coarse scale.
  float whole_chance = 0;         // How well the view as a whole fits other things.
  float mean_chance = 0;          // How common the view's cells are.
  float mean_headroom = 0;        // What a perfect match would give.
  float log_cells = 0;            //
  float out_of_frame = 0;         // Share of the cells.
  float distortion = 0;           // Of the pose.
  float tilt = 0;                 // 0 upright, 1 upside down.
  float enlargement = 0;          // Log of how far the frame was enlarged to reach the fine scale.
  float tint = 0;                 // The color of the light that would explain the frame's colors.
  float exposure = 0;             // Its strength, either way.
  float hue_residual = 0;         // What that light leaves unexplained.
  float brightness_residual = 0;  //
  float shading = 0;              // Correlation of the view's and the frame's brightness.
  float contrast_change = 0;      // Log of the ratio of their spreads, either way.
  float rim_contrast = 0;         // Mean change of color across the view's outline.
  float weak_rim = 0;     // A low quantile of it: clutter seldom has an edge all the way around.
  float log_objects = 0;  // In the gallery. Each is one more chance to resemble a stranger.
};
static_assert(sizeof(Evidence) == kMatchMeasurements * sizeof(float));

// Evidence::log_objects for a gallery.
float LogObjects(size_t objects);

// Measures a view whose fine pattern has been aligned with a patch.
Evidence WeighEvidence(const ViewFeatures& view, const RectifiedPatch& patch, const Pose& shift,
                       float coarse_fit, size_t objects);

}  // namespace ventral
