#include "core/recognition/index/clusters.h"

#include "core/cortex/kernels/neurons.h"
#include "core/recognition/index/cell_search.h"

namespace ventral {

std::vector<int> NearestCenters(std::span<const Cell> cells, std::span<const Cell> centers) {
  std::vector<const Cell*> queries;
  queries.reserve(cells.size());
  for (const Cell& cell : cells) queries.push_back(&cell);
  std::vector<int> nearest;
  nearest.reserve(cells.size());
  std::vector<Neighbors> neighbors(cells.size());
  SearchAll(queries, PackCells(centers), neighbors);
  for (const Neighbors& found : neighbors) {
    nearest.push_back(found.Id(found.BestLane()));
  }
  return nearest;
}

void RefineCenters(std::span<const Cell> cells, int rounds, std::span<Cell> centers) {
  const int count = std::ssize(centers);
  for (int round = 0; round < rounds; ++round) {
    const std::vector<int> nearest = NearestCenters(cells, centers);
    std::vector<float> sums(centers.size() * kCellNumbers);
    const auto add = [&](const Cell cell, int center) {
      for (int i = 0; i < kCellNumbers; ++i) sums[center * kCellNumbers + i] += cell[i];
    };
    for (int i = 0; i < count; ++i) add(centers[i], i);  // So that none is left empty.
    for (size_t i = 0; i < cells.size(); ++i) add(cells[i], nearest[i]);
    MakeCells(sums.data(), count, centers.data());
  }
}

}  // namespace ventral
