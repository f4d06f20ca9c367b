#include "core/media/color.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <zimg++.hpp>

namespace ventral {
namespace {

constexpr double kReferenceWhiteNits = 203;  // White paper in HLG and PQ, by ITU-R BT.2408.
constexpr float kKnee = 0.75F;      // Of that white. Leaves the top 29 of 255 levels to highlights.
constexpr int kZimgAlignment = 64;  // Bytes. A cv::Mat's data starts at such a boundary.

bool IsHdr(int transfer) {
  return transfer == ZIMG_TRANSFER_ST2084 || transfer == ZIMG_TRANSFER_ARIB_B67;
}

bool IsWide(int primaries) {
  return primaries == ZIMG_PRIMARIES_BT2020 || primaries == ZIMG_PRIMARIES_ST431_2 ||
         primaries == ZIMG_PRIMARIES_ST432_1;
}

// One row of a picture as zimg takes it, with a plane for each channel. Rows stay in the cache.
struct PlanarRow {
  PlanarRow(int width, int depth, int primaries, int transfer) {
    format.width = width;
    format.height = 1;
    format.pixel_type = depth == CV_8U ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
    if (depth == CV_32F) format.pixel_type = ZIMG_PIXEL_FLOAT;
    format.pixel_range = ZIMG_RANGE_FULL;
    format.color_family = ZIMG_COLOR_RGB;
    format.matrix_coefficients = ZIMG_MATRIX_RGB;
    format.color_primaries = static_cast<zimg_color_primaries_e>(primaries);
    format.transfer_characteristics = static_cast<zimg_transfer_characteristics_e>(transfer);
    const cv::Mat padded =
        cv::Mat::zeros(3, static_cast<int>(cv::alignSize(width, kZimgAlignment)), depth);
    for (int plane = 0; plane < 3; ++plane) {
      bgr[2 - plane] = padded.row(plane).colRange(0, width);
      buffer.data(plane) = bgr[2 - plane].data;
      buffer.stride(plane) = static_cast<ptrdiff_t>(padded.step[0]);
      buffer.mask(plane) = ZIMG_BUFFER_MAX;
    }
  }

  zimgxx::zimage_format format;
  zimgxx::zimage_buffer buffer;
  std::array<cv::Mat, 3> bgr;
};

class RowConversion {
 public:
  RowConversion(const PlanarRow& from, const PlanarRow& to)
      : from_(from),
        to_(to),
        graph_(Build(from, to)),
        scratch_(1, static_cast<int>(graph_.get_tmp_size()) + kZimgAlignment) {}

  void Run() { graph_.process(from_.buffer.as_const(), to_.buffer, scratch_.data); }

 private:
  static zimgxx::FilterGraph Build(const PlanarRow& from, const PlanarRow& to) {
    zimgxx::zfilter_graph_builder_params params;
    params.nominal_peak_luminance = kReferenceWhiteNits;
    // Besides being fast, this applies HLG's system gamma to each channel, as an ordinary camera
    // does. An HDR display applies it to luminance, which gives paler colors.
    params.allow_approximate_gamma = 1;
    return zimgxx::FilterGraph(zimgxx::FilterGraph::build(from.format, to.format, &params));
  }

  const PlanarRow& from_;
  const PlanarRow& to_;
  zimgxx::FilterGraph graph_;
  cv::Mat1b scratch_;
};

// Above the knee k, the brightest channel x becomes k + (1 - k) t / (1 + t), where
// t = (x - k) / (1 - k). The others keep their ratio to it, and so the color keeps its hue.
void RollOff(std::array<cv::Mat, 3>& light) {
  auto* b = light[0].ptr<float>();
  auto* g = light[1].ptr<float>();
  auto* r = light[2].ptr<float>();
  for (int x = 0; x < light[0].cols; ++x) {
    const float brightest = std::max(b[x], std::max(g[x], r[x]));
    if (brightest <= kKnee) continue;
    const float excess = (brightest - kKnee) / (1 - kKnee);
    const float gain = (kKnee + (1 - kKnee) * excess / (1 + excess)) / brightest;
    b[x] *= gain;
    g[x] *= gain;
    r[x] *= gain;
  }
}

}  // namespace

bool NeedsConversion(int primaries, int transfer) { return IsWide(primaries) || IsHdr(transfer); }

cv::Mat ToSrgb(const cv::Mat& bgr, int primaries, int transfer) {
  CV_Assert(bgr.type() == CV_8UC3 || bgr.type() == CV_16UC3);
  cv::Mat result(bgr.size(), CV_8UC3);
  if (!NeedsConversion(primaries, transfer) || bgr.empty()) {
    bgr.convertTo(result, CV_8U, bgr.depth() == CV_16U ? 255.0 / 65535 : 1);
    return result;
  }
  // HDR is BT.2020 unless it says otherwise.
  if (!IsWide(primaries) && primaries != ZIMG_PRIMARIES_BT709) primaries = ZIMG_PRIMARIES_BT2020;
  // Ordinary video passes for sRGB with its own curve, so HDR gets that curve too.
  const int curve = transfer == ZIMG_TRANSFER_IEC_61966_2_1 ? transfer : ZIMG_TRANSFER_BT709;
  PlanarRow source(bgr.cols, bgr.depth(), primaries, IsHdr(transfer) ? transfer : curve);
  PlanarRow light(bgr.cols, CV_32F, ZIMG_PRIMARIES_BT709, ZIMG_TRANSFER_LINEAR);
  const PlanarRow target(bgr.cols, CV_8U, ZIMG_PRIMARIES_BT709, curve);
  RowConversion to_light(source, light);
  RowConversion to_levels(light, target);
  for (int y = 0; y < bgr.rows; ++y) {
    cv::split(bgr.row(y), source.bgr.data());
    to_light.Run();
    if (IsHdr(transfer)) RollOff(light.bgr);
    to_levels.Run();
    cv::merge(target.bgr.data(), target.bgr.size(), result.row(y));
  }
  return result;
}

}  // namespace ventral
