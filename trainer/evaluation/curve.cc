#include "trainer/evaluation/curve.h"

#include <algorithm>
#include <functional>

namespace ventral {

Curve TraceCurve(std::vector<Guess> guesses, int objects) {
  std::ranges::stable_sort(guesses, std::greater(), &Guess::score);
  Curve curve;
  Tally tally{.objects = objects};
  for (const Guess& guess : guesses) {
    ++(guess.right ? tally.hits : tally.false_alarms);
    curve.push_back({guess.score, tally});
  }
  return curve;
}

double AveragePrecision(const Curve& curve) {
  constexpr int kRecallSteps = 100;
  constexpr double kRecallStep = 1.0 / kRecallSteps;  // Multiplied, to round as pycocotools does.
  double sum = 0;
  double best = 0;
  auto point = curve.rbegin();
  for (int step = kRecallSteps; step >= 0; --step) {
    for (; point != curve.rend() && point->tally.Recall() >= step * kRecallStep; ++point) {
      best = std::max(best, point->tally.Precision());
    }
    sum += best;
  }
  return sum / (kRecallSteps + 1);
}

}  // namespace ventral
