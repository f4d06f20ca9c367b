#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/enrollment/select/candidate.h"

namespace ventral {

// What one video or one batch of stills yields.
struct Harvest {
  std::vector<Candidate> candidates;
  int frames_read = 0;
  std::optional<float> turn_seen_degrees;
  std::vector<std::string> advice;
};

// Takes the share of the work that is done, from 0 to 1.
using HarvestProgress = std::function<void(double)>;

// These throw Error, with advice, when no object is found. `inputs` is as for SampleVideo.
Harvest HarvestVideo(const std::vector<EnrollmentInput>& inputs, const EnrollmentOptions& options,
                     const HarvestProgress& progress);
Harvest HarvestStills(const std::vector<EnrollmentInput>& stills, const EnrollmentOptions& options,
                      const HarvestProgress& progress);

}  // namespace ventral
