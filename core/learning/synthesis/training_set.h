#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/cut_out.h"

namespace ventral {

// The views of one object, in the order of its turn.
using Turn = std::vector<CutOut>;

// The photographs that a model learns from, besides what it generates.
struct TrainingSet {
  std::vector<Turn> turns;
  std::vector<cv::Mat> backdrops;  // BGR.
};

// What a folder tree holds. Stills whose names differ only in a last number are a sequence.
struct TrainingFiles {
  std::vector<std::vector<std::filesystem::path>> sequences;  // Of stills, or a single video.
  std::vector<std::filesystem::path> backdrops;
};

// Sorts files by their names. Videos are sequences. So are stills named as in COIL-100,
// such as mug__15.jpg, and stills in a subfolder; of a folder's sequences only the longest count.
// Any other still is a backdrop.
TrainingFiles FindTrainingFiles(const std::vector<std::filesystem::path>& inputs);

// Reads a photograph at the size of a camera frame, or its own if that is smaller.
cv::Mat ReadBackdrop(const std::filesystem::path& file);

}  // namespace ventral
