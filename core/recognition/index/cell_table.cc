#include "core/recognition/index/cell_table.h"

#include <algorithm>

#include "core/base/numeric/buckets.h"
#include "core/model/weights.h"
#include "core/recognition/index/clusters.h"
#include "core/recognition/index/huge_pages.h"
#include "core/recognition/views/view_features.h"

namespace ventral {
namespace {

using Node = CellTable::Node;

constexpr size_t kLeafCells = size_t{28} * kBlockCells;  // A longer cluster is divided.
constexpr size_t kSampledCells = 512;                    // From which its parts' centers are found.
constexpr int kRounds = 3;
constexpr int kMostLevels = 2;  // Below a subword. Cells that are all alike never part.

std::vector<Cell> FindCenters(std::span<const Cell> cells) {
  const auto spread = [&](size_t count) {
    std::vector<Cell> some(count);
    for (size_t i = 0; i < count; ++i) some[i] = cells[i * cells.size() / count];
    return some;
  };
  std::vector<Cell> centers = spread(kBlockCells);
  RefineCenters(spread(std::min(kSampledCells, cells.size())), kRounds, centers);
  return centers;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(int words) : nodes(static_cast<size_t>(words) * (1 + kSubwords)) {}

  // Gives a node these cells, with ids from `first` on, and sorts them by its descendants.
  // NOLINTNEXTLINE(misc-no-recursion): kMostLevels deep.
  void Fill(int node, int first, std::span<FiledCell> filed, int level = 0) {
    nodes[node] = {first, first + static_cast<int>(filed.size())};
    if (filed.size() <= kLeafCells || level == kMostLevels) return;
    std::vector<Cell> cells(filed.size());
    std::ranges::transform(filed, cells.begin(), &FiledCell::cell);
    const std::vector<Cell> own_centers = FindCenters(cells);
    const std::vector<int> nearest = NearestCenters(cells, own_centers);
    const Buckets<FiledCell> parts(
        filed, kBlockCells, [&](const FiledCell& one) { return nearest[&one - filed.data()]; });
    std::ranges::copy(parts.all(), filed.begin());

    const int children = nodes[node].children = std::ssize(nodes);
    nodes.resize(nodes.size() + kBlockCells);
    centers.push_back(PackCells(own_centers)[0]);
    for (int child = 0, start = 0; child < kBlockCells; start += std::ssize(parts[child++]))
      Fill(children + child, first + start, filed.subspan(start, parts[child].size()), level + 1);
  }

  std::vector<Node> nodes;
  std::vector<CellBlock> centers;
};

}  // namespace

CellTable BuildCellTable(int words, std::span<const CellSource> sources,
                         const std::function<void(std::span<const SmallBlock>)>& store) {
  TreeBuilder tree(words);
  HugeVector<Origin> origins;
  std::vector<FiledCell> cells;
  std::vector<SmallBlock> blocks;
  for (int word = 0; word < words; ++word) {
    const int first = std::ssize(origins);
    cells.clear();
    for (int subword = word * kSubwords; subword < (word + 1) * kSubwords; ++subword) {
      const int start = std::ssize(cells);
      for (const CellSource& source : sources) source(subword, cells);
      tree.Fill(words + subword, first + start, std::span(cells).subspan(start));
    }
    tree.nodes[word] = {first, first + static_cast<int>(cells.size()), words + word * kSubwords};
    blocks.assign(tree.nodes[word].blocks(), {});
    origins.resize(first + blocks.size() * kBlockCells);
    for (int i = 0; i < std::ssize(cells); ++i) {
      blocks[i / kBlockCells].Set(i % kBlockCells, cells[i].cell, cells[i].handicap);
      origins[first + i] = cells[i].origin;
    }
    store(blocks);
  }
  return {SharedArray(std::move(tree.nodes)),
          SharedArray(std::move(tree.centers)),
          {},
          SharedArray(std::move(origins))};
}

CellSource SourceOf(const CellTable& table, int words, std::span<const uint32_t> new_numbers) {
  return [&table, words, new_numbers](int subword, std::vector<FiledCell>& cells) {
    const Node& node = table.nodes[words + subword];
    for (int id = node.first; id < node.end; ++id) {
      Origin origin = table.origins[id];
      origin.view = new_numbers[origin.view];
      if (origin.view == kRetiredView) continue;
      FiledCell& filed = cells.emplace_back();
      filed.handicap = table.blocks[id / kBlockCells].Get(id % kBlockCells, filed.cell);
      filed.origin = origin;
    }
  };
}

bool IsSound(const CellTable& table, int words, size_t views) {
  const auto fits = [&](const Node& node) {
    const bool has_children = node.children > &node - table.nodes.data() &&
                              node.children >= words &&
                              node.children <= std::ssize(table.nodes) - kBlockCells;
    return 0 <= node.first && node.first <= node.end && node.end <= std::ssize(table.origins) &&
           (node.children == 0 || has_children);
  };
  return table.origins.size() == table.blocks.size() * kBlockCells &&
         std::ssize(table.nodes) ==
             words * (1 + kSubwords) + std::ssize(table.centers) * kBlockCells &&
         std::ranges::all_of(table.nodes, fits) &&
         std::ranges::all_of(table.origins, [&](const Origin& origin) {
           return origin.view < views && origin.tilt < kTilts;
         });
}

}  // namespace ventral
