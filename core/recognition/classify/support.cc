#include "core/recognition/classify/support.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace ventral {
namespace {

constexpr int kBackgroundRank =
    3;  // The neighbor, counted from the worst, that stands for "anything".
constexpr float kLeadWeight =
    3;  // For a cell's lead over the next object: look-alikes differ there.
// Objects tend to be in the middle of a picture, and what clings to a view is at its edge.
constexpr float kPictureFocus = 0.22F;  // Standard deviation, in picture sides.
constexpr float kViewFocus = 0.42F;     // In view units.
constexpr float kSizePower = 0.3F;  // Objects with more stored cells draw more matches by chance.

struct Hit {
  float weight;
  int id;
  int object;
};

float Focus(cv::Point2f offset, float deviation) {
  return std::exp(-offset.dot(offset) / (2 * deviation * deviation));
}

// The similarity at kBackgroundRank, found without a branch.
int Background(const Neighbors& neighbors) {
  std::array<int, kBackgroundRank + 1> worst{};
  worst.fill(INT_MAX);
  for (int similarity : neighbors.similarities) {
#pragma GCC unroll 4
    for (int& kept : worst) {
      const int lower = std::min(kept, similarity);
      similarity = std::max(kept, similarity);
      kept = lower;
    }
  }
  return worst.back();
}

// Adds one cell's best hit for each object among its neighbors.
void AddHits(const Ballot& ballot, const Neighbors& neighbors, float focus,
             std::vector<Hit>& hits) {
  const int background =
      std::max(ballot.index.model().thresholds().least_support, Background(neighbors));
  const ptrdiff_t first = std::ssize(hits);
  for (int lane = 0; lane < kBlockCells; ++lane) {
    const int surplus = neighbors.similarities[lane] - background;
    if (surplus <= 0) continue;
    const Origin origin = ballot.cells.origin(neighbors.Id(lane));
    const cv::Point2f in_view = cv::Point2f(origin.x + 0.5F, origin.y + 0.5F) / ballot.cells_long;
    const Hit hit{surplus / kSameCell * focus * Focus(in_view, kViewFocus), neighbors.Id(lane),
                  ballot.index.views()[origin.view].object};
    const auto same = std::ranges::find(hits.begin() + first, hits.end(), hit.object, &Hit::object);
    if (same == hits.end()) {
      hits.push_back(hit);
    } else if (hit.weight > same->weight) {
      *same = hit;
    }
  }
  const std::span own = std::span(hits).subspan(first);
  if (own.empty()) return;
  std::ranges::sort(own, std::greater(), &Hit::weight);
  own[0].weight += kLeadWeight * (own[0].weight - (own.size() > 1 ? own[1].weight : 0));
}

}  // namespace

std::vector<float> GatherSupport(const Ballot& ballot) {
  for (const Neighbors& neighbors : ballot.neighbors) {
    for (int lane = 0; lane < kBlockCells; ++lane) {
      ballot.cells.PrefetchOrigin(neighbors.Id(lane));
    }
  }
  std::vector<Hit> hits;
  auto neighbors = ballot.neighbors.begin();
  for (const CellGrid& grid : ballot.pyramid.levels) {
    for (int y = 0; y < grid.rows; ++y) {
      for (int x = 0; x < grid.columns; ++x) {
        const cv::Point2f offset((x + 0.5F) / grid.columns - 0.5F, (y + 0.5F) / grid.rows - 0.5F);
        AddHits(ballot, *neighbors++, Focus(offset, kPictureFocus), hits);
      }
    }
  }
  // A stored cell counts once: a plain background would vote hundreds of times for the same few.
  std::ranges::sort(hits, std::greater(),
                    [](const Hit& hit) { return std::pair(hit.id, hit.weight); });

  std::vector<float> support(ballot.index.objects().size());
  for (size_t i = 0; i < hits.size(); ++i) {
    if (i == 0 || hits[i].id != hits[i - 1].id) support[hits[i].object] += hits[i].weight;
  }
  for (size_t object = 0; object < support.size(); ++object) {
    if (support[object] == 0) continue;
    support[object] /= std::pow(ballot.index.objects()[object]->fine_cells, kSizePower);
  }
  return support;
}

}  // namespace ventral
