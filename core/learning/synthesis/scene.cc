#include "core/learning/synthesis/scene.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/recognition/views/backdrop.h"

namespace ventral {
namespace {

constexpr float kPlainShare = 0.12F;
constexpr float kGeneratedShare = 0.12F;
constexpr int kNoiseLength = 1 << 16;

const std::vector<float>& Noise() {
  static const std::vector<float> noise = [] {
    Random random(0);
    std::vector<float> values(kNoiseLength);
    for (float& value : values) value = random.Normal(1);
    return values;
  }();
  return noise;
}

// Smooth random values around `mean`.
cv::Mat_<float> SmoothField(cv::Size size, float mean, float deviation, Random& random) {
  cv::Mat_<float> field(4, 4);
  for (float& value : field) value = mean + random.Normal(deviation);
  cv::resize(field, field, size, 0, 0, cv::INTER_CUBIC);
  return field;
}

cv::Mat PickPhotos(const std::vector<cv::Mat>& photos, cv::Size size, Random& random) {
  constexpr float kMostEnlargement = 1.5F;
  constexpr int kSmallestTile = 256;  // A larger backdrop is joined from several small photos.
  constexpr int kDraws =
      5;  // The largest is taken, or many small photos would crowd out the rooms.
  const cv::Mat* photo = &random.Pick(photos);
  for (int i = 1; i < kDraws; ++i) {
    const cv::Mat& other = random.Pick(photos);
    if (other.total() > photo->total()) photo = &other;
  }
  const float widest = std::min(1.0F * photo->cols / size.width, 1.0F * photo->rows / size.height);
  if (widest * kMostEnlargement < 1 && std::max(size.width, size.height) > kSmallestTile) {
    cv::Mat joined;
    if (size.width >= size.height) {
      const cv::Mat left = PickPhotos(photos, {size.width / 2, size.height}, random);
      cv::hconcat(left, PickPhotos(photos, {size.width - left.cols, size.height}, random), joined);
    } else {
      const cv::Mat top = PickPhotos(photos, {size.width, size.height / 2}, random);
      cv::vconcat(top, PickPhotos(photos, {size.width, size.height - top.rows}, random), joined);
    }
    return joined;
  }
  const float zoom = random.Ratio(std::min(0.8F, widest * 0.8F), std::min(3.5F, widest));
  const cv::Size part(std::max(1, cvFloor(size.width * zoom)),
                      std::max(1, cvFloor(size.height * zoom)));
  const cv::Point corner{random.Below(photo->cols - part.width + 1),
                         random.Below(photo->rows - part.height + 1)};
  cv::Mat backdrop = ImagePyramid((*photo)(cv::Rect(corner, part))).Resize(size);
  if (random.Chance(0.5F)) cv::flip(backdrop, backdrop, 1);
  return backdrop;
}

// Mixes each pixel with a color, by a share that changes smoothly.
void Veil(cv::Mat& bgr, const cv::Vec3f& color, const cv::Mat_<float>& shares) {
  for (int y = 0; y < bgr.rows; ++y) {
    auto* pixel = bgr.ptr<cv::Vec3b>(y);
    for (int x = 0; x < bgr.cols; ++x) {
      const float share = std::clamp(shares(y, x), 0.0F, 0.8F);
      pixel[x] = cv::Vec3f(pixel[x]) * (1 - share) + color * share;
    }
  }
}

}  // namespace

cv::Mat PickBackdrop(const TrainingSet& training_set, cv::Size size, Random& random) {
  if (random.Chance(kPlainShare)) {
    const float level = random.Between(5, 240);
    return {
        size, CV_8UC3,
        cv::Scalar{level * random.Between(0.8F, 1.1F), level, level * random.Between(0.9F, 1.15F)}};
  }
  if (training_set.backdrops.empty() || random.Chance(kGeneratedShare)) {
    return GenerateBackdrop(size, random.Seed());
  }
  return PickPhotos(training_set.backdrops, size, random);
}

void Relight(cv::Mat& bgr, float strength, Random& random) {
  if (random.Chance(0.5F * strength)) {
    cv::GaussianBlur(bgr, bgr, {5, 5}, random.Between(0.3F, 1.1F));
  }
  const float exposure = std::exp(strength * (random.Normal(0.25F) - 0.1F));
  const float gamma = std::exp(strength * random.Normal(0.1F));
  const float warmth = strength * random.Normal(0.1F);
  const float green = strength * random.Normal(0.08F);
  const std::array<float, 3> tint{-warmth, green, warmth};
  std::array<std::array<float, 256>, 3> curves{};
  for (int level = 0; level < 256; ++level) {
    curves[1][level] = 128 * exposure * std::pow(level / 128.0F, gamma);
  }
  for (const int c : {0, 2, 1}) {
    for (int level = 0; level < 256; ++level)
      curves[c][level] = curves[1][level] * std::exp(tint[c]);
  }
  const cv::Point2f slope{strength * random.Normal(0.2F) / bgr.cols,
                          strength * random.Normal(0.2F) / bgr.rows};
  const float grain = strength * random.Ratio(0.5F, 4);
  const std::vector<float>& noise = Noise();
  for (int y = 0; y < bgr.rows; ++y) {
    auto* pixel = bgr.ptr<cv::Vec3b>(y);
    int sample = random.Below(kNoiseLength);
    for (int x = 0; x < bgr.cols; ++x) {
      const float shade = 1 + slope.x * (x - bgr.cols / 2.0F) + slope.y * (y - bgr.rows / 2.0F);
      for (int c = 0; c < 3; ++c) {
        pixel[x][c] = cv::saturate_cast<uint8_t>(curves[c][pixel[x][c]] * shade +
                                                 grain * noise[sample++ & (kNoiseLength - 1)]);
      }
    }
  }
}

void Spoil(cv::Mat& bgr, Random& random) {
  constexpr float kShakenShare = 0.15F;
  constexpr float kCastShare = 0.2F;
  constexpr float kDimShare = 0.12F;
  constexpr float kHazyShare = 0.25F;
  if (random.Chance(kShakenShare)) {
    const int reach = 1 + random.Below(3);
    cv::Mat_<float> streak(2 * reach + 1, 2 * reach + 1, 0.0F);
    const cv::Point end = Pose::Similar(reach, random.Within(90))({1, 0});
    cv::line(streak, cv::Point(reach, reach) - end, cv::Point(reach, reach) + end, 1);
    cv::filter2D(bgr, bgr, -1, streak / cv::sum(streak)[0]);
  }
  const cv::Matx33f gray = cv::Matx31f::ones() * cv::Matx13f(0.114F, 0.587F, 0.299F);
  cv::Matx33f colors = gray + (cv::Matx33f::eye() - gray) * std::exp(random.Normal(0.2F) - 0.05F);
  if (random.Chance(kCastShare)) {
    const float warmth = random.Normal(0.22F);
    colors =
        cv::Matx33f::diag({std::exp(-warmth), std::exp(random.Normal(0.08F)), std::exp(warmth)}) *
        colors;
  }
  if (random.Chance(kDimShare)) colors *= random.Between(0.25F, 0.7F);
  cv::transform(bgr, bgr, colors);
  if (random.Chance(kHazyShare)) {
    const float level = random.Between(130, 255);
    const cv::Vec3f color{level * random.Between(0.85F, 1.15F), level,
                          level * random.Between(0.85F, 1.1F)};
    const float share = random.Between(0, 0.55F);
    Veil(bgr, color, SmoothField(bgr.size(), share, random.Between(0, 0.15F), random));
  }
}

CutOut Reshade(const CutOut& view, Random& random) {
  const cv::Size size = view.bgr.size();
  const cv::Mat_<float> shade = SmoothField(size, 1, random.Between(0, 0.18F), random);
  cv::Mat_<uint8_t> glints(size, 0);
  for (int count = random.Chance(0.3F) ? 1 + random.Below(3) : 0; count > 0; --count) {
    const cv::Point center{random.Below(size.width), random.Below(size.height)};
    const cv::Size reach{cvRound(random.Ratio(3, 45)), cvRound(random.Ratio(1, 5))};
    const float angle = random.Between(0, 180);
    cv::ellipse(glints, center, reach, angle, 0, 360, random.Between(30, 170), cv::FILLED);
  }
  cv::blur(glints, glints, {3, 3});
  cv::Mat_<cv::Vec3b> bgr = view.bgr.clone();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (uint8_t& level : bgr(y, x).val) {
        level = cv::saturate_cast<uint8_t>(level * shade(y, x) + glints(y, x));
      }
    }
  }
  return {bgr, view.mask};
}

