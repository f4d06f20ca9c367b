#include "server/uploads/recording.h"

#include <thread>
#include <utility>

#include "core/media/image.h"

namespace ventral {
namespace {

using Seconds = std::chrono::duration<float>;

constexpr float kUsualSeconds = 8;
constexpr int kMostSeconds = 60;
constexpr int kFrames = 96;  // As many as an enrollment usually chooses from.

// One frame of MJPEG as a web camera sends it, which takes no encoder to write.
std::string ToPart(const std::string& jpeg) {
  return "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size()) +
         "\r\n\r\n" + jpeg + "\r\n";
}

}  // namespace

void Record(const v1::CameraRecording& recording, Cameras& cameras, Spool& spool,
            const std::function<bool(float)>& on_progress) {
  const float seconds = recording.has_seconds() ? recording.seconds() : kUsualSeconds;
  if (!(seconds >= 1 && seconds <= kMostSeconds)) {
    throw Error(Error::Code::kInvalidArgument,
                "seconds must be from 1 to " + std::to_string(kMostSeconds));
  }
  const CameraFeed& camera = cameras.Find(recording.camera());
  v1::EnrollmentFile file;
  file.set_name("camera " + camera.name());
  if (recording.has_box()) *file.mutable_box() = recording.box();
  spool.StartFile(file);

  const auto start = std::chrono::steady_clock::now();
  Timestamp previous;
  for (int i = 1; i <= kFrames; ++i) {
    const CameraFrame frame = camera.NewestFrame();
    if (std::exchange(previous, frame.arrival) != frame.arrival)
      spool.Append(ToPart(EncodeJpeg(frame.bgr)));
    const float share = static_cast<float>(i) / kFrames;
    if (!on_progress(share)) throw Error(Error::Code::kCancelled, "the enrollment was cancelled");
    const auto due =
        start + std::chrono::duration_cast<std::chrono::nanoseconds>(Seconds(share * seconds));
    // Encoding that cannot keep up costs frames, and does not lengthen the recording.
    if (std::chrono::steady_clock::now() - start > Seconds(seconds)) return;
    std::this_thread::sleep_until(due);
  }
}

}  // namespace ventral
