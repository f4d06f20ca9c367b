#include "core/media/color.h"

#include <array>
#include <limits>
#include <map>
#include <mutex>
#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>
#include <utility>
#include <vector>
#include <zimg++.hpp>

namespace ventral {
namespace {

constexpr double kReferenceWhiteNits = 203;  // White paper in HLG and PQ, by ITU-R BT.2408.
constexpr float kKnee = 0.75F;  // Of that white. Leaves the top 29 of 255 levels to highlights.

// zimg's exact curves take several calls of pow() a pixel, so it fills tables once.
constexpr int kCubeSide = 65;          // Interpolating in light is then good to two levels.
constexpr int kLightSteps = 1 << 16;   // The first step above black is 2.5 levels.
constexpr size_t kZimgAlignment = 64;  // Bytes. A cv::Mat's data starts at such a boundary.

using ColorSpace = std::pair<zimg_color_primaries_e, zimg_transfer_characteristics_e>;
constexpr ColorSpace kLinearSrgb = {ZIMG_PRIMARIES_BT709, ZIMG_TRANSFER_LINEAR};

bool IsHdr(int transfer) {
  return transfer == ZIMG_TRANSFER_ST2084 || transfer == ZIMG_TRANSFER_ARIB_B67;
}

bool IsWide(int primaries) {
  return primaries == ZIMG_PRIMARIES_BT2020 || primaries == ZIMG_PRIMARIES_ST431_2 ||
         primaries == ZIMG_PRIMARIES_ST432_1;
}

// The nearest of the few spaces that have tables. HDR is BT.2020 unless it says otherwise.
ColorSpace SpaceOf(int primaries, int transfer) {
  if (!IsWide(primaries) && primaries != ZIMG_PRIMARIES_BT709) primaries = ZIMG_PRIMARIES_BT2020;
  if (!IsHdr(transfer) && transfer != ZIMG_TRANSFER_IEC_61966_2_1) transfer = ZIMG_TRANSFER_BT709;
  return {static_cast<zimg_color_primaries_e>(primaries),
          static_cast<zimg_transfer_characteristics_e>(transfer)};
}

// Converts a list of BGR colors, in which white is 1.
std::vector<cv::Vec3f> ConvertColors(const std::vector<cv::Vec3f>& colors, ColorSpace from,
                                     ColorSpace to) {
  const int count = static_cast<int>(colors.size());
  const auto format = [count](ColorSpace space) {
    zimgxx::zimage_format result;
    result.width = count;
    result.height = 1;
    result.pixel_type = ZIMG_PIXEL_FLOAT;
    result.color_family = ZIMG_COLOR_RGB;
    result.matrix_coefficients = ZIMG_MATRIX_RGB;
    result.color_primaries = space.first;
    result.transfer_characteristics = space.second;
    return result;
  };
  zimgxx::zfilter_graph_builder_params params;
  params.nominal_peak_luminance = kReferenceWhiteNits;
  const zimgxx::FilterGraph graph(zimgxx::FilterGraph::build(format(from), format(to), &params));

  const int padded = static_cast<int>(cv::alignSize(count, kZimgAlignment));
  cv::Mat1f source = cv::Mat1f::zeros(3, padded);
  cv::Mat1f target(3, padded);
  cv::transpose(cv::Mat(colors).reshape(1), source.colRange(0, count));
  zimgxx::zimage_buffer input;
  zimgxx::zimage_buffer output;
  for (int plane = 0; plane < 3; ++plane) {
    input.data(plane) = source[2 - plane];
    output.data(plane) = target[2 - plane];
    input.stride(plane) = output.stride(plane) = static_cast<ptrdiff_t>(source.step[0]);
    input.mask(plane) = output.mask(plane) = ZIMG_BUFFER_MAX;
  }
  cv::Mat1b scratch(1, static_cast<int>(graph.get_tmp_size()));
  graph.process(input.as_const(), output, scratch.data);
  return cv::Mat(target.colRange(0, count).t()).reshape(3);
}

// Above the knee k, the brightest channel x becomes k + (1 - k) t / (1 + t), where
// t = (x - k) / (1 - k). The others keep their ratio to it, and so the color keeps its hue.
cv::v_float32x4 RollOff(const cv::v_float32x4& light) {
  const float brightest = cv::v_reduce_max(light);
  if (brightest <= kKnee) return light;
  const float excess = (brightest - kKnee) / (1 - kKnee);
  return light * cv::v_setall_f32((kKnee + (1 - kKnee) * excess / (1 + excess)) / brightest);
}

class ColorTables {
 public:
  explicit ColorTables(ColorSpace space) : hdr_(IsHdr(space.second)) {
    std::vector<cv::Vec3f> nodes;
    for (int b = 0; b < kCubeSide; ++b) {
      for (int g = 0; g < kCubeSide; ++g) {
        for (int r = 0; r < kCubeSide; ++r) nodes.push_back(cv::Vec3f(b, g, r) / (kCubeSide - 1));
      }
    }
    for (const cv::Vec3f& light : ConvertColors(nodes, space, kLinearSrgb)) {
      cube_.emplace_back(light[0], light[1], light[2], 0);
    }

    // Ordinary video passes for sRGB with its own curve, so HDR gets that curve too.
    const ColorSpace result = {ZIMG_PRIMARIES_BT709, hdr_ ? ZIMG_TRANSFER_BT709 : space.second};
    std::vector<cv::Vec3f> grays(kLightSteps);
    for (int i = 0; i < kLightSteps; ++i) grays[i] = cv::Vec3f::all(i) / (kLightSteps - 1);
    for (const cv::Vec3f& gray : ConvertColors(grays, kLinearSrgb, result)) {
      levels_.push_back(cv::saturate_cast<uint8_t>(gray[0] * 255));
    }
  }

