#include "tests/support/steadiness.h"

#include "core/learning/matrix.h"

namespace ventral {

double Correlation(std::span<const float> a, std::span<const float> b) {
  const auto unit = [](std::span<const float> values) -> Row {
    const Eigen::Map<const Row> row(values.data(), std::ssize(values));
    return (row.array() - row.mean()).matrix().normalized();
  };
  return unit(a).dot(unit(b));
}

double Steadiness(const Cortex& cortex, const std::vector<Clip>& clips,
                  Sheet<uint8_t> Activity::*area) {
  constexpr size_t kLag = 2;  // Frames.
  std::vector<std::array<std::vector<float>, 2>> series;
  for (const Clip& clip : clips) {
    for (const size_t late : {0, 1}) {
      const Sheet<uint8_t> sheet = cortex.Respond(clip[late * kLag]).*area;
      series.resize(sheet.neurons());
      for (int y = 1; y + 1 < sheet.height(); ++y) {
        for (int x = 1; x + 1 < sheet.width(); ++x) {
          for (int i = 0; i < sheet.neurons(); ++i) series[i][late].push_back(sheet.At(x, y)[i]);
        }
      }
    }
  }
  double sum = 0;
  for (const auto& [early, late] : series) sum += Correlation(early, late);
  return sum / series.size();
}

}  // namespace ventral
