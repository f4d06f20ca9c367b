#include "core/learning/readout/vocabulary_learning.h"

#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"
#include "core/recognition/index/cell_search.h"

namespace ventral {
namespace {

constexpr int kWords = 1024;
constexpr size_t kNegativeScenes = 128;         // 12 KB each in the model file.
constexpr int kSceneCells = kNegativeSide + 2;  // The outermost cells see past the picture's edge.
constexpr int kClusteringRounds = 12;

std::vector<int> NearestCenters(const std::vector<Cell>& cells, const std::vector<Cell>& centers) {
  std::vector<const Cell*> queries;
  queries.reserve(cells.size());
  for (const Cell& cell : cells) queries.push_back(&cell);
  std::vector<int> nearest;
  nearest.reserve(cells.size());
  for (const Neighbors& found : SearchAll(queries, PackCells(centers))) {
    nearest.push_back(found.Id(found.BestLane()));
  }
  return nearest;
}

// k-means on the unit sphere.
std::vector<Cell> Cluster(const std::vector<Cell>& cells, int count, Random& random) {
  std::vector<Cell> centers(count);
  for (Cell& center : centers) center = random.Pick(cells);
  for (int round = 0; round < kClusteringRounds; ++round) {
    const std::vector<int> nearest = NearestCenters(cells, centers);
    std::vector<float> sums(centers.size() * kCellNumbers);
    const auto add = [&](const Cell& cell, int center) {
      for (int i = 0; i < kCellNumbers; ++i) sums[center * kCellNumbers + i] += cell[i];
    };
    for (int i = 0; i < count; ++i) add(centers[i], i);  // So that none is left empty.
    for (size_t i = 0; i < cells.size(); ++i) add(cells[i], nearest[i]);
    MakeCells(sums.data(), count, centers.data());
  }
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

// A room, one thing at about the fine scale, or four at about the coarse one.
cv::Mat StageScene(const TrainingSet& training_set, int number, Random& random) {
  constexpr float kSide = kSceneCells * kCellPixels;
  cv::Mat scene = PickBackdrop(training_set, cv::Size(kSide, kSide), random);
  const int across = number % 3;
  for (int i = 0; i < across * across; ++i) {
    const SyntheticObject thing(training_set, random.Below(1000), random);
    const cv::Point place(i % across, i / across);
    const Pose pose = Pose::Similar(0.9F * kSide / across, random.Normal(20),
                                    cv::Point2f(place.x + 0.5F, place.y + 0.5F) * kSide / across);
    Paste(Sprite(thing.View(random.Between(0, 360))), pose, scene);
  }
  Relight(scene, 1, random);
  return scene;
}

}  // namespace

void LearnVocabulary(const TrainingSet& training_set, int scenes, uint64_t seed,
                     const Progress& progress, Weights& weights) {
  constexpr size_t kKept = size_t{kNegativeSide} * kNegativeSide;
  const Cortex cortex(weights.cortex);
  const Readout readout(weights.readout);
  std::vector<Cell> cells(scenes * kKept);
  ForEachSeeded(scenes, seed, "words", progress, [&](int number, Random& random) {
    const CellGrid grid = readout.Read(cortex.Respond(StageScene(training_set, number, random)));
    for (size_t y = 0; y < kNegativeSide; ++y) {
      std::copy_n(&grid.At(1, static_cast<int>(y) + 1), kNegativeSide,
                  &cells[number * kKept + y * kNegativeSide]);
    }
  });
  Random random(seed, scenes);
  weights.words = Cluster(cells, kWords, random);
  weights.subwords = DivideWords(cells, weights.words, random);
  cells.resize(std::min(cells.size(), kNegativeScenes * kKept));
  weights.negatives = std::move(cells);
}

}  // namespace ventral
