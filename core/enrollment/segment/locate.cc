#include "core/enrollment/segment/locate.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/geometry/overlap.h"
#include "core/base/numeric/parallel_for.h"
#include "core/enrollment/patches/rows.h"
#include "core/enrollment/segment/guesses.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr float kLeastAffinity = 0.25F;  // Patches that are less alike have nothing in common.
constexpr float kSizePower = -0.05F;     // A larger blob holds more of its affinities by chance.
// A guess that is shared less well than this, against the best, takes in the table too.
constexpr float kWellShared = 0.85F;
// Less is asked of photos: a carton's like may stand on the shelf behind it, out to the border.
constexpr float kWellSharedInPhotos = 0.65F;
constexpr int kRoughPixels = 8;  // For each patch.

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
  // At this size a blob can fall apart, and the larger part need not be the one that was meant.
  const cv::Mat meant = AsWeights(guess.blobs[at], size).mul(Resize(guess.priors[at], size));
  return FillHoles(HeaviestPart(Resize(guess.scores[at], size) > guess.level, meant));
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

std::vector<float> MeanCohesions(const Sightings& sightings, const std::vector<Guess>& guesses) {
  cv::Mat1f cohesions(sightings.patches.size(), guesses.size());
  ParallelFor(sightings.patches.size(), [&](size_t i) {
    Cohesions(sightings.patches[i], i, guesses).copyTo(cohesions.row(i));
  });
  std::vector<float> means;
  cv::reduce(cohesions, means, 0, cv::REDUCE_AVG);
  return means;
}

// Only mildly, as the plain part of a turning cup changes nothing.
void DiscountWhatStandsStill(const Motion& motion, const std::vector<Guess>& guesses,
                             std::vector<float>& merits) {
  const cv::Mat hull = FillHull(motion.sweep);
  Maps swept;
  for (const cv::Mat& vacated : motion.vacated)
    swept.push_back(AsWeights(hull & ~vacated, guesses[0].blobs[0].size()));
  for (size_t i = 0; i < guesses.size(); ++i) merits[i] *= std::sqrt(MeanOver(guesses[i], swept));
}

double AreaOf(const Guess& guess) {
  double area = 0;
  for (const cv::Mat& blob : guess.blobs) area += cv::countNonZero(blob);
  return area;
}

// A photo is framed around the carton: not around the fruit that is printed on it, and not around
// the shelf, which runs out of the picture.
void FavorWhatIsFramed(const std::vector<Guess>& guesses, std::vector<float>& merits) {
  constexpr float kAreaPower = 0.2F;
  constexpr float kFreeBorderPower = 8;
  for (size_t i = 0; i < guesses.size(); ++i) {
    double free_border = 0;
    for (const cv::Mat& blob : guesses[i].blobs) {
      free_border += cv::mean(~blob, BorderBand(blob.size(), 1))[0] / 255 / guesses[i].blobs.size();
    }
    merits[i] *= std::pow(AreaOf(guesses[i]), kAreaPower) * std::pow(free_border, kFreeBorderPower);
  }
}

// Rounding moves a merit by about a hundredth, and differently on each processor. That must not
// decide between a pineapple and its body, so a tie goes to the one that is clearly more.
void FavorTheWholeInATie(const std::vector<Guess>& guesses, std::vector<float>& merits) {
  constexpr float kTie = 1.02F;
  constexpr double kClearlyMore = 1.25;
  const double best_area = AreaOf(guesses[std::ranges::max_element(merits) - merits.begin()]);
  for (size_t i = 0; i < guesses.size(); ++i) {
    if (AreaOf(guesses[i]) > kClearlyMore * best_area) merits[i] *= kTie;
  }
}

// Nobody reaches in to what moves only within the picture, as on a turntable.
bool MayBeHeld(const Sightings& sightings) {
  const cv::Mat& sweep = sightings.motion.sweep;
  return sweep.empty() ? !MarksAPerson(sightings)
                       : cv::countNonZero(sweep & BorderBand(sweep.size(), 2)) > 0;
}

}  // namespace

Location Locate(Sightings sightings, const cv::Mat1f& unrelated) {
  const bool may_be_held = MayBeHeld(sightings);
  if (!may_be_held) {
    for (Patches& patches : sightings.patches) patches.person = 0.0F;
  }
  const Clues clues = GatherClues(sightings, unrelated);
  const std::vector<Guess> guesses = MakeGuesses(sightings, clues);

  std::vector<float> merits = MeanCohesions(sightings, guesses);
  std::vector<float> supports(guesses.size(), 1);
  if (sightings.marked()) {
    for (size_t i = 0; i < guesses.size(); ++i)
      supports[i] = AgreementWithMarks(guesses[i], sightings.marks);
    Discount(supports, 1, merits);
  }
  if (std::ranges::none_of(sightings.marks,
                           [](const Marks& marks) { return marks.box.has_value(); })) {
    for (size_t i = 0; i < guesses.size(); ++i) supports[i] *= MeanOver(guesses[i], clues.shared);
    Discount(supports, sightings.video ? kWellShared : kWellSharedInPhotos, merits);
  }
  if (!sightings.motion.sweep.empty()) DiscountWhatStandsStill(sightings.motion, guesses, merits);

  std::vector<float> ranks = merits;
  if (!sightings.video && !sightings.marked()) {
    FavorWhatIsFramed(guesses, ranks);
    FavorTheWholeInATie(guesses, ranks);
  }

  const size_t best = std::ranges::max_element(ranks) - ranks.begin();
  Location location{{},
                    guesses[best].priors,
                    merits[best] * supports[best],
                    sightings.motion.vacated,
                    may_be_held};
  for (size_t i = 0; i < sightings.patches.size(); ++i)
    location.masks.push_back(RoughMask(guesses[best], i));
  return location;
}

}  // namespace ventral
