#include "client/streams.h"

#include <mutex>
#include <utility>

#include "client/connection.h"
#include "proto/cpp/status.h"

namespace ventral {

struct RecognitionStream::Call {
  std::shared_ptr<Connection> connection;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::RecognizeStreamRequest, v1::RecognizeStreamResponse>>
      stream;
  std::mutex writing;  // Finish must not overlap a write.
  std::optional<grpc::Status> status;
};

RecognitionStream::RecognitionStream(std::shared_ptr<Connection> connection,
                                     const v1::StreamSettings& settings,
                                     const v1::SearchOptions& options)
    : call_(std::make_unique<Call>()) {
  for (const std::string& label : options.labels()) RequireUtf8(label);
  RequireUtf8(settings.name());
  call_->connection = std::move(connection);
  call_->stream = call_->connection->recognition.RecognizeStream(&call_->context);
  v1::RecognizeStreamRequest request;
  *request.mutable_settings() = settings;
  *request.mutable_options() = options;
  call_->stream->Write(request);
}

RecognitionStream::~RecognitionStream() = default;

bool RecognitionStream::Send(v1::Frame frame, const std::optional<v1::SearchOptions>& options) {
  RequireUtf8(frame.id());
  v1::RecognizeStreamRequest request;
  *request.mutable_frame() = std::move(frame);
  if (options) *request.mutable_options() = *options;
  const std::scoped_lock lock(call_->writing);
  return !call_->status && call_->stream->Write(request);
}

void RecognitionStream::Close() {
  const std::scoped_lock lock(call_->writing);
  if (!call_->status) call_->stream->WritesDone();
}

std::optional<v1::RecognizeStreamResponse> RecognitionStream::Receive() {
  v1::RecognizeStreamResponse response;
  if (call_->status || !call_->stream->Read(&response)) {
    const std::scoped_lock lock(call_->writing);
    if (!call_->status) call_->status = call_->stream->Finish();
    call_->connection->Check(*call_->status);
    return std::nullopt;
  }
  if (!response.has_error()) return response;
  throw ToError(
      {static_cast<grpc::StatusCode>(response.error().code()), response.error().message()});
}

void RecognitionStream::Cancel() { call_->context.TryCancel(); }

struct CameraWatch::Call {
  std::shared_ptr<Connection> connection;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReader<v1::WatchCameraResponse>> stream;
  std::optional<grpc::Status> status;
};

CameraWatch::CameraWatch(std::shared_ptr<Connection> connection,
                         const v1::WatchCameraRequest& request)
    : call_(std::make_unique<Call>()) {
  call_->connection = std::move(connection);
  call_->stream = call_->connection->cameras.WatchCamera(&call_->context, request);
}

CameraWatch::~CameraWatch() = default;

v1::WatchCameraResponse CameraWatch::Receive() {
  v1::WatchCameraResponse response;
  if (!call_->status && call_->stream->Read(&response)) return response;
  if (!call_->status) call_->status = call_->stream->Finish();
  call_->connection->Check(*call_->status);
  throw Error(Error::Code::kUnavailable, "the server ended the subscription");
}

void CameraWatch::Cancel() { call_->context.TryCancel(); }

}  // namespace ventral
