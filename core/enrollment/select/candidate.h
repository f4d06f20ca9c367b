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
  bool from_video = false;
};

// Cuts `box` out of `picture`. `mask` covers the whole picture, at any resolution.
Candidate CutCandidate(const cv::Mat& picture, const cv::Mat& mask, cv::Rect box);

// Cuts out as much as the mask covers, which must be something.
Candidate CutCandidate(const cv::Mat& picture, const cv::Mat& mask);

// The root mean square difference in levels between the thumbnails of each two candidates.
cv::Mat1f ViewDistances(const std::vector<Candidate>& candidates);

}  // namespace ventral
