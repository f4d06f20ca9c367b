#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/geometry/overlap.h"
#include "core/enrollment/footage.h"
#include "core/enrollment/harvest.h"
#include "core/enrollment/segment/box.h"
#include "core/enrollment/segment/motion/fixed_camera.h"
#include "core/enrollment/segment/motion/moving_camera.h"
#include "core/enrollment/select/outliers.h"
#include "core/enrollment/select/turn.h"
#include "core/media/image.h"

namespace ventral {
namespace {

constexpr double kReadingShare = 0.4;  // Of the time that a video takes; for progress only.
constexpr double kFindingShare = 0.5;

constexpr int kMinFrameSide = 32;  // Pixels of a picture; optical flow needs as many.
constexpr int kEdgeLevels = 16;    // The local contrast that counts as an edge.
constexpr int kBlurRadius = 6;     // An edge is in focus when, of its rise over this many pixels,
constexpr double kAbruptShare = 0.42;     // this share comes within one.
constexpr double kMinEdgeShare = 0.002;   // Of a picture: the outline of a small, plain object.
constexpr double kMinFoundShare = 0.3;    // Of the frames. Less is someone walking past.
constexpr double kWellFoundShare = 0.6;   // Below this the user hears about it.
constexpr double kMinBoxAgreement = 0.6;  // Overlap of the given box and the moving thing's.

[[noreturn]] void RefuseVideo(const EnrollmentInput& video, const std::string& cause) {
  throw Error(Error::Code::kInvalidArgument, video.path.string() + ": no object found: " + cause);
}

bool ShowsDetail(const cv::Mat& picture) {
  cv::Mat denoised;
  cv::blur(picture, denoised, {3, 3});
  const cv::Mat contrast = LocalContrast(denoised);
  const cv::Mat abrupt = contrast >= kAbruptShare * LocalContrast(denoised, kBlurRadius);
  return Coverage(abrupt & (contrast >= kEdgeLevels)) >= kMinEdgeShare;
}

void CheckVisible(const EnrollmentInput& video, const Pictures& pictures) {
  if (std::min(pictures.front().cols, pictures.front().rows) < kMinFrameSide) {
    RefuseVideo(video, "the frames are too small or too narrow.");
  }
  constexpr size_t kChecked = 8;
  for (const size_t i : SpreadIndices(pictures.size(), kChecked)) {
    if (ShowsDetail(pictures[i])) return;
  }
  RefuseVideo(video,
              "the video is dark, blank or blurred. Film in good light, with the object in focus.");
}

Masks SegmentVideo(const EnrollmentInput& video, const Footage& footage) {
  const Pictures& pictures = footage.pictures;
  if (!video.box) {
    std::optional<Masks> masks = SegmentFromFixedCamera(pictures);
    return masks ? *std::move(masks) : SegmentFromMovingCamera(pictures);
  }
  const cv::Rect box =
      ScaleBox(BoxInFrame(video, footage.frame_size), footage.frame_size, pictures.front().size());
  // A plate gives better masks than following does, when both mean the same thing.
  std::optional<Masks> masks = SegmentFromFixedCamera(pictures);
  if (masks && Overlap(cv::boundingRect(masks->front()), box) >= kMinBoxAgreement) {
    return *std::move(masks);
  }
  return FollowBox(pictures, box);
}

void PlaceInTurn(Harvest& harvest, int step) {
  const std::optional<int> period = FindTurnPeriod(harvest.candidates, step);
  if (!period) return;
  const auto degrees = [&](int frames) {
    return 360 * static_cast<float>(frames) / static_cast<float>(*period);
  };
  const int first = harvest.candidates.front().view.frame;
  for (Candidate& candidate : harvest.candidates) {
    candidate.view.turn_degrees = degrees((candidate.view.frame - first) % *period);
  }
  harvest.turn_seen_degrees = degrees(harvest.candidates.back().view.frame - first + step);
}

}  // namespace

Harvest HarvestVideo(const EnrollmentInput& video, const HarvestProgress& progress) {
  const Footage footage =
      SampleVideo(video.path, [&](double share) { progress(kReadingShare * share); });
  CheckVisible(video, footage.pictures);
  const Masks masks = SegmentVideo(video, footage);
  progress(kReadingShare + kFindingShare);

  const std::vector<size_t> trusted = TrustedMasks(masks);
  const double found = static_cast<double>(trusted.size()) / static_cast<double>(masks.size());
  if (video.box && trusted.empty()) {
    RefuseVideo(video, "what is in the box is too small to follow. Film it from closer.");
  }
  if (!video.box && found < kMinFoundShare) {
    RefuseVideo(video,
                "nothing in the video stands out and moves on its own. Keep the camera still and "
                "turn the object in the middle of the frame, or give a box around it in the first "
                "frame.");
  }

  Harvest harvest;
  harvest.frames_read = footage.frames_read;
  if (found < kWellFoundShare) {
    harvest.advice.push_back("The object was found in only " +
                             std::to_string(cvRound(100 * found)) + "% of " + video.path.string() +
                             ". Keep all of it in the frame, and move it slowly.");
  }
  for (const size_t i : trusted) {
    const cv::Mat detail = DecodeImage(footage.jpegs[i]).bgr;
    Candidate candidate = CutCandidate(detail, masks[i]);
    candidate.from_video = true;
    candidate.view.source = video.path;
    candidate.view.frame = static_cast<int>(i) * footage.step;
    candidate.view.box = ScaleBox(candidate.view.box, detail.size(), footage.frame_size);
    harvest.candidates.push_back(std::move(candidate));
  }
  PlaceInTurn(harvest, footage.step);
  return harvest;
}

}  // namespace ventral
