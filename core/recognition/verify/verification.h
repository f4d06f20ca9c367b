#pragma once

#include <opencv2/core/types.hpp>
#include <span>
#include <vector>

#include "core/base/geometry/image_pyramid.h"
#include "core/recognition/presets/realtime_index.h"
#include "core/recognition/search/voting.h"
#include "core/recognition/verify/evidence.h"

namespace ventral {

// A stored view laid over the frame as well as it will go.
struct Match {
  int object = 0;
  const KnownView* view = nullptr;
  Pose pose;
  cv::Rect2f box;  // Within the frame.
  Evidence evidence{};
  Pose looked_at;  // What the last look started from.
  float coarse_fit = 0;
  float log_odds = 0;  // That it is right.
};

// Weighs another view by the very look that `match` had, so that one which is the same gets the
// same evidence. `turn` takes that view to the match's.
Match WeighInstead(const RealtimeIndex& index, const ImagePyramid& picture, const Match& match,
                   const RealtimeIndex::NumberedView& other, const Pose& turn);

// Looks again at each place at the coarse scale, and then at the fine scale at the best `count` and
// at any others that are clear.
std::vector<Match> Verify(const RealtimeIndex& index, const ImagePyramid& picture,
                          std::span<const Place> places, int count);

}  // namespace ventral
