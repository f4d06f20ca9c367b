#include "core/enrollment/segment/guesses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/numeric/quantile.h"

namespace ventral {
namespace {

// How one guess leads to the next.
struct Refinement {
  float ridge;
  float level;  // The object is the blob above it,
  float floor;  // weighted by its scores above this.
};
constexpr Refinement kNarrow{0.3F, 0.4F, 0.5F};
constexpr Refinement kSettle{4, 0.4F, 0.2F};
constexpr Refinement kWiden{4, 0.3F, 0.1F};
constexpr int kRefinements = 3;  // In a row.
constexpr std::array kLevels{0.2F, 0.3F, 0.4F, 0.55F};

class Guesser {
 public:
  Guesser(const Sightings& sightings, const Clues& clues)
      : sightings_(sightings), clues_(clues), discriminant_(sightings.patches) {}

  // Narrowing finds a small object on a patterned cloth, and widening the rest of it.
  std::vector<Guess> GuessAll() {
    const Weights first{clues_.object, clues_.background};
    Weights narrow = first;
    for (int i = 0; i < kRefinements; ++i) {
      if (i == kRefinements - 1) Repeat(kWiden, narrow);
      narrow = Refine(kNarrow, narrow);
    }
    Repeat(kSettle, first);
    if (sightings_.marked()) Repeat(kWiden, first);
    return std::move(guesses_);
  }

 private:
  struct Weights {
    Maps object, background;
  };

  void Repeat(const Refinement& how, Weights weights) {
    for (int i = 0; i < kRefinements; ++i) weights = Refine(how, weights);
  }

  Weights Refine(const Refinement& how, const Weights& weights) {
    Maps scores = discriminant_.Score(weights.object, weights.background, how.ridge, 1);
    const double peak = UsualPeak(scores);
    for (size_t i = 0; i < scores.size(); ++i)
      scores[i] = scores[i].mul(1 - sightings_.patches[i].person, 1 / peak);
    for (const float level : kLevels) guesses_.push_back(CutAt(scores, level));

    const Masks blobs = CutAt(scores, how.level).blobs;
    Weights next;
    for (size_t i = 0; i < scores.size(); ++i) {
      const bool boxed = sightings_.marks[i].box.has_value();
      const cv::Size grid = scores[i].size();
      next.object.push_back(
          boxed ? clues_.object[i]
                : cv::Mat1f(AsWeights(blobs[i], grid).mul(cv::max(scores[i] - how.floor, 0))));
      next.background.push_back(
          clues_.background[i].mul(AsWeights(~Grow(blobs[i], boxed ? 0 : 1), grid)) +
          sightings_.patches[i].person);
    }
    return next;
  }

  static double UsualPeak(const Maps& scores) {
    constexpr double kTiny = 1e-6;
    std::vector<double> peaks;
    for (const cv::Mat1f& map : scores) peaks.push_back(*std::max_element(map.begin(), map.end()));
    return std::max(kTiny, Median(peaks));
  }

  // In a video with marks, the object is followed from them, both ways.
  [[nodiscard]] Guess CutAt(const Maps& scores, float level) const {
    const std::vector<Marks>& marks = sightings_.marks;
    const ptrdiff_t start = std::ranges::find_if_not(marks, &Marks::empty) - marks.begin();
    const bool followed = sightings_.video && start < std::ssize(marks);
    Guess guess{scores, level, Masks(scores.size()), clues_.prior};
    const auto find = [&](ptrdiff_t i, ptrdiff_t before) {
      if (followed && marks[i].empty())
        guess.priors[i] = Follow(guess.priors[before], guess.blobs[before]);
      guess.blobs[i] = FillHoles(
          HeaviestPart(scores[i] > level, cv::max(scores[i] - level, 0).mul(guess.priors[i])));
    };
    for (ptrdiff_t i = start; i < std::ssize(marks); ++i) find(i, i - 1);
    for (ptrdiff_t i = start - 1; i >= 0; --i) find(i, i + 1);
    return guess;
  }

  // High where the object was expected and found in the picture before.
  static cv::Mat1f Follow(const cv::Mat1f& prior, const cv::Mat& blob) {
    constexpr float kFalloff = 0.1F;  // For each squared patch.
    const cv::Moments moments = cv::moments(prior.mul(AsWeights(blob, blob.size())));
    if (moments.m00 <= 0) return prior;
    const cv::Point2d center(moments.m10 / moments.m00, moments.m01 / moments.m00);
    cv::Mat1f next(prior.size());
    for (int y = 0; y < next.rows; ++y) {
      for (int x = 0; x < next.cols; ++x) {
        const cv::Point2d offset = cv::Point2d(x, y) - center;
        next(y, x) = std::pow(1 + kFalloff * offset.dot(offset), -2);
      }
    }
    return next;
  }

  const Sightings& sightings_;
  const Clues& clues_;
  Discriminant discriminant_;
  std::vector<Guess> guesses_;
};

}  // namespace

std::vector<Guess> MakeGuesses(const Sightings& sightings, const Clues& clues) {
  return Guesser(sightings, clues).GuessAll();
}

}  // namespace ventral
