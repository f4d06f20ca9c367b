#pragma once

#include "core/base/geometry/cut_out.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

// Draws a view at each scale and tilt on several backdrops, and keeps the mean of its cells.
ViewFeatures DrawViewFeatures(const RealtimeModel& model, const CutOut& view);

// Only its silhouette and IT's cells, without their chance.
ViewFeatures DrawItFeatures(const RealtimeModel& model, const CutOut& view);

}  // namespace ventral
