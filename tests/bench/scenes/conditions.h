#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace ventral {

// How objects appear in a scene. The defaults are the easy case that each condition departs from.
struct Condition {
  std::string name;
  float size = 0.4F;       // The object's longest side, as a share of the frame's height.
  float tilt_degrees = 0;  // To either side, at random.
  float hidden = 0;        // The share of the object's pixels that is covered, from one side.
  cv::Scalar gain = cv::Scalar::all(1);  // On the whole frame's blue, green and red levels.
  int copies = 1;                        // At most 6.
};

std::vector<Condition> ListConditions();

}  // namespace ventral
