#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/base/geometry/cut_out.h"

namespace ventral {

// A generated object: one to three shaded, painted bodies. Each seed gives another one.
class Solid {
 public:
  // Variants of one seed are look-alikes: about the same main body and color, with other details.
  explicit Solid(uint64_t seed, uint64_t variant = 0);

  // Wraps a picture, about twice as wide as high, around the main body.
  void Paint(const cv::Mat& bgr) { bodies_[0].paint = bgr; }

  // The object turned about its upright axis, where `size` pixels span its largest extent. The
  // camera can be raised from the object's usual elevation, and the light swung to the side.
  [[nodiscard]] CutOut Render(float turn_degrees, int size, float raise_degrees = 0,
                              float swing_degrees = 0) const;

  struct Vertex {
    cv::Vec3f position;  // x to the right, y down, z away.
    cv::Vec3f normal;
    cv::Vec2f paint;  // From 0 to 1.
  };

  // Rings of vertices from top to bottom.
  struct Body {
    std::vector<Vertex> mesh;
    cv::Mat paint;
  };

 private:
  std::vector<Body> bodies_;
  float extent_ = 0;
  float elevation_degrees_;
  float gloss_;
  cv::Vec3f toward_light_;
};

}  // namespace ventral
