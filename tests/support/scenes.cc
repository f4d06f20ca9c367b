#include "tests/support/scenes.h"

#include <opencv2/core/utility.hpp>

#include "core/learning/synthesis/solid.h"
#include "core/media/video/video_writer.h"
#include "core/recognition/views/backdrop.h"

namespace ventral::testing {
namespace {

constexpr int kEnrolledSize = 200;        // Pixels: typical of a view cut from a 640 x 480 video.
constexpr uint64_t kVideoBackdrop = 999;  // Seen in no scene that is searched.

// As in the server. ThreadSanitizer could not follow the threads of OpenCV's own loops.
[[maybe_unused]] const bool kSerialOpenCv = (cv::setNumThreads(0), true);

cv::Rect Paste(const CutOut& object, cv::Point center, cv::Mat& frame) {
  const cv::Rect box(center - cv::Point(object.bgr.size() / 2), object.bgr.size());
  object.bgr.copyTo(frame(box), object.mask);
  return box;
}

float TurnAt(int step, int steps) { return 360 * static_cast<float>(step) / steps; }

}  // namespace

Scene ComposeScene(const SceneOptions& options) {
  cv::Mat bgr = GenerateBackdrop(options.frame, options.backdrop);
  const cv::Rect box =
      Paste(Solid(options.solid).Render(options.turn_degrees, options.size), options.center, bgr);
  return {bgr, box};
}

void WriteTurnVideo(const std::filesystem::path& path, uint64_t solid, int frames, cv::Size size) {
  const Solid object(solid);
  const cv::Mat room = GenerateBackdrop(size, kVideoBackdrop);
  VideoWriter video(path, size, 30);
  for (int i = 0; i < frames; ++i) {
    cv::Mat frame = room.clone();
    Paste(object.Render(TurnAt(i, frames), size.height * 2 / 3), cv::Point(size / 2), frame);
    video.Write(frame);
  }
  video.Finish();
}

Addition TurnOfSolid(const std::string& label, uint64_t solid, int views) {
  const Solid object(solid);
  Addition addition;
  addition.label = label;
  for (int i = 0; i < views; ++i) {
    const float turn = TurnAt(i, views);
    addition.views.push_back({EncodeView(object.Render(turn, kEnrolledSize), turn), {}});
  }
  return addition;
}

std::shared_ptr<const RealtimeModel> ShippedModel() {
  static const auto model =
      std::dynamic_pointer_cast<const RealtimeModel>(Model::Load(VENTRAL_MODEL));
  return model;
}

}  // namespace ventral::testing
