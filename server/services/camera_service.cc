#include "server/services/camera_service.h"

#include <optional>
#include <utility>

#include "core/base/current_error.h"
#include "proto/cpp/status.h"

namespace ventral {
namespace {

// Writes one message at a time, and keeps only the newest of those that come meanwhile, with the
// events of them all.
class WatchCall final : public grpc::ServerWriteReactor<v1::WatchCameraResponse> {
 public:
  WatchCall(Cameras& cameras, Quota& streams, const v1::WatchCameraRequest& request) {
    try {
      slot_ = streams.Take();
      subscription_ =
          cameras.Find(request.camera()).Listen(request.include_frame(), [this](const auto& news) {
            Offer(news);
          });
    } catch (...) {
      End(ToStatus(CurrentError()));
    }
  }

  void OnWriteDone(bool ok) override {
    if (!ok) return End(grpc::Status::CANCELLED);
    const std::scoped_lock lock(mutex_);
    writing_ = std::exchange(next_, std::nullopt);
    if (writing_ && !ended_) StartWrite(&*writing_);
  }

  void OnCancel() override { End(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

 private:
  static constexpr int kMostEvents = 1000;  // That wait for a reader who has stopped.

  void Offer(const v1::WatchCameraResponse& news) {
    const std::scoped_lock lock(mutex_);
    if (writing_ || ended_) {
      google::protobuf::RepeatedPtrField<v1::Event> events;
      if (next_) events.Swap(next_->mutable_events());
      events.MergeFrom(news.events());
      if (events.size() > kMostEvents) events.DeleteSubrange(0, events.size() - kMostEvents);
      *next_.emplace(news).mutable_events() = std::move(events);
    } else {
      StartWrite(&writing_.emplace(news));
    }
  }

  void End(const grpc::Status& status) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(ended_, true)) Finish(status);
  }

  std::mutex mutex_;
  std::optional<v1::WatchCameraResponse> writing_;
  std::optional<v1::WatchCameraResponse> next_;
  bool ended_ = false;
  Quota::Lease slot_;
  std::shared_ptr<void> subscription_;  // Last, so that no news comes while the rest goes.
};

}  // namespace

grpc::Status CameraService::ListCameras(grpc::ServerContext* /*context*/,
                                        const v1::ListCamerasRequest* /*request*/,
                                        v1::ListCamerasResponse* response) {
  for (const CameraFeed& feed : cameras_.feeds()) *response->add_cameras() = feed.Status();
  return grpc::Status::OK;
}

grpc::Status CameraService::GetCameraResult(grpc::ServerContext* /*context*/,
                                            const v1::GetCameraResultRequest* request,
                                            v1::GetCameraResultResponse* response) {
  try {
    *response = cameras_.Find(request->camera()).Current(request->include_frame());
    return grpc::Status::OK;
  } catch (...) {
    return ToStatus(CurrentError());
  }
}

grpc::ServerWriteReactor<v1::WatchCameraResponse>* CameraService::WatchCamera(
    grpc::CallbackServerContext* /*context*/, const v1::WatchCameraRequest* request) {
  return new WatchCall(cameras_, streams_, *request);
}

}  // namespace ventral
