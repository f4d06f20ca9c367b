#pragma once

#include "server/cameras/cameras.h"
#include "ventral/v1/camera.grpc.pb.h"

namespace ventral {

// A subscription costs no thread. The other calls have one each, as they may encode a picture.
class CameraService final
    : public v1::CameraService::WithCallbackMethod_WatchCamera<v1::CameraService::Service> {
 public:
  CameraService(Cameras& cameras, Quota& streams) : cameras_(cameras), streams_(streams) {}

  grpc::Status ListCameras(grpc::ServerContext* context, const v1::ListCamerasRequest* request,
                           v1::ListCamerasResponse* response) override;
  grpc::Status GetCameraResult(grpc::ServerContext* context,
                               const v1::GetCameraResultRequest* request,
                               v1::GetCameraResultResponse* response) override;
  grpc::ServerWriteReactor<v1::WatchCameraResponse>* WatchCamera(
      grpc::CallbackServerContext* context, const v1::WatchCameraRequest* request) override;

 private:
  Cameras& cameras_;
  Quota& streams_;
};

}  // namespace ventral
