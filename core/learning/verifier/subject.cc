#include "core/learning/verifier/subject.h"

#include <array>
#include <opencv2/imgproc.hpp>

#include "core/learning/synthesis/scene.h"
#include "core/recognition/views/colors.h"

namespace ventral {
namespace {

constexpr std::array kViewCounts{1, 2, 4, 4, 6, 8, 16, 32};
constexpr float kStepDegrees = 55;  // Between views, at most.
constexpr int kMostSnapshots = 6;  // So few views are each from another height, and in other light.
constexpr float kSlenderShare = 0.35F;
constexpr float kGlossyShare = 0.4F;
constexpr float kColorlessShare = 0.15F;
constexpr float kMaimedShare = 0.2F;  // Of masks, which lack a part.
constexpr float kSmallShare = 0.2F;   // Enrolled at half the usual size.
constexpr float kBentShare = 0.4F;
constexpr float kRaiseDegrees = 16;
constexpr float kLightSwingDegrees = 25;

CutOut CutImperfectly(const TrainingSet& training_set, const CutOut& view, Random& random) {
  cv::Mat bgr = PickBackdrop(training_set, view.bgr.size(), random);
  view.bgr.copyTo(bgr, view.mask > 127);
  Relight(bgr, 0.6F, random);
  cv::Mat_<uint8_t> levels(4, 4);
  for (uint8_t& level : levels) level = cv::saturate_cast<uint8_t>(128 + random.Normal(45));
  cv::Mat threshold;
  cv::resize(levels, threshold, bgr.size());
  cv::Mat soft;
  const int reach = 3 + 2 * random.Below(5);
  cv::blur(view.mask, soft, {reach, reach});
  cv::Mat mask = soft > threshold;
  if (random.Chance(kMaimedShare)) {
    const cv::Point center{random.Below(mask.cols), random.Below(mask.rows)};
    cv::ellipse(mask, center, mask.size() / 3, 0, 0, 360, 0, cv::FILLED);
  }
  return {bgr, cv::countNonZero(mask) * 2 > cv::countNonZero(view.mask) ? mask : view.mask};
}

// Cameras differ in how they mix the colors, and in contrast.
cv::Mat Develop(const cv::Mat& bgr, Random& random) {
  const float amount = random.Between(0, 1);
  cv::Matx33f mix;
  for (float& share : mix.val) share = amount * random.Normal(0.15F);
  const cv::Matx33f colors =
      cv::Matx33f::eye() + mix * (cv::Matx33f::eye() - cv::Matx33f::all(1.0F / 3));
  const float contrast = std::exp(amount * random.Normal(0.25F));
  cv::Mat developed;
  cv::transform(bgr, developed, colors);
  developed.convertTo(developed, CV_8U, contrast, 110 * (1 - contrast));
  return developed;
}

}  // namespace

Subject::Subject(const TrainingSet& training_set, SyntheticObject thing, Random& random)
    : training_set_(&training_set),
      thing_(std::move(thing)),
      views_(random.Pick(kViewCounts)),
      first_degrees_(random.Between(0, 360)),
      width_(random.Chance(kSlenderShare) ? random.Between(0.35F, 0.7F) : 1),
      gloss_(random.Chance(kGlossyShare) ? random.Between(0.1F, 0.45F) : 0) {
  if (random.Chance(kColorlessShare)) gray_level_ = random.Between(40, 220);
}

Subject Subject::LookAlike(Random& random) const {
  Subject other = *this;
  other.thing_ = thing_.LookAlike(random);
  other.width_ *= random.Ratio(0.8F, 1.25F);
  return other;
}

// Someone who takes a few snapshots takes them of the side that will be seen.
float Subject::SpanDegrees() const { return std::min(360.0F, views_ * kStepDegrees); }

CutOut Subject::Finish(const CutOut& view, Random& random) const {
  const cv::Size size(std::max(1, cvRound(view.bgr.cols * width_)), view.bgr.rows);
  CutOut finished;
  cv::resize(view.bgr, finished.bgr, size, 0, 0, cv::INTER_AREA);
  cv::resize(view.mask, finished.mask, size, 0, 0, cv::INTER_AREA);
  if (gray_level_) {
    constexpr float kContrast = 0.6F;
    const cv::Mat gray = WithoutColor(finished.bgr);
    gray.convertTo(finished.bgr, CV_8U,
                   kContrast * *gray_level_ / (1 + cv::mean(gray, finished.mask)[0]),
                   (1 - kContrast) * *gray_level_);
  } else if (gloss_ > 0) {
    const cv::Mat room = PickBackdrop(*training_set_, size, random);
    cv::addWeighted(finished.bgr, 1 - gloss_ / 2, room, gloss_, -cv::mean(room)[1] * gloss_ / 2,
                    finished.bgr);
  }
  return Reshade(finished, random);
}

std::vector<CutOut> Subject::Enroll(Random& random) const {
  const double scale = random.Chance(kSmallShare) ? random.Between(0.35F, 0.6F) : 1;
  std::vector<CutOut> views;
  for (int i = 0; i < views_; ++i) {
    const float turn = first_degrees_ + SpanDegrees() * (i + 0.5F) / views_;
    const CutOut seen =
        views_ > kMostSnapshots ? Finish(thing_.View(turn), random) : Photograph(turn, random);
    CutOut& view = views.emplace_back(CutImperfectly(*training_set_, seen, random));
    const cv::Size size(cvCeil(view.bgr.cols * scale), cvCeil(view.bgr.rows * scale));
    for (cv::Mat* plane : {&view.bgr, &view.mask})
      cv::resize(*plane, *plane, size, 0, 0, cv::INTER_AREA);
  }
  return views;
}

CutOut Subject::Show(Random& random) const {
  return Photograph(first_degrees_ + random.Between(0, SpanDegrees()), random);
}

CutOut Subject::Photograph(float turn, Random& random) const {
  const float raise = random.Normal(kRaiseDegrees);
  CutOut view = Finish(thing_.View(turn, raise, random.Normal(kLightSwingDegrees)), random);
  view.bgr = Develop(view.bgr, random);
  return random.Chance(kBentShare) ? Bend(view, random) : view;
}

}  // namespace ventral
