#pragma once

#include <opencv2/core/mat.hpp>

#include "core/cortex/area.h"
#include "core/cortex/readout.h"
#include "core/cortex/v1.h"

namespace ventral {

struct CortexWeights {
  HorizontalWeights v1;
  AreaWeights v2, v4;

  static void Fields(auto& self, auto& visit) { visit(self.v1, self.v2, self.v4); }
};

// The three areas in a row. Takes BGR pictures whose sides are multiples of kCellPixels.
struct Cortex {
  explicit Cortex(const CortexWeights& weights)
      : v1(weights.v1), v2(weights.v2, kV2Stride), v4(weights.v4, kV4Stride) {}

  [[nodiscard]] Activity Respond(const cv::Mat& bgr) const {
    Activity activity;
    activity.v1 = v1.Respond(bgr);
    activity.v2 = v2.Respond(activity.v1);
    activity.v4 = v4.Respond(activity.v2);
    return activity;
  }

  V1 v1;
  Area v2, v4;
};

}  // namespace ventral
