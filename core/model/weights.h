#pragma once

#include <cstdint>
#include <vector>

#include "core/cortex/cell.h"
#include "core/cortex/cortex.h"
#include "core/cortex/it.h"
#include "core/cortex/paper/paper.h"
#include "core/cortex/readout.h"
#include "core/model/packed_cell.h"

namespace ventral {

// How many measurements each verifier takes. Their structs, in recognition, are held to these.
inline constexpr int kMatchMeasurements = 20;
inline constexpr int kPlaceMeasurements = kMatchMeasurements + 7;
inline constexpr int kRankingMeasurements = kMatchMeasurements + 4;
inline constexpr int kPaperMeasurements = 2;

inline constexpr int kSubwords = 16;      // Of each word.
inline constexpr int kNegativeSide = 16;  // In cells, of a square scene.

// A gist sums up a square of IT's cells and tails, as many as a view has, in one Cell.
inline constexpr int kGistSide = 8;
inline constexpr int kGistInputs = kGistSide * kGistSide * 2 * kCellNumbers;

// Turn the measurements of a match into the log odds that it is right: a linear term plus a few
// rectified hidden units. Before they are learned, the odds are even.
struct VerifierWeights {
  std::vector<float> hidden;  // For each unit, a weight a measurement and then a bias.
  std::vector<float> output;  // A weight a measurement, a bias, and then a weight a unit.

  static void Fields(auto& self, auto& visit) { visit(self.hidden, self.output); }
};

// What counts as a good or a poor match depends on how alike the readout makes cells, so these go
// with it. All are above chance: whole numbers in the units of kSameCell, and the others in its
// shares.
struct CellThresholds {
  // A cell on the outline is half background and never matches fully, and a slender object has no
  // others.
  int32_t outline_bonus = 400;
  int32_t least_vote = 900;
  int32_t least_support = 1400;
  // Not above chance: a frame's cell is left out of a search only if it is this similar to a word.
  // Or a plain object in a busy frame would have none left.
  int32_t blank = 8000;
  float unrelated = -0.3F;     // About what an unrelated cell gets.
  float no_position = -0.45F;  // Such a match says nothing of where a cell lies.
  float no_pull = -0.1F;       // A cell that matches worse does not move an alignment.
};

// Whether a view is really there, after each look at a place.
struct Verifiers {
  VerifierWeights coarse;
  VerifierWeights it;
  VerifierWeights fine;
  VerifierWeights ranking;  // Whether the first label of a ranking is right.

  static void Fields(auto& self, auto& visit) {
    visit(self.coarse, self.it, self.fine, self.ranking);
  }
};

// Everything that `realtime` learns.
struct Weights {
  CortexWeights cortex;
  ReadoutWeights readout;
  std::vector<Cell> words;     // Cluster centers, under which stored cells are filed.
  std::vector<Cell> subwords;  // For each word, finer centers that divide its cells.
  // Square scenes of clutter and other things, row by row, to measure chance matches on.
  std::vector<Cell> negatives;
  ItWeights it;
  std::vector<PackedCell> it_negatives;
  Verifiers verifiers;
  CellThresholds thresholds;
  DenseWeights gist;  // The main axes of views' IT cells.

  static void Fields(auto& self, auto& visit) {
    visit(self.cortex, self.readout, self.words, self.subwords, self.negatives, self.it,
          self.it_negatives, self.verifiers, self.thresholds, self.gist);
  }
};

// Everything that `paper` learns.
struct PaperWeights {
  PaperCortex cortex;
  VerifierWeights ranking;

  static void Fields(auto& self, auto& visit) { visit(self.cortex, self.ranking); }
};

}  // namespace ventral
