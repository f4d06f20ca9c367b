#include "core/learning/paper/paper_readout.h"

#include <Eigen/Eigenvalues>

#include "core/learning/matrix.h"
#include "core/learning/verifier/verifier_learning.h"
#include "core/recognition/classify/signatures.h"

namespace ventral {
namespace {

constexpr int kSignatureNumbers = 512;
constexpr float kTurnFloor = 0.01F;  // Relative to the mean change; less would fit the few objects.
constexpr size_t kChangeStep = 24;   // Of a turn: changes are measured over 15 degrees.
constexpr size_t kRehearsedViews = 6;

// The main components of the rows, one a row, through their Gram matrix, which is the smaller.
Matrix MainComponents(const Matrix& centered) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(TimesTransposed(centered, centered));
  const Eigen::Index count = std::min<Eigen::Index>(kSignatureNumbers, centered.rows() / 2);
  Matrix components = TransposedTimes(solver.eigenvectors().rightCols(count), centered);
  for (auto component : components.rowwise()) component.normalize();
  return components;
}

// Enrolls half of the objects from a few views; the other half are strangers.
VerifierWeights CalibratePaper(const std::vector<std::vector<cv::Mat>>& v4,
                               const PaperWeights& weights, uint64_t seed) {
  std::vector<std::shared_ptr<const KnownObject>> objects;
  for (size_t turn = 0; turn < v4.size() / 2; ++turn) {
    std::vector<KnownView> views;
    for (size_t i = 0; i < kRehearsedViews; ++i) {
      ViewFeatures features;
      features.signature =
          PaperSignature(weights.cortex, v4[turn][i * v4[turn].size() / kRehearsedViews]);
      views.emplace_back(i, std::nullopt, std::move(features));
    }
    objects.push_back(std::make_shared<const KnownObject>("", std::move(views)));
  }
  std::vector<Outcome> outcomes;
  for (int turn = 0; turn < std::ssize(v4); ++turn) {
    for (const cv::Mat& frame : v4[turn]) {
      const NearestObjects nearest =
          CompareSignatures(objects, PaperSignature(weights.cortex, frame));
      const auto measured = nearest.Measure();
      outcomes.push_back(
          {{measured.begin(), measured.end()}, nearest.similarities[0].second == turn});
    }
  }
  return LearnVerifier(outcomes, seed);
}

}  // namespace

void LearnPaperReadout(const std::vector<std::vector<cv::Mat>>& v4, uint64_t seed,
                       PaperWeights& weights) {
  std::vector<float> values;
  std::vector<Eigen::Index> later;  // For each frame, one further along its turn.
  for (const std::vector<cv::Mat>& turn : v4) {
    const size_t first = later.size();
    for (size_t i = 0; i < turn.size(); ++i) {
      values.insert(values.end(), turn[i].begin<float>(), turn[i].end<float>());
      later.push_back(first + (i + std::max<size_t>(1, turn.size() / kChangeStep)) % turn.size());
    }
  }
  Matrix responses = Eigen::Map<Matrix>(values.data(), std::ssize(later), kPaperV4.neurons());
  const Row mean = responses.colwise().mean();
  responses.rowwise() -= mean;
  const Matrix components = MainComponents(responses);
  const Matrix reduced = TimesTransposed(responses, components);
  const Matrix changes = reduced - reduced(later, Eigen::all);
  Eigen::MatrixXf spread = TransposedTimes(changes, changes);
  spread.diagonal().array() += kTurnFloor * spread.diagonal().mean() + 1e-9F;
  const Matrix projection = Times(
      Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf>(spread).operatorInverseSqrt(), components);
  weights.cortex.mean.assign(mean.begin(), mean.end());
  weights.cortex.projection.assign(projection.data(), projection.data() + projection.size());
  weights.ranking = CalibratePaper(v4, weights, seed);
}

}  // namespace ventral
