#pragma once

#include <vector>

namespace ventral {

struct Tally {
  int objects = 0;
  int hits = 0;
  int false_alarms = 0;

  // 1 when nothing was reported: nothing reported was wrong.
  [[nodiscard]] double Precision() const {
    return hits + false_alarms > 0 ? 1.0 * hits / (hits + false_alarms) : 1;
  }
  // 1 when there was nothing to find.
  [[nodiscard]] double Recall() const { return objects > 0 ? 1.0 * hits / objects : 1; }
};

struct Guess {
  float score;
  bool right;
};

struct CurvePoint {
  float threshold;
  Tally tally;
};

// A point after each guess, from the best score down.
using Curve = std::vector<CurvePoint>;

// Equal scores keep their order.
Curve TraceCurve(std::vector<Guess> guesses, int objects);

// COCO's definition: the mean, over the recalls r = 0, 0.01, ... 1, of the best precision at a
// recall of r or more, or of 0 where the curve never gets that far.
double AveragePrecision(const Curve& curve);

}  // namespace ventral
