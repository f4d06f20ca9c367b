#pragma once

#include <span>
#include <vector>

#include "core/model/weights.h"
#include "core/recognition/index/cell_search.h"

namespace ventral {

static_assert(kSubwords == kBlockCells);

// The two levels of cluster centers under which cells are filed, packed for search.
struct Vocabulary {
  Vocabulary(std::span<const Cell> words, std::span<const Cell> subwords)
      : words(PackCells(words)), subwords(PackCells(subwords)) {}

  // A cell's similarity to each subword of one word, by lane.
  [[nodiscard]] Neighbors CompareSubwords(const Cell* cell, int word) const {
    Neighbors found;
    CompareCells({&cell, 1}, {&subwords[word], 1}, found.similarities.data());
    return found;
  }

  // Words gather where everyday scenes have many cells, so a cell's best similarity to one is
  // called its commonness.
  [[nodiscard]] std::vector<Neighbors> NearestWords(std::span<const Cell* const> cells) const;

  std::vector<CellBlock> words;
  std::vector<CellBlock> subwords;  // One block a word.
};

}  // namespace ventral
