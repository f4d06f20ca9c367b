#include "client/client.h"

#include "client/enroll_call.h"

namespace ventral {

using CameraStub = v1::CameraService::Stub;
using GalleryStub = v1::GalleryService::Stub;
using RecognitionStub = v1::RecognitionService::Stub;

Client::Client(const std::string& address, std::chrono::milliseconds timeout,
               const Credentials& credentials)
    : connection_(std::make_shared<Connection>(address, timeout, credentials)) {}

Client::~Client() = default;

bool Client::WaitUntilReady(std::chrono::milliseconds patience) const {
  return connection_->channel->WaitForConnected(std::chrono::system_clock::now() + patience);
}

v1::GetServerInfoResponse Client::GetServerInfo() const {
  return connection_->Call(connection_->recognition, &RecognitionStub::GetServerInfo, {});
}

v1::RecognizeResponse Client::Recognize(const v1::RecognizeRequest& request) const {
  for (const std::string& label : request.options().labels()) RequireUtf8(label);
  RequireUtf8(request.options().explain());
  return connection_->Call(connection_->recognition, &RecognitionStub::Recognize, request);
}

v1::ClassifyResponse Client::Classify(const v1::ClassifyRequest& request) const {
  for (const std::string& label : request.options().labels()) RequireUtf8(label);
  return connection_->Call(connection_->recognition, &RecognitionStub::Classify, request);
}

RecognitionStream Client::OpenStream(const v1::StreamSettings& settings,
                                     const v1::SearchOptions& options) const {
  return {connection_, settings, options};
}

v1::ListCamerasResponse Client::ListCameras() const {
  return connection_->Call(connection_->cameras, &CameraStub::ListCameras, {});
}

v1::CameraResult Client::GetCameraResult(const std::string& camera, bool include_frame) const {
  v1::GetCameraResultRequest request;
  request.set_camera(RequireUtf8(camera));
  request.set_include_frame(include_frame);
  return connection_->Call(connection_->cameras, &CameraStub::GetCameraResult, request).result();
}

CameraWatch Client::WatchCamera(const std::string& camera, bool include_frame) const {
  v1::WatchCameraRequest request;
  request.set_camera(RequireUtf8(camera));
  request.set_include_frame(include_frame);
  return {connection_, request};
}

std::optional<v1::EnrollmentReceipt> Client::Enroll(const Upload& upload) {
  return CallEnroll(*connection_, upload);
}

v1::ListObjectsResponse Client::ListObjects() const {
  return connection_->Call(connection_->gallery, &GalleryStub::ListObjects, {});
}

v1::GetObjectResponse Client::GetObject(const std::string& label, bool brief) const {
  v1::GetObjectRequest request;
  request.set_brief(brief);
  request.set_label(RequireUtf8(label));
  return connection_->Call(connection_->gallery, &GalleryStub::GetObject, request);
}

void Client::RenameObject(const std::string& label, const std::string& new_label) {
  v1::RenameObjectRequest request;
  request.set_label(RequireUtf8(label));
  request.set_new_label(RequireUtf8(new_label));
  connection_->Call(connection_->gallery, &GalleryStub::RenameObject, request);
}

void Client::DeleteObject(const std::string& label) {
  v1::DeleteObjectRequest request;
  request.set_label(RequireUtf8(label));
  connection_->Call(connection_->gallery, &GalleryStub::DeleteObject, request);
}

void Client::DeleteView(const std::string& label, int64_t view_id,
                        const std::vector<int64_t>& more_view_ids) {
  v1::DeleteViewRequest request;
  request.set_label(RequireUtf8(label));
  request.set_view_id(view_id);
  request.mutable_more_view_ids()->Assign(more_view_ids.begin(), more_view_ids.end());
  connection_->Call(connection_->gallery, &GalleryStub::DeleteView, request);
}

v1::UndoEnrollmentResponse Client::UndoEnrollment(const v1::UndoEnrollmentRequest& request) {
  RequireUtf8(request.label());
  return connection_->Call(connection_->gallery, &GalleryStub::UndoEnrollment, request);
}

void Client::UpdateObject(const v1::UpdateObjectRequest& request) {
  RequireUtf8(request.label());
  for (const auto& [key, value] : request.set().data()) RequireUtf8(key), RequireUtf8(value);
  for (const std::string& key : request.clear_keys()) RequireUtf8(key);
  connection_->Call(connection_->gallery, &GalleryStub::UpdateObject, request);
}

int64_t Client::AddCounterExample(const std::string& label, v1::Frame frame, const v1::Box& box) {
  v1::AddCounterExampleRequest request;
  request.set_label(RequireUtf8(label));
  *request.mutable_frame() = std::move(frame);
  *request.mutable_box() = box;
  return connection_->Call(connection_->gallery, &GalleryStub::AddCounterExample, request).id();
}

void Client::DeleteCounterExample(const std::string& label, int64_t id) {
  v1::DeleteCounterExampleRequest request;
  request.set_label(RequireUtf8(label));
  request.set_id(id);
  connection_->Call(connection_->gallery, &GalleryStub::DeleteCounterExample, request);
}

v1::StoredObject Client::ExportObject(const std::string& label,
                                      std::vector<int64_t>* damaged) const {
  v1::ExportObjectRequest request;
  request.set_label(RequireUtf8(label));
  auto response = connection_->Call(connection_->gallery, &GalleryStub::ExportObject, request);
  if (damaged != nullptr)
    damaged->assign(response.damaged_view_ids().begin(), response.damaged_view_ids().end());
  return std::move(*response.mutable_object());
}

v1::EnrollmentReceipt Client::ImportObject(const v1::StoredObject& object) {
  v1::ImportObjectRequest request;
  *request.mutable_object() = object;
  return connection_->Call(connection_->gallery, &GalleryStub::ImportObject, request).receipt();
}

}  // namespace ventral
