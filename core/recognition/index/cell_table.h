#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/base/shared_array.h"
#include "core/recognition/index/cell_block.h"

namespace ventral {

// Where a stored cell came from.
struct Origin {
  uint32_t view = 0;
  int8_t x = 0, y = 0;
  uint8_t tilt = 0;
  uint8_t unused = 0;
};

// Stored cells, sorted into a tree of clusters: the model's words, their subwords, and below any
// long subword clusters of the table's own. A cell's id is its block's number times kBlockCells,
// plus its lane.
struct CellTable {
  // A cluster's cells are consecutive, and a word's start a new block.
  struct Node {
    int32_t first = 0, end = 0;  // Ids.
    int32_t children = 0;        // The first of kBlockCells nodes, or 0 for none.

    [[nodiscard]] int first_block() const { return first / kBlockCells; }
    [[nodiscard]] int blocks() const {
      return first == end ? 0 : (end - 1) / kBlockCells - first_block() + 1;
    }
  };

  SharedArray<Node> nodes;         // The words, the subwords, and the table's own.
  SharedArray<CellBlock> centers;  // Of those last.
  SharedArray<SmallBlock> blocks;
  SharedArray<Origin> origins;  // By id.
};

struct FiledCell {
  Cell cell;
  int32_t handicap;  // As in CellBlock::Set.
  Origin origin;
};

// Appends the cells that it has under a subword, which is numbered through all words.
using CellSource = std::function<void(int subword, std::vector<FiledCell>& cells)>;

// Hands each word's blocks to `store` and leaves the table's own empty, so that a table can be
// larger than memory.
CellTable BuildCellTable(int words, std::span<const CellSource> sources,
                         const std::function<void(std::span<const SmallBlock>)>& store);

inline constexpr uint32_t kRetiredView = UINT32_MAX;

// A table's cells, with the views' numbers changed to `new_numbers[view]`. It refers to both.
CellSource SourceOf(const CellTable& table, int words, std::span<const uint32_t> new_numbers);

// Whether a search for so many words and views stays within its arrays.
bool IsSound(const CellTable& table, int words, size_t views);

}  // namespace ventral
