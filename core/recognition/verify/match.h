#pragma once

#include <memory>
#include <opencv2/core/types.hpp>
#include <vector>

#include "core/recognition/search/voting.h"
#include "core/recognition/verify/evidence.h"
#include "core/recognition/views/known_object.h"

namespace ventral {

// What one look made of a place.
struct Judgment {
  cv::Rect2f box;
  std::vector<float> measurements;  // As that look's verifier took them.
};

// A stored view laid over the frame as well as it will go.
struct Match {
  Place place;  // That it started from.
  int object = 0;
  std::vector<const KnownView*> views;  // The best, and the next best.
  Pose pose;
  cv::Rect2f box;  // Within the frame.
  Evidence evidence;
  float log_odds = 0;  // That it is right.
  float refuted = 0;   // What its object's counter-examples have taken off those.
  float doubt = 0;     // And what the worse of two looks has. Its rivals lose that too.
  std::vector<Judgment> judgments;  // One for each look that it got, in the order of Scrutiny.
  std::shared_ptr<const RectifiedPatch> it_patch, fine_patch;  // Of its last such looks.

  [[nodiscard]] const KnownView& view() const { return *views[0]; }
};

}  // namespace ventral
