#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string>

#include "ventral/v1/geometry.pb.h"

using cairo_t = struct _cairo;  // NOLINT(bugprone-reserved-identifier): as its header has it.
using PangoLayout = struct _PangoLayout;  // NOLINT(bugprone-reserved-identifier)

namespace ventral {

inline constexpr uint32_t kDark = 0x10141a;
inline constexpr uint32_t kLight = 0xe8edf2;

// The same for a label in every frame, and on the web page. All are light enough for dark text.
uint32_t ColorOf(const std::string& label);

cv::Mat BlankPicture(cv::Size size);

// Draws on a copy of a picture, and writes that back when it goes. Marks scale with the picture.
class Canvas {
 public:
  explicit Canvas(cv::Mat& bgr);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  void Outline(const google::protobuf::RepeatedPtrField<v1::Vertex>& corners, uint32_t color,
               bool dashed);

  // `anchor` says which point of the tag goes at `place`, from (0, 0) to (1, 1). The tag is moved
  // as little as keeps it in the picture.
  void Tag(const std::string& text, cv::Point2d place, cv::Point2d anchor, uint32_t fill,
           uint32_t ink);

 private:
  void Use(uint32_t color);
  void Trace(const cv::Rect2d& box, uint32_t color);

  cv::Mat& bgr_;
  cv::Mat bgra_;
  double unit_;
  cairo_t* cairo_;
  PangoLayout* layout_;
};

}  // namespace ventral
