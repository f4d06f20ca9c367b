#include "core/learning/synthesis/solid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/learning/random.h"
#include "core/learning/synthesis/paint.h"

namespace ventral {
namespace {

constexpr int kRingVertices = 33;  // The last repeats the first, at the paint's other edge.
constexpr int kSideRings = 13;
constexpr int kRings = kSideRings + 4;  // Each cap adds its center and its own copy of the rim.
constexpr float kHalfTurn = std::numbers::pi_v<float>;

// About one axis, in a right-handed order.
cv::Matx33f Rotation(int axis, float degrees) {
  const float radians = degrees * kHalfTurn / 180;
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  cv::Matx33f rotation = cv::Matx33f::eye();
  rotation(a, a) = rotation(b, b) = std::cos(radians);
  rotation(b, a) = std::sin(radians);
  rotation(a, b) = -rotation(b, a);
  return rotation;
}

// The radius of each ring: a can, a ball, a bottle, a cup or a vase.
std::array<float, kSideRings> PickProfile(Random& random) {
  const int kind = random.Below(7);
  const float narrow = random.Between(0.3F, 0.85F);
  const float place = random.Between(0.15F, 0.5F);
  std::array<float, kSideRings> radii{};
  for (int ring = 0; ring < kSideRings; ++ring) {
    const float down = ring / (kSideRings - 1.0F);
    const std::array<float, 4> shapes{
        std::sqrt(1.06F - std::pow(2 * down - 1, 2.0F)),
        std::lerp(narrow, 1.0F, std::clamp((down - place) * 6 + 1, 0.0F, 1.0F)),
        std::lerp(1.0F, narrow, down * down),
        0.75F + 0.25F * std::sin(down * 9 * narrow + 20 * place)};
    radii[ring] = kind < std::ssize(shapes) ? shapes[kind] : 1;
  }
  return radii;
}

std::vector<Solid::Vertex> ShapeMesh(const cv::Matx33f& stretch, const cv::Vec3f& center,
                                     Random& random) {
  const std::array<float, kSideRings> radii = PickProfile(random);
  const float squareness = random.Pick(std::array{2.0F, 2.0F, 3.5F, 30.0F});
  std::vector<Solid::Vertex> mesh;
  for (int ring = 0; ring < kRings; ++ring) {
    const int side = std::clamp(ring - 2, 0, kSideRings - 1);
    const bool cap = side != ring - 2;
    const float radius = ring == 0 || ring == kRings - 1 ? 0 : radii[side];
    const float down = side / (kSideRings - 1.0F);
    const float slope =
        (radii[std::max(side - 1, 0)] - radii[std::min(side + 1, kSideRings - 1)]) * kSideRings / 4;
    for (int i = 0; i < kRingVertices; ++i) {
      const float around = i / (kRingVertices - 1.0F);
      const cv::Vec2f way(std::cos(2 * kHalfTurn * around), std::sin(2 * kHalfTurn * around));
      const cv::Vec2f power(
          std::pow(std::abs(way[0]), squareness - 1) * std::copysign(1.0F, way[0]),
          std::pow(std::abs(way[1]), squareness - 1) * std::copysign(1.0F, way[1]));
      const cv::Vec2f rim = way * (radius / std::pow(power.dot(way), 1 / squareness));
      const cv::Vec2f out = cv::normalize(power);
      const cv::Vec3f normal =
          cap ? cv::Vec3f(0, 2 * down - 1, 0) : cv::Vec3f(out[0], slope, out[1]);
      mesh.push_back(
          {stretch * cv::Vec3f(rim[0], 2 * down - 1, rim[1]) + center,
           cv::normalize(cv::Vec3f(stretch.inv().t() * normal)),
           cap ? cv::Vec2f(0.5F + rim[0] / 4, 0.5F + rim[1] / 2.1F) : cv::Vec2f(around, down)});
    }
  }
  return mesh;
}

// Calls plot(x, y, vertex) with the corners' blend at each pixel inside a triangle.
void FillTriangle(const Solid::Vertex& a, const Solid::Vertex& b, const Solid::Vertex& c,
                  const auto& plot) {
  const cv::Vec3f ab = b.position - a.position;
  const cv::Vec3f ac = c.position - a.position;
  const float area = ab[0] * ac[1] - ab[1] * ac[0];
  if (area < 1e-4F) return;  // It faces away.
  const auto [left, right] = std::minmax({a.position[0], b.position[0], c.position[0]});
  const auto [top, bottom] = std::minmax({a.position[1], b.position[1], c.position[1]});
  for (int y = cvCeil(top); y <= bottom; ++y) {
    for (int x = cvCeil(left); x <= right; ++x) {
      const float dx = x - a.position[0];
      const float dy = y - a.position[1];
      const float s = (dx * ac[1] - dy * ac[0]) / area;
      const float t = (dy * ab[0] - dx * ab[1]) / area;
      const float r = 1 - s - t;
      if (std::min({r, s, t}) < -1e-3F) continue;
      plot(x, y,
           Solid::Vertex{a.position + ab * s + ac * t, a.normal * r + b.normal * s + c.normal * t,
                         a.paint * r + b.paint * s + c.paint * t});
    }
  }
}

}  // namespace

Solid::Solid(uint64_t seed, uint64_t variant) {
  Random family(seed);
  Random own(seed, variant + 1);
  elevation_degrees_ = family.Between(8, 35);
  gloss_ = family.Chance(0.5F) ? family.Between(30, 160) : 0;
  toward_light_ = cv::normalize(cv::Vec3f{family.Within(0.7F), family.Between(-1, -0.2F), -1});
  const int bodies = own.Chance(0.55F) ? 1 : 2 + own.Below(2);
  cv::Vec3f main_radii;
  for (int i = 0; i < bodies; ++i) {
    Random& random = i == 0 ? family : own;
    cv::Vec3f radii{random.Ratio(0.3F, 1), random.Ratio(0.3F, 1) * own.Ratio(0.8F, 1.25F), 0};
    radii[2] = radii[0] * (random.Chance(0.55F) ? 1 : random.Between(0.4F, 1));
    cv::Vec3f center;
    float lean = 0;
    if (i == 0) {
      main_radii = radii;
    } else {
      radii *= random.Between(0.35F, 0.7F);
      center = cv::normalize(cv::Vec3f{random.Within(1), random.Within(1), random.Within(1)})
                   .mul(main_radii) *
               0.9F;
      lean = random.Chance(0.5F) ? 0 : random.Within(90);
    }
    Body body{ShapeMesh(Rotation(2, lean) * cv::Matx33f::diag(radii), center, random), {}};
    body.paint =
        i > 0 && own.Chance(0.55F) ? bodies_[0].paint : GeneratePaint(PickColor(random), own);
    for (const Vertex& vertex : body.mesh) {
      extent_ = std::max(extent_, 2 * static_cast<float>(cv::norm(vertex.position)));
    }
    bodies_.push_back(std::move(body));
  }
}

CutOut Solid::Render(float turn_degrees, int size, float raise_degrees, float swing_degrees) const {
  const cv::Matx33f camera =
      Rotation(0, elevation_degrees_ + raise_degrees) * Rotation(1, turn_degrees);
  const cv::Vec3f toward_light = Rotation(1, swing_degrees) * toward_light_;
  const cv::Vec3f toward_glint = cv::normalize(toward_light + cv::Vec3f(0, 0, -1));
  const int side = size + 4;
  cv::Mat_<cv::Vec3b> bgr(side, side, cv::Vec3b(90, 90, 90));
  cv::Mat_<float> depth(side, side, static_cast<float>(side));
  for (const Body& body : bodies_) {
    std::vector<Vertex> mesh = body.mesh;
    for (Vertex& vertex : mesh) {
      vertex.position = camera * vertex.position * (size / extent_) + cv::Vec3f(0.5, 0.5, 0) * side;
      vertex.normal = camera * vertex.normal;
    }
    const auto plot = [&](int x, int y, const Vertex& at) {
      if (at.position[2] >= depth(y, x)) return;
      depth(y, x) = at.position[2];
      const cv::Vec3f normal = at.normal / std::sqrt(at.normal.dot(at.normal) + 1e-6F);
      const cv::Vec3f color = body.paint.at<cv::Vec3b>(
          std::clamp(cvFloor(at.paint[1] * body.paint.rows), 0, body.paint.rows - 1),
          std::clamp(cvFloor(at.paint[0] * body.paint.cols), 0, body.paint.cols - 1));
      const float glint = std::max(0.0F, (normal.dot(toward_glint) - 0.96F) * 25);
      bgr(y, x) = color * (0.4F + 0.65F * std::max(0.0F, normal.dot(toward_light))) +
                  cv::Vec3f::all(gloss_ * glint * glint);
    };
    for (int i = 0; i + kRingVertices + 1 < std::ssize(mesh); ++i) {
      if ((i + 1) % kRingVertices == 0) continue;
      FillTriangle(mesh[i], mesh[i + 1], mesh[i + kRingVertices], plot);
      FillTriangle(mesh[i + 1], mesh[i + kRingVertices + 1], mesh[i + kRingVertices], plot);
    }
  }
  cv::GaussianBlur(bgr, bgr, {3, 3}, 0.6);
  const cv::Mat mask = depth < side;
  const cv::Rect box = cv::boundingRect(mask);
  return {bgr(box).clone(), mask(box).clone()};
}

}  // namespace ventral
