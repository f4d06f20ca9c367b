#pragma once

#include <array>
#include <vector>

#include "core/recognition/query.h"
#include "core/recognition/verify/verification.h"

namespace ventral {

// What speaks for the first label of a ranking.
struct RankingEvidence {
  Evidence match;           // Of its best view, if that was verified.
  float verified = 0;       // 1 if so.
  float lead = 0;           // Its log odds less those of the next verified label, squashed.
  float rival_support = 0;  // Of the second label, relative to its own.
  float log_support = 0;    // Its own, for each cell of the picture.
};

static_assert(sizeof(RankingEvidence) == kRankingMeasurements * sizeof(float));

// The labels in order, for a picture of one object.
struct Ranking {
  struct Entry {
    int object;
    float support;
  };

  std::vector<Entry> entries;  // Best first.
  RankingEvidence evidence;    // For the first.
  float log_odds = 0;          // That the first is right.
  int twins = 0;               // Other objects that the picture fits just as well.
};

// Orders the objects by their support in a ranking pyramid, and verifies the best. The index must
// not be empty.
Ranking Rank(const RealtimeIndex& index, const ImagePyramid& picture, const CellPyramid& pyramid);

// Probabilities, which leave the rest to "none of them". `log_odds` are those of the first entry,
// which its `twins` share.
std::vector<LabelScore> ScoreRanking(const Index& index, const std::vector<Ranking::Entry>& entries,
                                     float log_odds, int twins);

}  // namespace ventral
