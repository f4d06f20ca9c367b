#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/learning/progress.h"
#include "core/learning/synthesis/training_set.h"

namespace ventral {

inline constexpr int kClipFrames = 8;
inline constexpr int kClipPixels = 64;

// A close-up of a thing that slowly turns, drifts and comes nearer.
using Clip = std::vector<cv::Mat>;

std::vector<Clip> FilmClips(const TrainingSet& training_set, int count, uint64_t seed,
                            const Progress& progress);

}  // namespace ventral
