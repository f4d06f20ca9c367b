#include "client/cli/watch/watch_sources.h"

#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "client/cli/frame_source.h"
#include "client/cli/output/camera_text.h"
#include "core/base/at_exit.h"
#include "core/base/sleep.h"
#include "core/media/camera.h"
#include "core/media/image.h"
#include "proto/cpp/timestamp.h"

namespace ventral {
namespace {

using WallClock = std::chrono::system_clock;

// False to stop.
using SendFrame = std::function<bool(v1::Frame, const cv::Mat& bgr, WallClock::time_point taken)>;

void SendFile(const std::string& path, bool paced, const std::stop_token& stop,
              const SendFrame& send) {
  FrameSource frames(path);
  const WallClock::time_point start = WallClock::now();
  while (std::optional<FrameSource::Item> item = frames.Next()) {
    const auto taken = start + std::chrono::duration_cast<WallClock::duration>(
                                   std::chrono::duration<double>(item->seconds));
    if (paced && !SleepUnlessStopped(taken - WallClock::now(), stop)) return;
    if (paced && item->bgr.empty()) item->bgr = ReadImage(path).Flat();
    if (!send(std::move(item->frame), item->bgr, taken)) return;
  }
}

// As JPEG: raw frames would fill a robot's wireless link, and queue up before the server sees them.
void SendCamera(const WatchArguments& arguments, const std::stop_token& stop,
                const SendFrame& send) {
  for (const auto camera = OpenCamera(arguments.source, stop, {.pin = arguments.camera_pin});;) {
    const CameraFrame next = camera->Next();
    v1::Frame frame;
    frame.set_image(EncodeJpeg(next.bgr));
    if (!send(std::move(frame), next.bgr, next.arrival)) return;
  }
}

// The pictures of the frames that have no result yet. Thread-safe.
class Unanswered {
 public:
  void Add(const cv::Mat& bgr) {
    const std::scoped_lock lock(mutex_);
    pictures_.push_back(bgr);
  }

  // Also lets go of those before it, which were dropped.
  cv::Mat Take(int64_t number) {
    const std::scoped_lock lock(mutex_);
    cv::Mat bgr;
    for (; first_ <= number && !pictures_.empty(); ++first_, pictures_.pop_front())
      bgr = pictures_.front();
    return bgr;
  }

 private:
  std::mutex mutex_;
  std::deque<cv::Mat> pictures_;
  int64_t first_ = 0;
};

}  // namespace

Sightings FromServerCamera(const Client& client, const std::string& name, bool pictures) {
  return [&client, name, pictures](const std::stop_token& stop, const auto& take) {
    CameraWatch watch = client.WatchCamera(name, pictures);
    const std::stop_callback cancel(stop, [&] { watch.Cancel(); });
    google::protobuf::RepeatedPtrField<v1::Event> events;
    while (!stop.stop_requested()) {
      const v1::WatchCameraResponse news = watch.Receive();
      events.MergeFrom(news.events());
      if (news.has_result()) {
        take({news.result(), news.camera().frames_dropped(),
              pictures ? DecodeImage(news.result().jpeg()).bgr : cv::Mat(), "",
              std::exchange(events, {})});
      } else if (news.camera().state() != v1::CAMERA_STATE_STREAMING) {
        take({{}, 0, {}, Describe(news.camera()), std::exchange(events, {})});
      }
    }
  };
}

Sightings FromLocalSource(const Client& client, const WatchArguments& arguments, bool pictures) {
  return [&client, arguments, pictures](const std::stop_token& stop, const auto& take) {
    v1::StreamSettings settings;
    settings.set_lossless(KindOfCamera(arguments.source) == CameraKind::kFile);
    settings.set_no_tracking(arguments.no_tracking);
    settings.set_name(arguments.name);
    RecognitionStream stream = client.OpenStream(settings, arguments.search.ToOptions());
    Unanswered unanswered;
    int64_t sent = 0;
    const SendFrame send = [&](v1::Frame frame, const cv::Mat& bgr, WallClock::time_point taken) {
      frame.set_id(std::to_string(sent++));
      *frame.mutable_timestamp() = ToMessage(taken);
      arguments.search.AddIntrinsics(frame);
      if (pictures) unanswered.Add(bgr);
      return stream.Send(std::move(frame));
    };
    std::packaged_task<void(std::stop_token)> sending([&](const std::stop_token& done) {
      const auto close = AtExit([&] { stream.Close(); });
      settings.lossless() ? SendFile(arguments.source, pictures, done, send)
                          : SendCamera(arguments, done, send);
    });
    std::future<void> all_sent = sending.get_future();
    const std::jthread sender(std::move(sending));
    // Whatever ends the receiving must also free a sender that is held up.
    const auto release = AtExit([&] { stream.Cancel(); });
    const std::stop_callback cancel(stop, [&] { stream.Cancel(); });
    while (const auto response = stream.Receive()) {
      Sighting sighting{
          {}, response->frames_dropped(), unanswered.Take(std::stoll(response->frame().id())), ""};
      *sighting.result.mutable_frame() = response->frame();
      *sighting.result.mutable_detections() = response->detections();
      sighting.events = response->events();
      take(std::move(sighting));
    }
    all_sent.get();
  };
}

}  // namespace ventral
