#include "core/enrollment/segment/graph_cut.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
// This header relies on the ones above.
#include <opencv2/imgproc/detail/gcgraph.hpp>

#include "core/enrollment/segment/mask.h"

namespace ventral {
namespace {

struct Neighbor {
  int dx;
  int dy;
  float closeness;
};

// Half of the eight neighbors, so that each pair comes up once.
constexpr std::array<Neighbor, 4> kNeighbors = {
    {{1, 0, 1}, {0, 1, 1}, {1, 1, 0.707F}, {-1, 1, 0.707F}}};

// An outline costs this share of its full price even on the strongest edge, or it would wander
// freely through any texture.
constexpr float kEdgePrice = 0.08F;

constexpr float kLeastVariance = 30;  // Keeps noise in a plain picture from counting as edges.

// The solver slows down sharply over wide areas of weak evidence, so larger cuts go coarse to fine.
constexpr int kMaxOpenPixels = 4000;

float SquaredDifference(const cv::Vec3b& a, const cv::Vec3b& b) {
  const cv::Vec3i difference = cv::Vec3i(a) - cv::Vec3i(b);
  return static_cast<float>(difference.dot(difference));
}

float NeighborVariance(const cv::Mat& bgr) {
  if (bgr.cols < 2) return kLeastVariance;
  const double sum =
      cv::norm(bgr.colRange(1, bgr.cols), bgr.colRange(0, bgr.cols - 1), cv::NORM_L2SQR);
  return std::max(kLeastVariance, static_cast<float>(sum / static_cast<double>(bgr.total())));
}

// Writes the pixels of `mask` that are not settled.
void CutOpenPixels(const cv::Mat3b& bgr, const cv::Mat1f& evidence, const cv::Mat1b& open,
                   float smoothness, cv::Mat1b mask) {
  const int count = cv::countNonZero(open);
  cv::detail::GCGraph<float> graph(count + 2, 2 * kNeighbors.size() * count + 2);
  // The solver refuses a graph without edges.
  graph.addVtx();
  graph.addVtx();
  graph.addEdges(0, 1, 1, 1);
  const auto pull = [&](int node, float force) {
    graph.addTermWeights(node, std::max(force, 0.0F), std::max(-force, 0.0F));
  };

  cv::Mat1i nodes(bgr.size(), -1);
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      if (open(y, x) != 0) pull(nodes(y, x) = graph.addVtx(), evidence(y, x));
    }
  }
  const float falloff = -0.5F / NeighborVariance(bgr);
  const cv::Rect bounds({}, bgr.size());
  const auto link = [&](cv::Point p, const Neighbor& neighbor) {
    const cv::Point q = p + cv::Point(neighbor.dx, neighbor.dy);
    if (!bounds.contains(q) || (nodes(p) < 0 && nodes(q) < 0)) return;
    const float price = smoothness * neighbor.closeness *
                        (kEdgePrice + std::exp(falloff * SquaredDifference(bgr(p), bgr(q))));
    if (nodes(p) < 0) {
      pull(nodes(q), std::copysign(price, evidence(p)));
    } else if (nodes(q) < 0) {
      pull(nodes(p), std::copysign(price, evidence(q)));
    } else {
      graph.addEdges(nodes(p), nodes(q), price, price);
    }
  };
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      for (const Neighbor& neighbor : kNeighbors) link({x, y}, neighbor);
    }
  }

  graph.maxFlow();
  for (int y = 0; y < bgr.rows; ++y) {
    for (int x = 0; x < bgr.cols; ++x) {
      if (nodes(y, x) >= 0) mask(y, x) = graph.inSourceSegment(nodes(y, x)) ? 255 : 0;
    }
  }
}

cv::Mat OpenPixels(const cv::Mat& evidence) { return cv::abs(evidence) < kCertain / 2; }

// Settles what a cut at half size decides, except near its outline and where the evidence objects.
cv::Mat SettleAtHalfSize(const cv::Mat& bgr, const cv::Mat& evidence, float smoothness) {
  constexpr double kStrong = 10;      // Stands in for certainty in an average.
  constexpr double kObjection = 1.5;  // Enough to keep a thin part that half size loses.
  const cv::Size half((bgr.cols + 1) / 2, (bgr.rows + 1) / 2);
  cv::Mat small_bgr;
  cv::Mat small_evidence;
  cv::resize(bgr, small_bgr, half);
  cv::resize(cv::max(cv::min(evidence, kStrong), -kStrong), small_evidence, half);
  // A pixel at half size has four times the area, but only twice the outline.
  const cv::Mat rough =
      ResizeMask(CutAlongEdges(small_bgr, 2 * small_evidence, smoothness), bgr.size());

  const cv::Mat open = OpenPixels(evidence);
  cv::Mat settled = evidence.clone();
  settled.setTo(kCertain, Shrink(rough, 2) & open & (evidence > -kObjection));
  settled.setTo(-kCertain, ~Grow(rough, 2) & open & (evidence < kObjection));
  return settled;
}

}  // namespace

cv::Mat CutAlongEdges(const cv::Mat& bgr, const cv::Mat& evidence, float smoothness) {
  cv::Mat mask = evidence > 0;
  const cv::Mat open = OpenPixels(evidence);
  const int count = cv::countNonZero(open);
  if (count == 0) return mask;
  const cv::Rect area = PadBox(cv::boundingRect(open), 1, bgr.size());
  const cv::Mat settled = count > kMaxOpenPixels
                              ? SettleAtHalfSize(bgr(area), evidence(area), smoothness)
                              : evidence(area);
  cv::Mat(settled > 0).copyTo(mask(area));
  CutOpenPixels(bgr(area), settled, OpenPixels(settled), smoothness, mask(area));
  return mask;
}

}  // namespace ventral
