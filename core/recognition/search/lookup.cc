#include "core/recognition/search/lookup.h"

#include <algorithm>
#include <cstring>

#include "core/base/numeric/quantile.h"

namespace ventral {
namespace {

constexpr int kSearchProbes = 8;
constexpr double kShareWithAllProbes = 0.5;
constexpr double kShareWithAnyProbe = 0.72;

// The limits go by the frame, since all cells of a dim or gray one are common.
Probing ProbingFor(std::span<const Neighbors> words, const CellThresholds& thresholds) {
  std::vector<int> commonness(words.size());
  std::ranges::transform(words, commonness.begin(), &Neighbors::Best);
  return {kSearchProbes, Quantile(commonness, kShareWithAllProbes),
          std::max(thresholds.blank, Quantile(commonness, kShareWithAnyProbe))};
}

}  // namespace

Lookup LookUp(const Examiner& examiner, const CellPyramid& pyramid) {
  const std::vector<const Cell*> cells = pyramid.AllCells();
  const RealtimeModel& model = examiner.index().model();
  const std::vector<Neighbors> words = model.vocabulary().NearestWords(cells);
  // A smaller `min_size` must not move the limits.
  const size_t finer = pyramid.CellsBelowUsualSize();
  const Probing probing =
      ProbingFor(std::span(words).subspan(finer < words.size() ? finer : 0), model.thresholds());
  return {probing, examiner.cells().Search(cells, words, probing)};
}

Lookup LookUpChanges(const Examiner& examiner, const CellPyramid& pyramid,
                     const CellPyramid& earlier, Lookup before) {
  const std::vector<const Cell*> cells = pyramid.AllCells();
  const std::vector<const Cell*> earlier_cells = earlier.AllCells();
  std::vector<const Cell*> changed;
  std::vector<size_t> numbers;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (std::memcmp(cells[i], earlier_cells[i], sizeof(Cell)) == 0) continue;
    changed.push_back(cells[i]);
    numbers.push_back(i);
  }
  const std::vector<Neighbors> found = examiner.cells().Search(changed, before.probing);
  for (size_t i = 0; i < numbers.size(); ++i) before.neighbors[numbers[i]] = found[i];
  return before;
}

}  // namespace ventral
