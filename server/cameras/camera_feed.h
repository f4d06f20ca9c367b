#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "core/media/camera.h"
#include "server/cameras/camera_spec.h"
#include "server/serving_context.h"
#include "ventral/v1/camera.pb.h"

namespace ventral {

// One of the server's cameras: reads it on a thread of its own, has its frames searched, and opens
// it again whenever it fails. Thread-safe.
class CameraFeed {
 public:
  // Runs on the pipeline's threads or the camera's, and must not block or call the feed.
  using Listener = std::function<void(const v1::WatchCameraResponse&)>;

  CameraFeed(CameraSpec spec, ServingContext& serving);

  // Ends the reading. The pipeline must be drained after this and before the feed goes.
  void Stop();

  [[nodiscard]] const std::string& name() const { return spec_.name; }
  [[nodiscard]] v1::CameraStatus Status() const;

  // These two throw Error (kUnavailable) unless the camera is streaming.
  [[nodiscard]] v1::GetCameraResultResponse Current(bool include_frame) const;
  [[nodiscard]] CameraFrame NewestFrame() const;

  // Tells `listener` of the state now, and of all that follows for as long as the result is kept.
  [[nodiscard]] std::shared_ptr<void> Listen(bool include_frame, Listener listener);

 private:
  using Clock = std::chrono::steady_clock;

  struct Subscription {
    bool include_frame;
    Listener listener;
  };

  void Read(const std::stop_token& stop);
  void CountDamage();
  void Push(const CameraFrame& frame);
  void Publish(const CameraFrame& frame, const v1::Frame& stamp, Clock::time_point arrival,
               const FrameResult& result);
  void Fail(const Error& error, const std::vector<TrackEvent>& events = {});

  // These expect the mutex to be held.
  [[nodiscard]] v1::CameraStatus LockedStatus() const;
  void RequireStreaming() const;
  v1::WatchCameraResponse MakeNews(const std::vector<TrackEvent>& events);
  void Tell(const v1::WatchCameraResponse& news) const;

  const CameraSpec spec_;
  ServingContext& serving_;
  std::shared_ptr<FrameStream> stream_;
  uint64_t frames_read_ = 0;  // The reading thread's own.

  mutable std::mutex mutex_;
  v1::CameraStatus status_;
  v1::CameraResult result_;
  CameraFrame searched_;  // The frame of `result_`.
  CameraFrame newest_;
  Clock::time_point searched_arrival_;
  Clock::duration interval_{};  // Between the last two searched frames.
  Clock::time_point failed_;
  std::map<uint64_t, TrackEvent> present_;  // How each track that has not left appeared.
  std::list<Subscription> subscriptions_;

  std::jthread reader_;
};

}  // namespace ventral
