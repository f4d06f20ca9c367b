#include "tests/bench/scenes/composition.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "core/learning/synthesis/scene.h"
#include "core/media/image.h"

namespace ventral {
namespace {

constexpr int kFrameWidth = 640;
constexpr int kFrameHeight = 480;
constexpr int kColumns = 3;  // Copies each get a cell of this grid, so that none hides another.
constexpr int kRows = 2;
constexpr int kCameraQuality = 90;

// The largest part of the photo that has a frame's shape.
cv::Mat FillFrame(const cv::Mat& photo) {
  const double scale = std::min(1.0 * photo.cols / kFrameWidth, 1.0 * photo.rows / kFrameHeight);
  const cv::Rect part(0, 0, cvCeil(kFrameWidth * scale), cvCeil(kFrameHeight * scale));
  cv::Mat frame;
  cv::resize(photo(part & cv::Rect({}, photo.size())), frame, {kFrameWidth, kFrameHeight});
  return frame;
}

Pose PickPose(const Condition& condition, int copy, Random& random) {
  const float side = condition.size * kFrameHeight;
  cv::Rect2f cell(0, 0, kFrameWidth, kFrameHeight);
  if (condition.copies > 1) {
    const int row = copy / kColumns;
    const cv::Size2f size(1.0F * kFrameWidth / kColumns, 1.0F * kFrameHeight / kRows);
    cell = {{size.width * (copy % kColumns), size.height * row}, size};
  }
  const cv::Point2f shift{random.Within((cell.width - side) / 2),
                          random.Within((cell.height - side) / 2)};
  const float tilt = random.Chance(0.5F) ? condition.tilt_degrees : -condition.tilt_degrees;
  return Pose::Similar(side, tilt, (cell.tl() + cell.br()) / 2 + shift);
}

// Covers a share of the object's pixels, from one of its four sides, with part of `cover`.
void Hide(const Sprite& view, const Pose& pose, float share, const cv::Mat& cover, cv::Mat& frame,
          Random& random) {
  const cv::Point2f center = cv::Point2f(kFrameWidth, kFrameHeight) / 2;
  cv::Mat alpha;
  cv::extractChannel(view.Draw({pose.linear, pose.offset - center}, frame.size()), alpha, 3);
  std::vector<cv::Point> pixels;
  cv::findNonZero(alpha > 127, pixels);
  const std::array<cv::Point, 4> directions{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  const cv::Point direction = random.Pick(directions);
  std::ranges::stable_sort(pixels, {}, [&](cv::Point pixel) { return pixel.dot(direction); });
  pixels.resize(cvRound(share * pixels.size()));
  const cv::Rect part = cv::boundingRect(pixels);
  cover(part).copyTo(frame(part));
}

}  // namespace

Composition Compose(const std::vector<Sprite>& views, const std::vector<cv::Mat>& backdrops,
                    const Condition& condition, Random random) {
  cv::Mat frame = FillFrame(random.Pick(backdrops));
  std::vector<cv::Rect> boxes;
  for (int copy = 0; copy < condition.copies; ++copy) {
    const Sprite& view = random.Pick(views);
    const Pose pose = PickPose(condition, copy, random);
    boxes.push_back(Paste(view, pose, frame));
    if (condition.hidden > 0) {
      Hide(view, pose, condition.hidden, FillFrame(random.Pick(backdrops)), frame, random);
    }
  }
  cv::multiply(frame, condition.gain, frame);
  return {DecodeImage(EncodeJpeg(frame, kCameraQuality)).bgr, boxes};
}

}  // namespace ventral
