#pragma once

#include <vector>

#include "core/recognition/verify/verifier.h"
#include "core/cortex/cell.h"
#include "core/cortex/cortex.h"
#include "core/cortex/readout.h"

namespace ventral {

// How many measurements each calibration takes; recognition/evidence.h lists them.
inline constexpr int kMatchMeasurements = 28;
inline constexpr int kRankingMeasurements = kMatchMeasurements + 3;

// The negatives is square scenes of this many cells a side, so that a row fills a block.
inline constexpr int kNegativeSide = kBlockCells;

// Everything that `realtime` learns.
struct Weights {
  CortexWeights cortex;
  ReadoutWeights readout;
  std::vector<Cell> words;   // Cluster centers, under which stored cells are filed.
  std::vector<Cell> subwords;  // For each word, kBlockCells finer centers that divide its cells.
  std::vector<Cell> negatives;  // Scenes of clutter and other things, to measure chance matches on.
  VerifierWeights match;         // Whether a verified view is really there.
  VerifierWeights ranking;       // Whether the first label of a ranking is right.

  static void Fields(auto& self, auto& visit) {
    visit(self.cortex, self.readout, self.words, self.subwords, self.negatives, self.match,
          self.ranking);
  }
};

}  // namespace ventral
