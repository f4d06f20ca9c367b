#include "core/enrollment/segment/locate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/base/numeric/parallel_for.h"
#include "core/base/numeric/quantile.h"
#include "core/enrollment/patches/rows.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

// How one guess leads to the next. Scores are shares of the usual peak.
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

constexpr float kLeastAffinity = 0.25F;  // Patches that are less alike have nothing in common.
constexpr float kSizePower = -0.05F;     // A larger blob holds more of its affinities by chance.
// A guess that is shared less well than this, against the best, takes in the table too.
constexpr float kWellShared = 0.85F;
constexpr int kRoughPixels = 8;  // For each patch.

struct Guess {
  Maps scores;
  float level = 0;
  Masks blobs;
  Maps priors;
};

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

// For each guess, the share of its blob's affinities that stay within it and off the border. A part
// of a thing has many with the other parts, and a stretch of the background with the border.
cv::Mat1f Cohesions(const Patches& picture, size_t at, const std::vector<Guess>& guesses) {
  cv::Mat1f affinities = cv::max(DotProducts(picture.vectors, picture.vectors) - kLeastAffinity, 0);
  affinities.diag() = 0.0F;
  cv::Mat1f blobs;
  for (const Guess& guess : guesses)
    blobs.push_back(AsWeights(guess.blobs[at], picture.grid()).reshape(1, 1));
  const cv::Mat1f ties = Product(blobs, affinities);
  const cv::Mat within = 1 - BorderMap(picture.grid()).reshape(1, 1);
  cv::Mat1f cohesions(1, blobs.rows, 0.0F);
  for (int i = 0; i < blobs.rows; ++i) {
    const double all = cv::sum(ties.row(i))[0];
    if (all > 0)
      cohesions(i) = ties.row(i).dot(blobs.row(i).mul(within)) / all *
                     std::pow(cv::mean(blobs.row(i))[0], kSizePower);
  }
  return cohesions;
}

float MeanOver(const Guess& guess, const Maps& maps) {
  double sum = 0;
  for (size_t i = 0; i < guess.blobs.size(); ++i) sum += cv::mean(maps[i], guess.blobs[i])[0];
  return sum / guess.blobs.size();
}

cv::Mat RoughMask(const Guess& guess, size_t at) {
  const cv::Size size = guess.scores[at].size() * kRoughPixels;
  return FillHoles(
      HeaviestPart(Resize(guess.scores[at], size) > guess.level, AsWeights(guess.blobs[at], size)));
}

// A doll, or a portrait.
bool MarksAPerson(const Sightings& sightings) {
  double marked = 0;
  double person = 0;
  for (size_t i = 0; i < sightings.marks.size(); ++i) {
    const cv::Mat1f map = MarksMap(sightings.marks[i], sightings.patches[i].grid());
    marked += cv::sum(map)[0];
    person += map.dot(sightings.patches[i].person);
  }
  return person > marked / 2;
}

// From 0 to 1.
float AgreementWithMarks(const Guess& guess, const std::vector<Marks>& marks) {
  std::vector<double> agreements;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i].empty()) continue;
    const cv::Mat mask = RoughMask(guess, i);
    if (const std::optional<cv::Rect>& box = marks[i].box)
      agreements.push_back(
          Overlap(ScaleBox(cv::boundingRect(mask), mask.size(), kMarksSize), *box));
    for (const cv::Point point : marks[i].points)
      agreements.push_back(guess.blobs[i].at<uint8_t>(PatchAt(point, guess.blobs[i].size())) /
                           255.0);
  }
  return cv::mean(agreements)[0];
}

// Lowers the merit of each guess whose support is less than `enough` times the best.
void Discount(const std::vector<float>& supports, float enough, std::vector<float>& merits) {
  const float full = std::max(1e-6F, enough * std::ranges::max(supports));
  for (size_t i = 0; i < merits.size(); ++i)
    merits[i] *= std::pow(std::clamp(supports[i] / full, 0.0F, 1.0F), 3);
}

}  // namespace

Location Locate(Sightings sightings, const cv::Mat1f& unrelated) {
  const size_t count = sightings.patches.size();
  const cv::Mat& sweep = sightings.motion.sweep;
  const bool on_turntable =
      !sweep.empty() && cv::countNonZero(sweep & BorderBand(sweep.size(), 2)) == 0;
  const bool may_be_held = !on_turntable && !MarksAPerson(sightings);
  if (!may_be_held) {
    for (Patches& patches : sightings.patches) patches.person = 0.0F;
  }
  const Clues clues = GatherClues(sightings, unrelated);
  const std::vector<Guess> guesses = Guesser(sightings, clues).GuessAll();
  cv::Mat1f cohesions(count, guesses.size());
  ParallelFor(count, [&](size_t i) {
    Cohesions(sightings.patches[i], i, guesses).copyTo(cohesions.row(i));
  });

  std::vector<float> merits(guesses.size());
  for (int i = 0; i < cohesions.cols; ++i) merits[i] = cv::mean(cohesions.col(i))[0];
  std::vector<float> supports(guesses.size(), 1);
  if (sightings.marked()) {
    for (size_t i = 0; i < guesses.size(); ++i)
      supports[i] = AgreementWithMarks(guesses[i], sightings.marks);
    Discount(supports, 1, merits);
  }
  if (std::ranges::none_of(sightings.marks,
                           [](const Marks& marks) { return marks.box.has_value(); })) {
    for (size_t i = 0; i < guesses.size(); ++i) supports[i] *= MeanOver(guesses[i], clues.shared);
    Discount(supports, kWellShared, merits);
  }
  if (!sightings.motion.sweep.empty()) {
    const cv::Mat hull = FillHull(sweep);
    Maps swept;
    for (const cv::Mat& vacated : sightings.motion.vacated)
      swept.push_back(AsWeights(hull & ~vacated, sightings.patches[0].grid()));
    // Only mildly, as the plain part of a turning cup changes nothing.
    for (size_t i = 0; i < guesses.size(); ++i) merits[i] *= std::sqrt(MeanOver(guesses[i], swept));
  }
  const size_t best = std::ranges::max_element(merits) - merits.begin();

  Location location{{},
                    guesses[best].priors,
                    merits[best] * supports[best],
                    sightings.motion.vacated,
                    may_be_held};
  for (size_t i = 0; i < count; ++i) location.masks.push_back(RoughMask(guesses[best], i));
  return location;
}

}  // namespace ventral
