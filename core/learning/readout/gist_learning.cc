#include "core/learning/readout/gist_learning.h"

#include "core/learning/matrix.h"
#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"
#include "core/recognition/views/view_drawing.h"

namespace ventral {
namespace {

constexpr float kPhotoShare = 0.5F;  // Of the views: a piece of a photo, in a thing's outline.
constexpr int kRounds = 8;

// Gram-Schmidt.
Matrix Orthonormal(Matrix rows) {
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    for (Eigen::Index j = 0; j < i; ++j) rows.row(i) -= rows.row(i).dot(rows.row(j)) * rows.row(j);
    rows.row(i).normalize();
  }
  return rows;
}

}  // namespace

DenseWeights LearnGist(const TrainingSet& training_set, const RealtimeModel& model, int views,
                       uint64_t seed, const Progress& progress) {
  Matrix inputs(views, kGistInputs);
  ForEachSeeded(views, seed, "gists", progress, [&](int number, Random& random) {
    CutOut view = SyntheticObject(training_set, number, random).View(random.Between(0, 360));
    if (random.Chance(kPhotoShare)) view.bgr = PickBackdrop(training_set, view.bgr.size(), random);
    const std::vector<uint8_t> bytes = GistInputs(DrawItFeatures(model, view));
    for (int i = 0; i < kGistInputs; ++i) inputs(number, i) = bytes[i] - kCellZero;
    inputs.row(number).normalize();
  });
  Random random(seed, views);
  Matrix axes = NormalMatrix(kCellNumbers, kGistInputs, 1, random);
  for (int round = 0; round < kRounds; ++round)
    axes = Orthonormal(Times(TimesTransposed(axes, inputs), inputs));
  // Turned at random, they share the variance, and so the range of a byte.
  axes = Times(Orthonormal(NormalMatrix(kCellNumbers, kCellNumbers, 1, random)), axes);
  return Quantize(axes, Row::Zero(kCellNumbers), Row::Constant(kGistInputs, kCellZero));
}

}  // namespace ventral
