#include <opencv2/imgproc.hpp>

#include "core/enrollment/harvest.h"
#include "core/enrollment/segment/box.h"
#include "core/enrollment/segment/clutter.h"
#include "core/enrollment/segment/plain_backdrop.h"
#include "core/media/image.h"

namespace ventral {
namespace {

// A photo is read at no less than this many pixels a side, unless a box picks out a detail.
constexpr int kStillSide = 1024;

constexpr int kBoxWorkSide = 192;            // Pixels across a box with its surroundings.
constexpr double kMinStillCoverage = 0.002;  // Of the picture; less is a speck.

// The opaque pixels, if there are enough others to mean a cut-out and not just rounded corners.
std::optional<cv::Mat> AlphaMask(const Image& image) {
  constexpr double kMaxOpaqueShare = 0.99;
  if (image.alpha.empty()) return std::nullopt;
  cv::Mat mask = image.alpha > 127;
  if (Coverage(mask) > kMaxOpaqueShare) return std::nullopt;
  return mask;
}

Candidate CutFromMask(const Image& image, const cv::Mat& mask) {
  Candidate candidate = CutCandidate(image.bgr, mask);
  candidate.view.box = ScaleBox(candidate.view.box, image.bgr.size(), image.full_size);
  return candidate;
}

// Cuts out stills one by one where it can, and the others together once all have been seen. Those
// are read a second time, which keeps only one photo in memory.
class StillCutter {
 public:
  explicit StillCutter(const std::vector<EnrollmentInput>& stills)
      : stills_(stills), cut_(stills.size()) {}

  void Look(size_t i) {
    const Image image = ReadImage(stills_[i].path, stills_[i].box ? 0 : kStillSide);
    if (stills_[i].box) {
      LookInBox(i, image);
      return;
    }
    const cv::Mat picture = FitWithin(image.bgr, kWorkSide);
    std::optional<cv::Mat> mask = AlphaMask(image);
    if (!mask) mask = SegmentOnPlainBackdrop(picture);
    if (!mask) {
      cluttered_.push_back(i);
      clutter_.push_back(picture);
    } else if (Coverage(*mask) >= kMinStillCoverage) {
      cut_[i] = CutFromMask(image, *mask);
    }
  }

  Harvest Finish() {
    CutBoxed();
    CutCluttered();
    Harvest harvest;
    harvest.frames_read = static_cast<int>(stills_.size());
    if (!cluttered_.empty()) {
      harvest.advice.emplace_back(
          "In stills with a busy background, the object was taken to be the thing in the middle. "
          "Check the cut-outs; a box or a plain backdrop makes them exact.");
    }
    for (size_t i = 0; i < stills_.size(); ++i) {
      const std::filesystem::path& path = stills_[i].path;
      if (std::optional<Candidate>& candidate = cut_[i]) {
        candidate->view.source = path;
        harvest.candidates.push_back(*std::move(candidate));
      } else {
        harvest.advice.push_back(path.string() + " is blank and was left out.");
      }
    }
    return harvest;
  }

 private:
  void LookInBox(size_t i, const Image& image) {
    const cv::Rect box = BoxInFrame(stills_[i], image.full_size);
    if (const auto mask = AlphaMask(image); mask && cv::countNonZero((*mask)(box)) > 0) {
      cut_[i] = CutCandidate(image.bgr, *mask, box);
      return;
    }
    const cv::Rect area = WithSurroundings(box, image.full_size);
    boxed_.push_back(i);
    box_areas_.push_back(FitWithin(image.bgr(area), kBoxWorkSide).clone());
    boxes_.push_back(ScaleBox(box - area.tl(), area.size(), box_areas_.back().size()));
  }

  void CutBoxed() {
    const Masks masks = SegmentInBoxes(box_areas_, boxes_);
    for (size_t k = 0; k < boxed_.size(); ++k) {
      const cv::Mat bgr = ReadImage(stills_[boxed_[k]].path).bgr;
      const cv::Rect box = BoxInFrame(stills_[boxed_[k]], bgr.size());
      Candidate candidate = CutCandidate(bgr(box), masks[k](boxes_[k]), {{}, box.size()});
      candidate.view.box = box;
      cut_[boxed_[k]] = std::move(candidate);
    }
  }

  void CutCluttered() {
    const Masks masks = SegmentInClutter(clutter_);
    for (size_t k = 0; k < cluttered_.size(); ++k) {
      const size_t i = cluttered_[k];
      cut_[i] = CutFromMask(ReadImage(stills_[i].path, kStillSide), masks[k]);
    }
  }

  const std::vector<EnrollmentInput>& stills_;
  std::vector<std::optional<Candidate>> cut_;

  std::vector<size_t> boxed_;
  Pictures box_areas_;
  std::vector<cv::Rect> boxes_;  // Within those areas.

  std::vector<size_t> cluttered_;
  Pictures clutter_;
};

}  // namespace

Harvest HarvestStills(const std::vector<EnrollmentInput>& stills, const HarvestProgress& progress) {
  StillCutter cutter(stills);
  for (size_t i = 0; i < stills.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(stills.size()));
    cutter.Look(i);
  }
  return cutter.Finish();
}

}  // namespace ventral
