#include "core/learning/synthesis/synthetic_object.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/learning/synthesis/scene.h"

namespace ventral {
namespace {

constexpr float kPhotographedShare = 0.3F;
constexpr float kPrintedShare = 0.25F;  // Of the others.
constexpr float kWrappedShare = 0.6F;   // Of the rest.
constexpr int kSolidPixels = 190;       // Its views come out near 150 pixels long.

const cv::Size kWrapping(160, 128);  // Half of one.

// Turns hues about the gray axis, and scales saturation and brightness.
cv::Matx33f PickRecoloring(Random& random) {
  const float angle = random.Chance(0.25F) ? 0 : random.Within(std::numbers::pi_v<float>);
  const float saturation =
      random.Chance(0.2F) ? random.Between(0, 0.4F) : random.Between(0.6F, 1.6F);
  const cv::Matx33f gray = cv::Matx33f::all(1.0F / 3);
  const cv::Matx33f across =
      cv::Matx33f(0, -1, 1, 1, 0, -1, -1, 1, 0) * std::numbers::inv_sqrt3_v<float>;
  const cv::Matx33f turned =
      (cv::Matx33f::eye() - gray) * std::cos(angle) + across * std::sin(angle);
  return (gray + turned * saturation) * random.Between(0.55F, 1.1F);
}

}  // namespace

SyntheticObject::SyntheticObject(const TrainingSet& training_set, int turn, Random& random)
    : material_(&training_set) {
  if (!training_set.turns.empty() && random.Chance(kPhotographedShare)) {
    turn_ = &training_set.turns[turn % training_set.turns.size()];
    recolor_ = PickRecoloring(random);
    return;
  }
  seed_ = random.Seed();
  solid_.emplace(seed_);
  if (random.Chance(kPrintedShare)) {
    const int side = kSolidPixels + 8;
    print_ = PickBackdrop(training_set, {side, side}, random);
  } else if (random.Chance(kWrappedShare)) {
    cv::hconcat(PickBackdrop(training_set, kWrapping, random),
                PickBackdrop(training_set, kWrapping, random), wrapping_);
    solid_->Paint(wrapping_);
  }
}

SyntheticObject SyntheticObject::LookAlike(Random& random) const {
  SyntheticObject other = *this;
  if (solid_) {
    other.solid_.emplace(seed_, random.Seed());
    if (!print_.empty()) other.print_ = PickBackdrop(*material_, print_.size(), random);
    if (!wrapping_.empty()) {
      // As the flavors of one brand differ: in a part of the label.
      other.wrapping_ = wrapping_.clone();
      const int rows = cvRound(wrapping_.rows * random.Between(0.15F, 0.8F));
      const cv::Rect band(0, random.Below(wrapping_.rows - rows), wrapping_.cols, rows);
      PickBackdrop(*material_, band.size(), random).copyTo(other.wrapping_(band));
      other.solid_->Paint(other.wrapping_);
    }
  } else {
    // Collections tend to keep objects of a kind next to each other.
    const std::vector<Turn>& turns = material_->turns;
    other.turn_ = &turns[(turn_ - turns.data() + 1) % turns.size()];
    if (other.turn_ == turn_) other.recolor_ = PickRecoloring(random);
  }
  return other;
}

CutOut SyntheticObject::View(float turn_degrees, float raise_degrees, float swing_degrees) const {
  CutOut view;
  if (solid_) {
    view = solid_->Render(turn_degrees, kSolidPixels, raise_degrees, swing_degrees);
    if (print_.empty()) return view;
    const cv::Size spare = print_.size() - view.bgr.size();
    view.bgr = print_(cv::Rect(cv::Point(spare / 2), view.bgr.size()));
  } else {
    const int count = static_cast<int>(turn_->size());
    view = (*turn_)[(cvRound(turn_degrees * count / 360) % count + count) % count];
  }
  cv::Mat recolored;
  cv::transform(view.bgr, recolored, recolor_);
  return {recolored, view.mask};
}

}  // namespace ventral
