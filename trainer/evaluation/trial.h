#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

#include "core/recognition/query.h"

namespace ventral {

struct TrueObject {
  std::string label;
  cv::Rect box;        // Empty where the whole image is classified.
  bool crowd = false;  // Need not be found, and finding it counts for nothing.
};

// One image, what is in it, and what Ventral made of it.
struct Trial {
  std::filesystem::path file;
  std::string kind;               // Any name for a group of images, such as "empty".
  std::vector<TrueObject> truth;  // Exactly one object where the image is classified.
  Answer answer;                  // At threshold 0, so that every threshold can be scored.
};

}  // namespace ventral
