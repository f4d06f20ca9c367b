#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/sprite.h"
#include "core/learning/random.h"
#include "tests/bench/scenes/conditions.h"

namespace ventral {

struct Composition {
  cv::Mat bgr;                  // 640 x 480, as it comes out of a camera's JPEG.
  std::vector<cv::Rect> boxes;  // Of each copy, with its hidden part.
};

// Pastes views, picked at random, on one of the backdrops. With the same random numbers, every
// condition gets the same backdrop and the same first view.
Composition Compose(const std::vector<Sprite>& views, const std::vector<cv::Mat>& backdrops,
                    const Condition& condition, Random random);

}  // namespace ventral
