#include "server/cameras/camera_feed.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "core/base/at_exit.h"
#include "core/base/current_error.h"
#include "core/base/sleep.h"
#include "core/base/text.h"
#include "core/media/image.h"
#include "proto/cpp/timestamp.h"
#include "server/services/detection_messages.h"
#include "server/services/frame_messages.h"

namespace ventral {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kFirstRetry(250);
constexpr milliseconds kLongestRetry(2000);  // Leaves time for a key frame within five seconds.

// A frame is current for two of its camera's intervals, within these bounds.
constexpr std::chrono::nanoseconds kLeastCurrent = milliseconds(1000);
constexpr std::chrono::nanoseconds kMostCurrent = milliseconds(3000);

}  // namespace

CameraFeed::CameraFeed(CameraSpec spec, ServingContext& serving)
    : spec_(std::move(spec)),
      serving_(serving),
      stream_(serving.OpenStream({"camera", spec_.name}, {})) {
  status_.set_name(spec_.name);
  status_.set_state(v1::CAMERA_STATE_CONNECTING);
  reader_ = std::jthread([this](const std::stop_token& stop) { Read(stop); });
}

void CameraFeed::Stop() { reader_ = {}; }

void CameraFeed::Read(const std::stop_token& stop) {
  const CameraOptions options{.pin = spec_.pin, .on_damaged_frame = [this] { CountDamage(); }};
  for (milliseconds pause = kFirstRetry;; pause = std::min(2 * pause, kLongestRetry)) {
    try {
      for (const auto camera = OpenCamera(spec_.source, stop, options);; pause = kFirstRetry)
        Push(camera->Next());
    } catch (...) {
      if (!stop.stop_requested()) Fail(CurrentError(), stream_->Interrupt());
    }
    if (!SleepUnlessStopped(pause, stop)) return;
  }
}

void CameraFeed::CountDamage() {
  const std::scoped_lock lock(mutex_);
  status_.set_frames_damaged(status_.frames_damaged() + 1);
}

void CameraFeed::Push(const CameraFrame& frame) {
  {
    const std::scoped_lock lock(mutex_);
    newest_ = frame;
  }
  v1::Frame stamp;
  stamp.set_id(std::to_string(frames_read_++));
  *stamp.mutable_timestamp() = ToMessage(frame.arrival);
  FrameJob job;
  job.picture = frame.bgr;
  job.query.min_size = serving_.min_size;
  job.query.intrinsics = spec_.intrinsics;
  job.reply = [this, frame, stamp, arrival = job.arrival](const FrameResult& result) {
    result.error ? Fail(*result.error) : Publish(frame, stamp, arrival, result);
  };
  stream_->Push(std::move(job), frame.arrival);
}

void CameraFeed::Publish(const CameraFrame& frame, const v1::Frame& stamp,
                         Clock::time_point arrival, const FrameResult& result) {
  const std::scoped_lock lock(mutex_);
  if (arrival < failed_) {  // It was at work while the camera failed.
    if (!result.answer.events.empty()) Tell(MakeNews(result.answer.events));
    return;
  }
  if (status_.state() == v1::CAMERA_STATE_STREAMING) {
    interval_ = arrival - searched_arrival_;
  } else {
    spdlog::info("camera {} is streaming", name());
  }
  status_.set_state(v1::CAMERA_STATE_STREAMING);
  status_.clear_error();
  status_.set_frames_searched(status_.frames_searched() + 1);
  status_.set_frames_dropped(result.dropped);
  *status_.mutable_last_frame() = stamp.timestamp();
  *result_.mutable_frame() = ToFrameInfo(stamp, result);
  *result_.mutable_detections() = ToMessages(result.answer.detections);
  searched_ = frame;
  searched_arrival_ = arrival;

  v1::WatchCameraResponse news = MakeNews(result.answer.events);
  if (news.camera().state() != v1::CAMERA_STATE_STREAMING) {
    if (!news.events().empty()) Tell(news);
    return;
  }
  *news.mutable_result() = result_;
  for (const bool with_frame : {false, true}) {
    for (const Subscription& subscription : subscriptions_) {
      if (subscription.include_frame != with_frame) continue;
      if (with_frame && news.result().jpeg().empty()) {
        news.mutable_result()->set_jpeg(EncodeJpeg(frame.bgr, kFrameJpegQuality));
      }
      subscription.listener(news);
    }
  }
}

void CameraFeed::Fail(const Error& error, const std::vector<TrackEvent>& events) {
  const std::string cause = Printable(WithoutAddresses(error.what()));
  const std::scoped_lock lock(mutex_);
  failed_ = Clock::now();
  const bool is_new = cause != status_.error();
  if (is_new) spdlog::warn("camera {} is being retried: {}", name(), cause);
  status_.set_state(v1::CAMERA_STATE_RETRYING);
  status_.set_error(cause);
  if (is_new || !events.empty()) Tell(MakeNews(events));
}

v1::WatchCameraResponse CameraFeed::MakeNews(const std::vector<TrackEvent>& events) {
  for (const TrackEvent& event : events) {
    const uint64_t id = event.detection.track.value().id;
    if (present_.erase(id) == 0) present_[id] = event;
  }
  v1::WatchCameraResponse news;
  *news.mutable_camera() = LockedStatus();
  *news.mutable_events() = ToMessages(events);
  return news;
}

void CameraFeed::Tell(const v1::WatchCameraResponse& news) const {
  for (const Subscription& subscription : subscriptions_) subscription.listener(news);
}

v1::CameraStatus CameraFeed::LockedStatus() const {
  v1::CameraStatus status = status_;
  if (status.state() == v1::CAMERA_STATE_STREAMING &&
      Clock::now() - searched_arrival_ > std::clamp(2 * interval_, kLeastCurrent, kMostCurrent)) {
    status.set_state(v1::CAMERA_STATE_STALLED);
  }
  return status;
}

void CameraFeed::RequireStreaming() const {
  const v1::CameraStatus status = LockedStatus();
  if (status.state() == v1::CAMERA_STATE_STREAMING) return;
  throw Error(Error::Code::kUnavailable, "camera " + name() + " has no current frame" +
                                             (status.error().empty() ? "" : ": " + status.error()));
}

v1::CameraStatus CameraFeed::Status() const {
  const std::scoped_lock lock(mutex_);
  return LockedStatus();
}

v1::GetCameraResultResponse CameraFeed::Current(bool include_frame) const {
  std::unique_lock lock(mutex_);
  RequireStreaming();
  v1::GetCameraResultResponse response;
  *response.mutable_camera() = status_;
  *response.mutable_result() = result_;
  const cv::Mat bgr = searched_.bgr;
  lock.unlock();
  if (include_frame) response.mutable_result()->set_jpeg(EncodeJpeg(bgr, kFrameJpegQuality));
  return response;
}

CameraFrame CameraFeed::NewestFrame() const {
  const std::scoped_lock lock(mutex_);
  RequireStreaming();
  return newest_;
}

std::shared_ptr<void> CameraFeed::Listen(bool include_frame, Listener listener) {
  const std::scoped_lock lock(mutex_);
  v1::WatchCameraResponse news;
  *news.mutable_camera() = LockedStatus();
  for (const auto& [id, event] : present_) *news.add_events() = ToMessage(event);
  listener(news);
  const auto place =
      subscriptions_.insert(subscriptions_.end(), {include_frame, std::move(listener)});
  return AtExit([this, place] {
    const std::scoped_lock lock(mutex_);
    subscriptions_.erase(place);
  });
}

}  // namespace ventral
