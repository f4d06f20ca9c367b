#include "core/learning/areas/horizontal_learning.h"

#include "core/learning/areas/rules.h"
#include "core/learning/matrix.h"

namespace ventral {
namespace {

constexpr float kRate = 0.004F;
constexpr int kTypicalClips = 32;
constexpr int kPlacesPerSide = 3;  // Neighboring columns of one clip would teach the same.

}  // namespace

float ClipEnergies::Mean() const {
  const int sample = std::min(clips, kTypicalClips);
  double sum = 0;
  for (int clip = 0; clip < sample; ++clip) {
    const Sheet<float> means = MeanEnergies(record(clip)[0]);
    for (int y = 0; y < means.height(); ++y) {
      sum += Eigen::Map<const Row>(means.At(0, y), means.width()).mean() / means.height();
    }
  }
  return static_cast<float>(sum / sample) + 1e-6F;
}

HorizontalWeights LearnHorizontal(const ClipEnergies& energies) {
  const int clips = energies.clips;
  const float typical = energies.Mean();
  const int neurons = energies.record(0)[0].neurons();
  Matrix weights = Matrix::Constant(neurons, kHorizontalColumns, 1.0F / kHorizontalColumns);
  Row floors = Row::Constant(neurons, kLeastFloor * typical);
  for (int clip = 0; clip < clips; ++clip) {
    const Recording<float> recording = energies.record(clip);
    const float rate = kRate * (1 - 1.0F * clip / clips);
    Matrix variances(kPlacesPerSide * kPlacesPerSide, neurons);
    for (size_t frame = 0; frame < recording.size(); ++frame) {
      const Sheet<float> means = MeanEnergies(recording[frame]);
      for (int place = 0; place < variances.rows(); ++place) {
        const int x = (1 + place % kPlacesPerSide) * means.width() / (kPlacesPerSide + 1);
        const int y = (1 + place / kPlacesPerSide) * means.height() / (kPlacesPerSide + 1);
        Eigen::Matrix<float, 1, kHorizontalColumns> around;
        for (int n = 0; n < kHorizontalColumns; ++n)
          around[n] = *means.At(x + n % 3 - 1, y + n / 3 - 1);
        for (int neuron = 0; neuron < neurons; ++neuron) {
          const float energy = recording[frame].At(x, y)[neuron];
          float& variance = variances(place, neuron);
          variance = frame == 0 ? energy : NextTrace(variance, energy, kVarianceMemory);
          around[kHorizontalColumns / 2] = *means.At(x, y) - energy / neurons;
          DescendHorizontal(weights.row(neuron), floors[neuron], around, variance, typical, rate);
        }
      }
    }
  }
  const Matrix by_neighbor = weights.transpose();
  floors = floors.cwiseMax(kLeastFloor * typical);
  return {{by_neighbor.data(), by_neighbor.data() + by_neighbor.size()},
          {floors.begin(), floors.end()}};
}

}  // namespace ventral
