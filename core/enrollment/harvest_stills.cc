#include <opencv2/imgproc.hpp>

#include "core/enrollment/box.h"
#include "core/enrollment/clutter.h"
#include "core/enrollment/harvest.h"
#include "core/enrollment/plain_backdrop.h"
#include "core/media/image.h"

namespace ventral {
namespace {

// A photo is read at no less than this many pixels a side, unless a box picks out a detail.
constexpr int kStillSide = 1024;

constexpr int kBoxWorkSide = 192;            // Pixels across a box with its surroundings.
constexpr double kMinStillCoverage = 0.002;  // Of the picture; less is a speck.

Candidate CutFromBox(const cv::Mat& bgr, cv::Rect box) {
  const cv::Rect area = PadBox(box, std::max(box.width, box.height) / 3 + 2, bgr.size());
  const cv::Mat picture = FitWithin(bgr(area), kBoxWorkSide);
  const cv::Rect inner = box - area.tl();
  Candidate candidate = CutCandidate(
      bgr(area), SegmentInBox(picture, ScaleBox(inner, area.size(), picture.size())), inner);
  candidate.view.box = box;
  return candidate;
}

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

}  // namespace

Harvest HarvestStills(const std::vector<EnrollmentInput>& stills, const HarvestProgress& progress) {
  std::vector<std::optional<Candidate>> cut(stills.size());
  std::vector<size_t> cluttered;
  Pictures clutter;
  for (size_t i = 0; i < stills.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(stills.size()));
    const Image image = ReadImage(stills[i].path, stills[i].box ? 0 : kStillSide);
    std::optional<cv::Mat> mask = AlphaMask(image);
    if (stills[i].box) {
      const cv::Rect box = BoxInFrame(stills[i], image.full_size);
      const bool masked = mask && cv::countNonZero((*mask)(box)) > 0;
      cut[i] = masked ? CutCandidate(image.bgr, *mask, box) : CutFromBox(image.bgr, box);
      continue;
    }
    const cv::Mat picture = FitWithin(image.bgr, kWorkSide);
    if (!mask) mask = SegmentOnPlainBackdrop(picture);
    if (!mask) {
      cluttered.push_back(i);
      clutter.push_back(picture);
    } else if (Coverage(*mask) >= kMinStillCoverage) {
      cut[i] = CutFromMask(image, *mask);
    }
  }

  Harvest harvest;
  harvest.frames_read = static_cast<int>(stills.size());
  if (!cluttered.empty()) {
    // Reading these again keeps only one photo in memory at a time.
    const Masks masks = SegmentInClutter(clutter);
    for (size_t k = 0; k < cluttered.size(); ++k) {
      cut[cluttered[k]] = CutFromMask(ReadImage(stills[cluttered[k]].path, kStillSide), masks[k]);
    }
    harvest.advice.emplace_back(
        "In stills with a busy background, the object was taken to be the thing in the middle. "
        "Check the cut-outs; a box or a plain backdrop makes them exact.");
  }
  for (size_t i = 0; i < stills.size(); ++i) {
    if (std::optional<Candidate>& candidate = cut[i]) {
      candidate->view.source = stills[i].path;
      harvest.candidates.push_back(*std::move(candidate));
    } else {
      harvest.advice.push_back(stills[i].path.filename().string() + " is blank and was left out.");
    }
  }
  return harvest;
}

}  // namespace ventral
