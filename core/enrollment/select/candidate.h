#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/enrollment/enrollment.h"

namespace ventral {

// A view that may be kept, with what is needed to compare it with others.
struct Candidate {
  ChosenView view;
  cv::Mat thumbnail;     // The masked object in a small square, whatever its size and place.
  double sharpness = 0;  // Comparable only between views of one object.
};

// `mask` spans `bgr`, at any size.
Candidate MakeCandidate(const cv::Mat& bgr, const cv::Mat& mask);

// The root mean square difference in levels between the thumbnails of each two candidates.
cv::Mat1f ViewDistances(const std::vector<Candidate>& candidates);

}  // namespace ventral
