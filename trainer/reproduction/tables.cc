#include "trainer/reproduction/tables.h"

#include <fmt/format.h>

#include <iostream>

#include "core/base/error.h"
#include "core/recognition/presets/realtime_model.h"
#include "trainer/evaluation/answering.h"
#include "trainer/evaluation/score.h"
#include "trainer/reproduction/ablation.h"

namespace ventral {
namespace {

void PrintHeading(const std::vector<std::string>& columns) {
  std::cout << fmt::format("\n| {} |\n|", fmt::join(columns, " | "));
  for (size_t i = 0; i < columns.size(); ++i) std::cout << " --- |";
  std::cout << '\n';
}

void PrintRow(std::string_view name, const std::vector<double>& figures) {
  std::cout << fmt::format("| {} | {:.3f} |\n", name, fmt::join(figures, " | ")) << std::flush;
}

std::vector<double> Accuracies(const std::vector<MarksByLabel>& marks,
                               std::span<const std::string> except = {}) {
  std::vector<double> accuracies(marks.size());
  for (size_t i = 0; i < marks.size(); ++i) accuracies[i] = Accuracy(marks[i], except);
  return accuracies;
}

std::vector<MarksByLabel> EnrollAndMark(const std::shared_ptr<const Model>& model,
                                        std::span<const Split> splits, Color color) {
  std::vector<std::shared_ptr<const Index>> indexes;
  for (const Split& split : splits) {
    const auto read = model->can_search() ? CutOutAll : ReadWhole;
    indexes.push_back(IndexViews(model, read(split.enrolled), color));
  }
  return MarkModel(indexes, splits, color);
}

}  // namespace

void PrintCoilTable(const Contenders& contenders, const PicturesByLabel& turns) {
  const std::vector<Split> splits{SplitTurns(turns, 4), SplitTurns(turns, 8),
                                  SplitTurns(turns, 18)};
  if (splits.back().tested.empty()) {
    throw Error(Error::Code::kInvalidArgument, "the turns need more than 18 pictures each");
  }
  PrintHeading({"COIL-100, views enrolled", "4", "8", "18"});
  PrintRow("the source paper's model, as it reports", {0.889, 0.917, 0.934});
  PrintRow("LISSOM2, as it reports", {0.798, 0.816, 0.845});
  PrintRow("SNoW one-against-all, as it reports", {0.760, 0.819, 0.913});
  const std::vector<MarksByLabel> paper = EnrollAndMark(contenders.paper, splits, Color::kKept);
  PrintRow("`paper`", Accuracies(paper));
  if (turns.size() > contenders.paper_learned_from.size()) {
    PrintRow(fmt::format("`paper`, the {} objects that it did not learn from",
                         turns.size() - contenders.paper_learned_from.size()),
             Accuracies(paper, contenders.paper_learned_from));
  }
  PrintRow("`realtime` in gray",
           Accuracies(EnrollAndMark(contenders.realtime, splits, Color::kRemoved)));
  PrintRow("`realtime`", Accuracies(EnrollAndMark(contenders.realtime, splits, Color::kKept)));
  for (const Baseline baseline : {Baseline::kPixels, Baseline::kHistogram}) {
    std::vector<MarksByLabel> marks(splits.size());
    for (size_t i = 0; i < splits.size(); ++i) marks[i] = MarkBaseline(baseline, splits[i]);
    PrintRow(baseline == Baseline::kPixels ? "RGB pixels" : "RGB histogram", Accuracies(marks));
  }
}

void PrintBackdropTable(const Contenders& contenders, std::span<const Split> splits) {
  std::vector<std::string> columns{"six objects"};
  for (const auto& entry : splits[0].tested) columns.push_back(entry.first);
  columns.insert(columns.end(), {"mean", "the source paper's mean"});
  PrintHeading(columns);
  for (const auto& model : {contenders.paper, contenders.realtime}) {
    const std::vector<MarksByLabel> marks = EnrollAndMark(model, splits, Color::kKept);
    const auto print = [&](std::string_view name, std::span<const MarksByLabel> runs,
                           double reported) {
      std::vector<double> figures;
      double mean = 0;
      for (const auto& entry : splits[0].tested) {
        Marks sum;
        for (MarksByLabel run : runs) {
          sum = {sum.right + run[entry.first].right, sum.tested + run[entry.first].tested};
        }
        figures.push_back(1.0 * sum.right / sum.tested);
        mean += figures.back() / splits[0].tested.size();
      }
      figures.insert(figures.end(), {mean, reported});
      PrintRow(fmt::format("`{}`, {}", model->preset(), name), figures);
    };
    print("all backdrops enrolled", std::span(marks).first(1), 0.952);
    print("one backdrop held out", std::span(marks).subspan(1), 0.955);
  }
}

void PrintAblationTable(const TrainingSet& training_set, std::vector<SceneSet> sets,
                        LearningOptions options) {
  const uint64_t seed = options.seed;
  const auto measure = [&](std::string_view name, Ablation ablation, uint64_t seed_offset = 0) {
    options.seed = seed + seed_offset;
    const auto model =
        std::make_shared<const RealtimeModel>(LearnAblated(ablation, training_set, options), "");
    std::vector<double> figures;
    for (SceneSet& set : sets) {
      const auto failures =
          AnswerTrials(IndexViews(model, set.views, Color::kKept), {}, set.scenes, [](double) {});
      if (!failures.empty()) throw Error(Error::Code::kInvalidArgument, failures[0]);
      const Score score = ScoreDetections(set.scenes, kDefaultThreshold);
      figures.insert(figures.end(), {score.average_precision.value_or(0), score.tally.Recall(),
                                     score.tally.Precision()});
    }
    PrintRow(name, figures);
  };
  std::vector<std::string> columns{"`realtime`, shortened learning"};
  for (const SceneSet& set : sets)
    columns.insert(columns.end(), {"`" + set.name + "` AP", "recall", "precision"});
  PrintHeading(columns);
  for (int i = 0; i < 3; ++i)
    measure(fmt::format("full model, seed {}", seed + i), Ablation::kNone, i);
  measure("IT untaught", Ablation::kUntaughtIt);
  measure("no trace", Ablation::kNoTrace);
  measure("shuffled frames", Ablation::kShuffledFrames);
  measure("random V2 and V4 weights", Ablation::kRandomWeights);
  measure("no normalization", Ablation::kNoNormalization);
  measure("uniform horizontal weights", Ablation::kUniformHorizontal);
  measure("V1 only", Ablation::kV1Only);
  measure("V1 and V2", Ablation::kV1AndV2);
}

}  // namespace ventral