CutOut Bend(const CutOut& view, Random& random) {
  const cv::Size size = view.bgr.size();
  const float deviation = random.Between(0, 0.04F) * std::sqrt(static_cast<float>(size.area()));
  cv::Mat_<float> from_x = SmoothField(size, 0, deviation, random);
  cv::Mat_<float> from_y = SmoothField(size, 0, deviation, random);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      from_x(y, x) += x;
      from_y(y, x) += y;
    }
  }
  CutOut bent;
  cv::remap(view.bgr, bent.bgr, from_x, from_y, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  cv::remap(view.mask, bent.mask, from_x, from_y, cv::INTER_LINEAR);
  return bent;
}

Pose PickStretch(float most, Random& random) {
  const float direction = random.Chance(0.5F) ? 0 : random.Between(0, 180);
  const float stretch = random.Ratio(1 / (1 + most), 1 + most);
  return Pose::Similar(1, direction) * Pose{{stretch, 0, 0, 1}, {}} * Pose::Similar(1, -direction);
}

cv::Rect Paste(const Sprite& sprite, const Pose& pose, cv::Mat& scene) {
  const cv::Size2f extent = sprite.extent();
  const auto reach = [&](int axis) {
    return cvCeil((std::abs(pose.linear(axis, 0)) * extent.width +
                   std::abs(pose.linear(axis, 1)) * extent.height) /
                  2) +
           2;
  };
  const cv::Point center = pose.offset;
  const cv::Point half(reach(0), reach(1));
  const cv::Rect area = cv::Rect(center - half, center + half) & cv::Rect({}, scene.size());
  if (area.empty()) return {};
  const cv::Point2f middle = cv::Point2f(area.tl() + area.br()) / 2;
  const cv::Mat drawing = sprite.Draw({pose.linear, pose.offset - middle}, area.size());
  Overlay(drawing, scene(area));
  cv::Mat alpha;
  cv::extractChannel(drawing, alpha, 3);
  return cv::boundingRect(alpha > 127) + area.tl();
}

}  // namespace ventral
