#include "core/enrollment/select/candidate.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/enrollment/segment/mask.h"
#include "core/enrollment/segment/picture.h"

namespace ventral {
namespace {

constexpr int kThumbnailSide = 24;  // Shows a label's layout, but not a pixel's shift.

cv::Mat Thumbnail(const CutOut& cut_out) {
  const int side = std::max(cut_out.bgr.cols, cut_out.bgr.rows);
  cv::Mat square(side, side, CV_8UC3, cv::Scalar::all(128));
  const cv::Point corner((side - cut_out.bgr.cols) / 2, (side - cut_out.bgr.rows) / 2);
  cut_out.bgr.copyTo(square(cv::Rect(corner, cut_out.bgr.size())), cut_out.mask);
  cv::Mat thumbnail;
  cv::resize(square, thumbnail, {kThumbnailSide, kThumbnailSide}, 0, 0, cv::INTER_AREA);
  return thumbnail;
}

// Fine detail relative to coarse, so that a plain side does not count as a blurred one.
double Sharpness(const CutOut& cut_out) {
  const cv::Mat gray = Gray(cut_out.bgr);
  cv::Mat soft;
  cv::Mat softer;
  cv::blur(gray, soft, {3, 3});
  cv::blur(soft, softer, {7, 7});
  return cv::norm(gray, soft, cv::NORM_L2, cut_out.mask) /
         (1 + cv::norm(soft, softer, cv::NORM_L2, cut_out.mask));
}

Candidate CutAtFullMask(const cv::Mat& picture, const cv::Mat& mask, cv::Rect box) {
  Candidate candidate;
  CutOut& cut_out = candidate.view.cut_out;
  cut_out.bgr = FitWithin(picture(box), kMaxViewSide).clone();
  cut_out.mask = ResizeMask(mask(box), cut_out.bgr.size());
  // Shrinking can make a wire-thin object vanish.
  if (cv::countNonZero(cut_out.mask) == 0) cut_out.mask = FitWithin(mask(box), kMaxViewSide) > 0;
  candidate.view.box = box;
  candidate.thumbnail = Thumbnail(cut_out);
  candidate.sharpness = Sharpness(cut_out);
  return candidate;
}

}  // namespace

Candidate CutCandidate(const cv::Mat& picture, const cv::Mat& mask, cv::Rect box) {
  return CutAtFullMask(picture, ResizeMask(mask, picture.size()), box);
}

Candidate CutCandidate(const cv::Mat& picture, const cv::Mat& mask) {
  const cv::Mat full_mask = ResizeMask(mask, picture.size());
  return CutAtFullMask(picture, full_mask, cv::boundingRect(full_mask));
}

cv::Mat1f ViewDistances(const std::vector<Candidate>& candidates) {
  const int count = static_cast<int>(candidates.size());
  const double scale = 1 / std::sqrt(3.0 * kThumbnailSide * kThumbnailSide);
  cv::Mat1f distances(count, count, 0.0F);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < i; ++j) {
      distances(i, j) = distances(j, i) =
          static_cast<float>(scale * cv::norm(candidates[i].thumbnail, candidates[j].thumbnail));
    }
  }
  return distances;
}

}  // namespace ventral
