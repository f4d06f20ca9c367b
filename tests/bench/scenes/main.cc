// Pastes cut-outs on backdrops, and prints a Markdown table of recall and false alarms under each
// condition, for galleries of several sizes.

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <opencv2/core/utility.hpp>
#include <set>

#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/learning/synthesis/training_set.h"
#include "core/recognition/glance.h"
#include "tests/bench/scenes/cast.h"
#include "tests/bench/scenes/composition.h"
#include "trainer/evaluation/score.h"

namespace ventral {
namespace {

constexpr const char* kFlags =
    "{@cut-outs  |    | a folder with a turn of stills for each object, as for learning}"
    "{@backdrops |    | a folder of photos, or a quoted pattern such as 'rooms/*.jpg'}"
    "{objects    | 40 | how many objects to pick}"
    "{frames     | 40 | frames for each condition; the objects take turns}"
    "{seed       | 1  | }";

constexpr int kMiddleGallery = 10;  // Objects: between one alone and all of them.

// For each actor, the index that it is in, when the cast is split into galleries of one size.
using Galleries = std::vector<std::shared_ptr<const Index>>;

Galleries SplitCast(const std::vector<Actor>& cast, size_t size,
                    const std::shared_ptr<const Model>& model) {
  Galleries galleries;
  for (size_t first = 0; first < cast.size(); first += size) {
    KnownObjects objects;
    for (size_t i = 0; i < size; ++i) objects.push_back(cast[(first + i) % cast.size()].enrolled);
    galleries.insert(galleries.end(), size, model->MakeIndex({objects}));
  }
  return galleries;
}

struct Stage {
  std::vector<Actor> cast;
  std::vector<cv::Mat> backdrops;
  std::vector<Galleries> splits;
  int frames;
  uint64_t seed;
};

// Every split sees the same frames.
void PrintRow(const Stage& stage, const Condition& condition) {
  std::vector trials(stage.splits.size(), std::vector<Trial>(stage.frames));
  tbb::parallel_for(0, stage.frames, [&](int frame) {
    const size_t number = frame % stage.cast.size();
    const Actor& actor = stage.cast[number];
    const Composition scene =
        Compose(actor.unseen, stage.backdrops, condition, Random(stage.seed, 1 + frame));
    for (size_t split = 0; split < trials.size(); ++split) {
      Trial& trial = trials[split][frame];
      for (const cv::Rect& box : scene.boxes) trial.truth.push_back({actor.enrolled->label, box});
      trial.answer = Look(stage.splits[split][number], scene.bgr);
    }
  });
  fmt::print("| {} |", condition.name);
  for (const std::vector<Trial>& split : trials) {
    const Tally tally = ScoreDetections(split, kDefaultThreshold).tally;
    fmt::print(" {} ({}) |", tally.objects > 0 ? fmt::format("{:.2f}", tally.Recall()) : "-",
               tally.false_alarms);
  }
  fmt::print("\n");
  std::fflush(stdout);
}

std::vector<cv::Mat> ReadBackdrops(const std::string& pattern) {
  std::vector<std::string> files;
  cv::glob(pattern, files);
  if (files.empty()) throw Error(Error::Code::kNotFound, "no backdrop matches " + pattern);
  std::vector<cv::Mat> backdrops(files.size());
  std::ranges::transform(files, backdrops.begin(), ReadBackdrop);
  return backdrops;
}

int MeasureScenes(const cv::CommandLineParser& flags) {
  const auto cut_outs = flags.get<std::string>("@cut-outs");
  const auto backdrops = flags.get<std::string>("@backdrops");
  const int objects = flags.get<int>("objects");
  const int frames = flags.get<int>("frames");
  const auto seed = flags.get<uint64_t>("seed");
  if (!flags.check() || backdrops.empty() || objects < 1 || frames < 1) {
    flags.printMessage();
    return 2;
  }
  const auto model = Model::Load(ShippedModelPath());
  Stage stage{{}, ReadBackdrops(backdrops), {}, frames, seed};
  stage.cast = PickCast(cut_outs, objects, *model, Random(seed));

  std::string rule = "| --- |";
  fmt::print("| recall (false alarms in {} frames) |", frames);
  for (const int size : std::set{1, std::min(kMiddleGallery, objects), objects}) {
    stage.splits.push_back(SplitCast(stage.cast, size, model));
    fmt::print(" {} enrolled |", size);
    rule += " --- |";
  }
  fmt::print("\n{}\n", rule);
  for (const Condition& condition : ListConditions()) PrintRow(stage, condition);
  return 0;
}

}  // namespace
}  // namespace ventral

int main(int argc, char** argv) try {
  cv::setNumThreads(0);
  return ventral::MeasureScenes({argc, argv, ventral::kFlags});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
