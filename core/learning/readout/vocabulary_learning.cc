#include "core/learning/readout/vocabulary_learning.h"

#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"
#include "core/recognition/index/clusters.h"
#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

constexpr int kWords = 1024;
constexpr size_t kNegativeScenes = 128;         // 12 KB each in the model file.
constexpr int kItNegativeScenes = 456;          // The same. They take over half of its 10 MB.
constexpr int kSceneCells = kNegativeSide + 2;  // The outermost cells see past the picture's edge.
constexpr size_t kKept = size_t{kNegativeSide} * kNegativeSide;
constexpr int kClusteringRounds = 12;
constexpr int kScenesPerGray = 5;
constexpr int kItScenesPerStaged = 16;  // Photos hold more real things than a stage does.

std::vector<Cell> Cluster(const std::vector<Cell>& cells, int count, Random& random) {
  std::vector<Cell> centers(count);
  for (Cell& center : centers) center = random.Pick(cells);
  RefineCenters(cells, kClusteringRounds, centers);
  return centers;
}

std::vector<Cell> DivideWords(const std::vector<Cell>& cells, const std::vector<Cell>& words,
                              Random& random) {
  std::vector<std::vector<Cell>> members;
  members.reserve(words.size());
  for (const Cell& word : words) members.push_back({word});
  const std::vector<int> nearest = NearestCenters(cells, words);
  for (size_t i = 0; i < cells.size(); ++i) members[nearest[i]].push_back(cells[i]);
  std::vector<Cell> subwords;
  for (const std::vector<Cell>& of_word : members) {
    std::ranges::copy(Cluster(of_word, kSubwords, random), std::back_inserter(subwords));
  }
  return subwords;
}

// A room with `across` x `across` things: one is at about the fine scale, and four at the coarse.
cv::Mat StageScene(const TrainingSet& training_set, int across, int cell_pixels, Random& random) {
  const float side = kSceneCells * cell_pixels;
  cv::Mat scene = PickBackdrop(training_set, cv::Size(side, side), random);
  for (int i = 0; i < across * across; ++i) {
    const SyntheticObject thing(training_set, random.Below(1000), random);
    const cv::Point place(i % across, i / across);
    const Pose pose = Pose::Similar(0.9F * side / across, random.Normal(20),
                                    cv::Point2f(place.x + 0.5F, place.y + 0.5F) * side / across);
    Paste(Sprite(thing.View(random.Between(0, 360))), pose, scene);
  }
  Relight(scene, 1, random);
  return scene;
}

template <typename Kind>
void KeepInner(const std::vector<Kind>& scene, size_t number, std::vector<Kind>& scenes) {
  for (size_t y = 0; y < kNegativeSide; ++y) {
    std::copy_n(&scene[(y + 1) * kSceneCells + 1], kNegativeSide,
                &scenes[number * kKept + y * kNegativeSide]);
  }
}

}  // namespace

void LearnItNegatives(const TrainingSet& training_set, int most_scenes, uint64_t seed,
                      const Progress& progress, Weights& weights) {
  const int scenes = std::min<int>(most_scenes, kItNegativeScenes);
  const V1 v1(weights.cortex.v1);
  const It it(weights.it);
  weights.it_negatives.resize(scenes * kKept);
  ForEachSeeded(scenes, seed, "negatives", progress, [&](int number, Random& random) {
    // IT sees a view at the coarse scale.
    const int across = number % kItScenesPerStaged == 0 ? 2 : 0;
    const CellGrid grid =
        it.Respond(v1.SimpleCells(StageScene(training_set, across, kItCellPixels, random)));
    std::vector<PackedCell> cells;
    cells.reserve(grid.cells.size());
    for (size_t i = 0; i < grid.cells.size(); ++i) cells.emplace_back(grid.cells[i], grid.tails[i]);
    KeepInner(cells, number, weights.it_negatives);
  });
}

void LearnVocabulary(const TrainingSet& training_set, int scenes, uint64_t seed,
                     const Progress& progress, Weights& weights) {
  const Cortex cortex(weights.cortex);
  const Readout readout(weights.readout);
  std::vector<Cell> cells(scenes * kKept);
  ForEachSeeded(scenes, seed, "words", progress, [&](int number, Random& random) {
    cv::Mat scene = StageScene(training_set, number % 3, kCellPixels, random);
    if ((number + 1) % kScenesPerGray == 0) scene = WithoutColor(scene);
    KeepInner(readout.Read(cortex.Respond(scene)).cells, number, cells);
  });
  Random random(seed, scenes);
  weights.words = Cluster(cells, kWords, random);
  weights.subwords = DivideWords(cells, weights.words, random);
  cells.resize(std::min(cells.size(), kNegativeScenes * kKept));
  weights.negatives = std::move(cells);
}

}  // namespace ventral
