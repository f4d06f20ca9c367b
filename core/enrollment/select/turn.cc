#include "core/enrollment/select/turn.h"

#include <algorithm>
#include <limits>
#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

// A turn has at least this many samples, and ends less than one such step from its start.
constexpr int kMinTurnSamples = 12;
constexpr float kMinTurnChange = 6;   // Levels by which the far side differs from the near one.
constexpr float kReturnShare = 0.65;  // Of that change, at most, remains after a whole turn.
constexpr float kAsGood = 1.15;       // Two turns match about as well as one; half a turn less so.
constexpr float kNoMatch = std::numeric_limits<float>::infinity();

// Distances between the sampled frames by their place in time. Some frames may have no candidate.
class Timeline {
 public:
  Timeline(const std::vector<Candidate>& candidates, double step)
      : distances_(ViewDistances(candidates)) {
    const int first = candidates.front().view.frame;
    const auto time_of = [&](const Candidate& one) {
      return cvRound((one.view.frame - first) / step);
    };
    rows_.assign(time_of(candidates.back()) + 1, -1);
    for (int i = 0; i < distances_.rows; ++i) rows_[time_of(candidates[i])] = i;
  }

  [[nodiscard]] int length() const { return static_cast<int>(rows_.size()); }

  // The mean distance between times a + k and b + k * direction, for k below `count`.
  [[nodiscard]] float Mismatch(int a, int b, int direction, int count) const {
    float sum = 0;
    float pairs = 0;
    for (int k = 0; k < count; ++k) {
      const int i = rows_[a + k];
      const int j = rows_[b + k * direction];
      if (i < 0 || j < 0) continue;
      sum += distances_(i, j);
      ++pairs;
    }
    return pairs > 0 ? sum / pairs : kNoMatch;
  }

  [[nodiscard]] float MismatchAtLag(int lag) const { return Mismatch(0, lag, 1, length() - lag); }

 private:
  cv::Mat1f distances_;
  std::vector<int> rows_;
};

// An object that is waved about also comes back to poses that it had before.
bool StaysInPlace(const std::vector<Candidate>& candidates) {
  constexpr double kMaxRoam = 0.3;  // Of its usual size.
  std::vector<cv::Point> middles;
  std::vector<int> sides;
  for (const Candidate& candidate : candidates) {
    const cv::Rect box = candidate.view.box;
    middles.push_back((box.tl() + box.br()) / 2);
    sides.push_back(std::max(box.width, box.height));
  }
  const cv::Rect roamed = cv::boundingRect(middles);
  return std::max(roamed.width, roamed.height) <= kMaxRoam * Median(std::move(sides));
}

// How closely the video mirrors itself in time around its best moment, as a swing to and fro does.
float BestReversal(const Timeline& timeline, int period) {
  const int reach = period / 4;
  float best = kNoMatch;
  for (int middle = reach; middle + reach < timeline.length(); ++middle) {
    const int skipped = reach / 2;  // Frames this close are alike in any video.
    for (const int offset : {0, 1}) {
      best = std::min(best, timeline.Mismatch(middle + skipped + 1, middle - skipped - 1 + offset,
                                              -1, reach - skipped));
    }
  }
  return best;
}

}  // namespace

std::optional<double> FindTurnPeriod(const std::vector<Candidate>& candidates, double step) {
  if (std::ssize(candidates) <= kMinTurnSamples || !StaysInPlace(candidates)) return std::nullopt;
  const Timeline timeline(candidates, step);

  // The mismatch at each lag, or none where the appearance has not yet gone away and come back.
  std::vector<float> returns(timeline.length(), kNoMatch);
  float farthest = 0;
  for (int lag = 1; lag < timeline.length(); ++lag) {
    const float mismatch = timeline.MismatchAtLag(lag);
    if (mismatch != kNoMatch) farthest = std::max(farthest, mismatch);
    if (lag >= kMinTurnSamples && farthest >= kMinTurnChange &&
        mismatch < kReturnShare * farthest &&
        mismatch <= timeline.MismatchAtLag(lag / kMinTurnSamples)) {
      returns[lag] = mismatch;
    }
  }
  const float closest = std::ranges::min(returns);
  if (closest == kNoMatch) return std::nullopt;
  int period = 0;
  while (returns[period] > kAsGood * closest) ++period;
  while (period + 1 < timeline.length() && returns[period + 1] < returns[period]) ++period;
  if (BestReversal(timeline, period) < kAsGood * returns[period]) return std::nullopt;
  // Two turns look just like one of a thing that is the same from behind.
  constexpr double kMostTurns = 1.8;
  if (timeline.length() > kMostTurns * period) return std::nullopt;
  // In a video of exactly one turn, the last frame is a step short of the first.
  constexpr int kSeamSamples = 2;
  return (period + kSeamSamples >= timeline.length() ? timeline.length() : period) * step;
}

}  // namespace ventral
