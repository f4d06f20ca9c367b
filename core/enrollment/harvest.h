#pragma once

#include <filesystem>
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

// Throws Error, with advice, when the video shows no object.
Harvest HarvestVideo(const EnrollmentInput& video, const HarvestProgress& progress);

// Yields one candidate for each still, in order, except for blank ones.
Harvest HarvestStills(const std::vector<EnrollmentInput>& stills, const HarvestProgress& progress);

// The part of the input's box that lies in a frame of this size. Throws Error if there is none.
cv::Rect BoxInFrame(const EnrollmentInput& input, cv::Size frame);

}  // namespace ventral
