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

}  // namespace

Candidate MakeCandidate(const cv::Mat& bgr, const cv::Mat& mask) {
  Candidate candidate;
  CutOut& cut_out = candidate.view.cut_out;
  cut_out.bgr = FitWithin(bgr, kMaxViewSide).clone();
  cut_out.mask = ResizeMask(mask, cut_out.bgr.size());
  // Shrinking can make a wire-thin object vanish.
  if (cv::countNonZero(cut_out.mask) == 0) cut_out.mask = AsWeights(mask, cut_out.bgr.size()) > 0;
  candidate.thumbnail = Thumbnail(cut_out);
  candidate.sharpness = Sharpness(cut_out.bgr, cut_out.mask);
  return candidate;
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
