#include "client/cli/output/canvas.h"

#include <pango/pangocairo.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/base/text.h"

namespace ventral {
namespace {

constexpr double kPixelsPerUnit = 640;  // Of the frame's longer side, so marks scale with it.
constexpr double kStroke = 2.5;         // In those units, as are the next three.
constexpr double kRadius = 5;
constexpr double kTextSize = 14;
constexpr double kPadding = 4;

}  // namespace

uint32_t ColorOf(const std::string& label) {
  constexpr std::array<uint32_t, 6> kPalette = {0x5ee6a8, 0x6cc8ff, 0xffc05c,
                                                0xf5a3ff, 0xf2ee6b, 0xff9d8f};
  return kPalette[std::accumulate(label.begin(), label.end(), size_t{0},
                                  [](size_t sum, uint8_t c) { return sum + c; }) %
                  kPalette.size()];
}

cv::Mat BlankPicture(cv::Size size) {
  return {size, CV_8UC3, cv::Scalar(kDark & 255U, kDark >> 8U & 255U, kDark >> 16U)};
}

Canvas::Canvas(cv::Mat& bgr)
    : bgr_(bgr), unit_(std::max(0.75, std::max(bgr.cols, bgr.rows) / kPixelsPerUnit)) {
  cv::cvtColor(bgr, bgra_, cv::COLOR_BGR2BGRA);
  cairo_surface_t* surface = cairo_image_surface_create_for_data(
      bgra_.data, CAIRO_FORMAT_RGB24, bgra_.cols, bgra_.rows, static_cast<int>(bgra_.step));
  cairo_ = cairo_create(surface);
  cairo_surface_destroy(surface);
  layout_ = pango_cairo_create_layout(cairo_);
  PangoFontDescription* font = pango_font_description_from_string("Sans Bold");
  pango_font_description_set_absolute_size(font, kTextSize * unit_ * PANGO_SCALE);
  pango_layout_set_font_description(layout_, font);
  pango_font_description_free(font);
  pango_layout_set_width(layout_,
                         static_cast<int>((bgr.cols - 4 * kPadding * unit_) * PANGO_SCALE));
}

Canvas::~Canvas() {
  g_object_unref(layout_);
  cairo_destroy(cairo_);
  cv::cvtColor(bgra_, bgr_, cv::COLOR_BGRA2BGR);
}

void Canvas::Outline(const google::protobuf::RepeatedPtrField<v1::Vertex>& corners, uint32_t color,
                     bool dashed) {
  const double dash = 3 * kStroke * unit_;
  cairo_set_dash(cairo_, &dash, dashed ? 1 : 0, 0);
  cairo_set_line_width(cairo_, kStroke * unit_);
  cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
  Use(color);
  cairo_new_path(cairo_);
  for (const v1::Vertex& corner : corners) cairo_line_to(cairo_, corner.x(), corner.y());
  cairo_close_path(cairo_);
  cairo_stroke(cairo_);
}

void Canvas::Tag(const std::string& text, cv::Point2d place, cv::Point2d anchor, uint32_t fill,
                 uint32_t ink) {
  pango_layout_set_text(layout_, Printable(text).c_str(), -1);
  PangoRectangle letters;
  pango_layout_get_pixel_extents(layout_, nullptr, &letters);
  const double padding = kPadding * unit_;
  const cv::Size2d size(letters.width + 4 * padding, letters.height + 1.5 * padding);
  const cv::Point2d corner(
      std::max(0.0, std::min(place.x - anchor.x * size.width, bgr_.cols - size.width)),
      std::max(0.0, place.y - anchor.y * size.height - padding * anchor.y));
  Trace({corner, size}, fill);
  cairo_fill(cairo_);
  Use(ink);
  cairo_move_to(cairo_, corner.x + 2 * padding - letters.x, corner.y + 0.75 * padding);
  pango_cairo_show_layout(cairo_, layout_);
}

void Canvas::Use(uint32_t color) {
  cairo_set_source_rgb(cairo_, (color >> 16U) / 255.0, (color >> 8U & 255U) / 255.0,
                       (color & 255U) / 255.0);
}

void Canvas::Trace(const cv::Rect2d& box, uint32_t color) {
  const double radius = std::min({kRadius * unit_, box.width / 2, box.height / 2});
  Use(color);
  cairo_new_path(cairo_);
  for (int corner = 0; corner < 4; ++corner) {  // Clockwise from the bottom right.
    cairo_arc(cairo_, corner % 3 == 0 ? box.br().x - radius : box.x + radius,
              corner < 2 ? box.br().y - radius : box.y + radius, radius,
              corner * std::numbers::pi / 2, (corner + 1) * std::numbers::pi / 2);
  }
  cairo_close_path(cairo_);
}

}  // namespace ventral
