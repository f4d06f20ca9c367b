#pragma once

// Scoring: pure functions of answers and truth.

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "trainer/evaluation/curve.h"
#include "trainer/evaluation/lost_step.h"
#include "trainer/evaluation/trial.h"

namespace ventral {

struct LabelFigures {
  Tally tally;
  std::optional<double> average_precision;  // Unset for a label that is in no image.
};

struct KindFigures {
  int images = 0;
  int with_detection = 0;
};

// An object that was missed, or a detection that was wrong.
struct Mistake {
  size_t trial;
  cv::Rect box;  // Empty for the whole image.
  std::string label;
  float score;        // For a miss, the threshold that would have found it, or 0.
  std::string other;  // What a miss was taken for, or what a false alarm lay on, if anything.
  std::optional<LostStep> lost_at = std::nullopt;  // For a miss in a search.
};

struct Score {
  float threshold = 0;
  Tally tally;                              // At the threshold.
  std::optional<double> accuracy;           // For rankings: how often the best label is right.
  std::optional<double> average_precision;  // The mean over the labels that have one.
  Curve curve;                              // Of all labels together.
  std::map<std::string, LabelFigures> labels;
  std::map<std::string, KindFigures> kinds;
  std::map<std::pair<std::string, std::string>, int> confusions;  // By true, then given, label.
  std::vector<Mistake> misses;                                    // Worst first.
  std::vector<Mistake> false_alarms;                              // Worst first.
};

Score ScoreDetections(const std::vector<Trial>& trials, float threshold);

// Takes each image's best label for its one detection. Accuracy and confusions count that label
// whether or not it reaches the threshold.
Score ScoreRankings(const std::vector<Trial>& trials, float threshold);

}  // namespace ventral
