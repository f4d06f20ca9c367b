#include "core/recognition/stream/change.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace ventral {
namespace {

constexpr int kSamplesPerCell = 2;  // Along a side. A sample is the mean of many pixels.
// A sample has changed if a channel moved by these levels and a share of its own, so that things
// also show in a dim picture.
constexpr int kNoiseLevels = 5;
constexpr int kNoiseDivisor = 24;
constexpr int kFewestSamples = 4;  // The smallest object is 16 long.

cv::Mat1b ChangedSamples(const cv::Mat3b& now, const cv::Mat3b& before) {
  cv::Mat1b changed(now.size());
  for (int y = 0; y < now.rows; ++y) {
    for (int x = 0; x < now.cols; ++x) {
      const auto moved = [&](int c) {
        return std::abs(now(y, x)[c] - before(y, x)[c]) >
               kNoiseLevels + before(y, x)[c] / kNoiseDivisor;
      };
      changed(y, x) = moved(0) || moved(1) || moved(2) ? 1 : 0;
    }
  }
  return changed;
}

// Joins it with those that it overlaps.
void AddApart(cv::Rect added, std::vector<cv::Rect>& all) {
  while (std::erase_if(all, [&](const cv::Rect& other) {
           const bool overlaps = !(other & added).empty();
           if (overlaps) added |= other;
           return overlaps;
         }) > 0) {
  }
  all.push_back(added);
}

}  // namespace

cv::Mat Change::Thumbnail(const ImagePyramid& picture, cv::Size cells) {
  return picture.Resize(cells * kSamplesPerCell);
}

Change::Change(const ImagePyramid& picture, const cv::Mat& reference)
    : frame_(picture.size()), reference_(reference.clone()) {
  const cv::Mat now = picture.Resize(reference.size());
  const cv::Mat1b changed = ChangedSamples(now, reference);
  cv::Mat joined;
  cv::dilate(changed, joined, cv::Mat());
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(joined, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  for (const std::vector<cv::Point>& contour : contours) {
    const cv::Rect around = cv::boundingRect(contour);
    if (cv::countNonZero(changed(around)) >= kFewestSamples)
      AddApart(cv::boundingRect(changed(around)) + around.tl(), regions_);
  }
  for (const cv::Rect& region : regions_) now(region).copyTo(reference_(region));
}

std::vector<cv::Rect> Change::Cells(cv::Size grid, int margin) const {
  const auto cell_of = [&](cv::Point sample) {
    return cv::Point(sample.x * grid.width / reference_.cols,
                     sample.y * grid.height / reference_.rows);
  };
  const cv::Point one(1, 1);
  std::vector<cv::Rect> cells;
  for (const cv::Rect& region : regions_) {
    const cv::Rect touched(cell_of(region.tl()) - one * margin,
                           cell_of(region.br() - one) + one * (margin + 1));
    AddApart(touched & cv::Rect({}, grid), cells);
  }
  return cells;
}

cv::Rect2f Change::InFrame(const cv::Rect& samples) const {
  const float across = static_cast<float>(frame_.width) / reference_.cols;
  const float down = static_cast<float>(frame_.height) / reference_.rows;
  return {samples.x * across, samples.y * down, samples.width * across, samples.height * down};
}

cv::Rect2f Change::Bounds() const {
  cv::Rect all;
  for (const cv::Rect& region : regions_) all |= region;
  return InFrame(all);
}

float Change::ShareOf(const cv::Rect2f& box) const {
  float shared = 0;
  for (const cv::Rect& region : regions_) shared += (box & InFrame(region)).area();
  return shared / std::max(box.area(), InFrame({0, 0, 1, 1}).area());
}

}  // namespace ventral
