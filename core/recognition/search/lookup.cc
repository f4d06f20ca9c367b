#include "core/recognition/search/lookup.h"

#include <algorithm>

#include "core/base/numeric/quantile.h"

namespace ventral {
namespace {

constexpr int kSearchProbes = 8;
constexpr double kShareWithAllProbes = 0.5;
constexpr double kShareWithAnyProbe = 0.72;
// A cell is left out only above this too. Or a plain object in a busy frame would have none left.
constexpr int kBlank = 8000;
constexpr size_t kSampleStep = 7;

// The limits go by the frame, since all cells of a dim or gray one are common, and by its usual
// levels, so that a smaller `min_size` does not move them.
Probing ProbingFor(const Vocabulary& vocabulary, const CellPyramid& pyramid) {
  if (pyramid.levels.empty()) return {kSearchProbes};
  const std::vector<CellPyramid> bands = SplitAtUsualSize(pyramid);
  const std::vector<const Cell*> cells = bands[0].AllCells();
  std::vector<const Cell*> sample;
  for (size_t i = 0; i < cells.size(); i += kSampleStep) sample.push_back(cells[i]);
  const std::vector<int> commonness = vocabulary.Commonness(sample);
  return {kSearchProbes, Quantile(commonness, kShareWithAllProbes),
          std::max(kBlank, Quantile(commonness, kShareWithAnyProbe))};
}

}  // namespace

std::vector<Neighbors> SearchIndex(const Examiner& examiner, const CellPyramid& pyramid) {
  return SearchIndex(examiner, pyramid, pyramid.AllCells());
}

std::vector<Neighbors> SearchIndex(const Examiner& examiner, const CellPyramid& pyramid,
                                   std::span<const Cell* const> cells) {
  return examiner.cells().Search(cells, ProbingFor(examiner.index().model().vocabulary(), pyramid));
}

}  // namespace ventral