  template <typename Sample>
  cv::Mat Apply(const cv::Mat& bgr) const {
    // A little short, so that the largest sample still lies in the last cell.
    constexpr float kToCube = (kCubeSide - 1.001F) / std::numeric_limits<Sample>::max();
    cv::Mat3b result(bgr.size());
    for (int y = 0; y < bgr.rows; ++y) {
      const auto* in = bgr.ptr<cv::Vec<Sample, 3>>(y);
      cv::Vec3b* out = result[y];
      for (int x = 0; x < bgr.cols; ++x) {
        out[x] = LookUp(in[x][0] * kToCube, in[x][1] * kToCube, in[x][2] * kToCube);
      }
    }
    return result;
  }

 private:
  // Trilinear interpolation, of all three channels at once.
  [[nodiscard]] cv::Vec3b LookUp(float b, float g, float r) const {
    const auto mix = [](const cv::v_float32x4& low, const cv::v_float32x4& high, float place) {
      const float share = place - static_cast<float>(static_cast<int>(place));
      return cv::v_fma(high, cv::v_setall_f32(share),
                       cv::v_fma(low, cv::v_setall_f32(-share), low));
    };
    const auto line = [&](const cv::Vec4f* at) {
      return mix(cv::v_load(at[0].val), cv::v_load(at[1].val), r);
    };
    const auto face = [&](const cv::Vec4f* at) { return mix(line(at), line(at + kCubeSide), g); };
    const cv::Vec4f* cell =
        &cube_[(static_cast<int>(b) * kCubeSide + static_cast<int>(g)) * kCubeSide +
               static_cast<int>(r)];
    cv::v_float32x4 light = mix(face(cell), face(cell + kCubeSide * kCubeSide), b);
    if (hdr_) light = RollOff(light);
    const cv::v_int32x4 step = cv::v_round(light * cv::v_setall_f32(kLightSteps - 1));
    std::array<uint16_t, 8> steps{};
    cv::v_store(steps.data(), cv::v_pack_u(step, step));  // Saturates, which clips the gamut.
    return {levels_[steps[0]], levels_[steps[1]], levels_[steps[2]]};
  }

  bool hdr_;
  std::vector<cv::Vec4f> cube_;  // From a color to its light in sRGB's primaries.
  std::vector<uint8_t> levels_;  // From a step of light to its level.
};

const ColorTables& TablesFor(ColorSpace space) {
  static std::mutex mutex;
  static std::map<ColorSpace, ColorTables> tables;  // 4 MB for each space met, of 14.
  const std::scoped_lock lock(mutex);
  return tables.try_emplace(space, space).first->second;
}

}  // namespace

bool NeedsConversion(int primaries, int transfer) { return IsWide(primaries) || IsHdr(transfer); }

cv::Mat ToSrgb(const cv::Mat& bgr, int primaries, int transfer) {
  CV_Assert(bgr.type() == CV_8UC3 || bgr.type() == CV_16UC3);
  const bool deep = bgr.type() == CV_16UC3;
  if (!NeedsConversion(primaries, transfer)) {
    cv::Mat result;
    bgr.convertTo(result, CV_8U, deep ? 255.0 / 65535 : 1);
    return result;
  }
  const ColorTables& tables = TablesFor(SpaceOf(primaries, transfer));
  return deep ? tables.Apply<uint16_t>(bgr) : tables.Apply<uint8_t>(bgr);
}

}  // namespace ventral
