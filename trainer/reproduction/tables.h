#pragma once

// Prints Markdown tables to standard output, a row as soon as it is measured.

#include <memory>
#include <span>

#include "core/learning/learn.h"
#include "trainer/evaluation/trial.h"
#include "trainer/reproduction/contenders.h"

namespace ventral {

struct Contenders {
  std::shared_ptr<const Model> realtime;
  std::shared_ptr<const Model> paper;
  std::vector<std::string> paper_learned_from;  // Labels.
};

void PrintCoilTable(const Contenders& contenders, const PicturesByLabel& turns);

// `splits` are SplitBackdrops'.
void PrintBackdropTable(const Contenders& contenders, std::span<const Split> splits);

struct SceneSet {
  std::string name;
  ViewsByLabel views;
  std::vector<Trial> scenes;  // Of those objects.
};

// Learns `realtime` with three seeds, and then without each mechanism in turn, and scores each.
void PrintAblationTable(const TrainingSet& training_set, std::vector<SceneSet> sets,
                        LearningOptions options);

}  // namespace ventral
