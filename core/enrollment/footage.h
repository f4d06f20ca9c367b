#pragma once

#include <functional>
#include <vector>

#include "core/enrollment/shot.h"

namespace ventral {

struct Footage {
  std::vector<Shot> shots;  // In order, and of one size.
  double step = 1;          // Frames from one shot to the next, but for those with hints.
  int frames_read = 0;
};

// Takes sharp frames at even steps, `count` at most, and those with hints. `inputs` is one video,
// or stills that are the frames of one. Takes the same memory for any length.
Footage SampleVideo(const std::vector<EnrollmentInput>& inputs, size_t count,
                    const std::function<void(double)>& progress);

}  // namespace ventral
