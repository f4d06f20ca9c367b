#pragma once

// What the verifiers weigh. A "match" is a cell's similarity less its chance.

#include "core/model/weights.h"
#include "core/recognition/verify/alignment.h"

namespace ventral {

// How well one area's cells match.
struct CellEvidence {
  float fit = 0;
  float worst_half_match = 0;  // Of the left, right, top and bottom halves, within the frame.
  float best_half_match = 0;   //
};

// Whether they match only there, and not as a plain surface or a stripe matches anywhere.
struct DetailEvidence {
  float placement = 0;    // How much worse the cells match two cells from their places.
  float specificity = 0;  // Mean log of how few of the patch's cells match as well.
};

struct ColorEvidence {
  float tint = 0;          // The color of the light that would explain the frame's colors.
  float hue_residual = 0;  // What that light leaves unexplained.
};

// Each look adds to it. What has not been measured is 0.
struct Evidence {
  float log_objects = 0;   // In the gallery. Each is one more chance to resemble a stranger.
  float log_views = 0;     // Of the object. With many, the right one should match well.
  float likeness = 0;      // Of the view to the next best. Where that is high, so is a true match.
  float colorless = 0;     // 1 for a gray frame, such as a night camera's.
  float out_of_frame = 0;  // Share of the box.
  float distortion = 0;    // Of the pose.
  float tilt = 0;          // 0 upright, 1 upside down.
  float enlargement = 0;   // Log of how far the frame was enlarged to reach the fine scale.
  CellEvidence it;
  CellEvidence fine;
  DetailEvidence detail;
  ColorEvidence color;
  float view_chance = 0;   // How well IT's cells of the view fit other things.
  float patch_chance = 0;  // And those of the frame under it. An everyday sight matches anything.
};
static_assert(sizeof(Evidence) == kMatchMeasurements * sizeof(float));

// The coarse look only chooses what is looked at next. Votes fall when a twin shares them, and so
// must stay out of the score.
struct PlaceEvidence {
  Evidence match;
  float log_votes = 0;
  float log_cells = 0;
  float fit = 0;
  float chance = 0;  // How well the pattern as a whole fits other things.
  DetailEvidence detail;
  float commonness = 0;  // Of the frame's cells under it.
};
static_assert(sizeof(PlaceEvidence) == kPlaceMeasurements * sizeof(float));

// Objects. More compete for the same few places, and bring hardly more false alarms.
inline constexpr size_t kCrowdedGallery = 45;

// Evidence::log_objects and log_views.
float LogObjects(size_t objects);
float LogViews(size_t views);

// The mean similarity of two views' IT cells, where both have one.
float Likeness(const ViewFeatures& a, const ViewFeatures& b);

// These measure a view whose pattern has been aligned with a patch.
CellEvidence MeasureCells(const RectifiedPatch& patch, const Comparison& comparison,
                          const Alignment& alignment);
DetailEvidence MeasureDetail(const RectifiedPatch& patch, const Comparison& comparison,
                             const Pose& shift);
float MeasureCommonness(const RectifiedPatch& patch, std::span<const StoredCell> pattern,
                        const Pose& shift, const Vocabulary& vocabulary);
float MeasureChance(const RectifiedPatch& it_patch, const Pattern& it, const Negatives& negatives);
ColorEvidence MeasureColors(const RectifiedPatch& fine_patch, const Pattern& fine,
                            const Pose& shift);

}  // namespace ventral
