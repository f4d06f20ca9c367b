#include "client/client.h"

#include <grpcpp/create_channel.h>

#include <fstream>
#include <utility>

#include "core/text.h"
#include "proto/status.h"
#include "ventral/v1/gallery.grpc.pb.h"
#include "ventral/v1/recognition.grpc.pb.h"

namespace ventral {
namespace {

using GalleryStub = v1::GalleryService::Stub;
using RecognitionStub = v1::RecognitionService::Stub;
using EnrollStream = grpc::ClientReaderWriter<v1::EnrollRequest, v1::EnrollResponse>;

constexpr size_t kChunkBytes = 1 << 20;  // Large enough that the cost per message vanishes.
constexpr int kFirstReconnectMs = 100;   // gRPC's own second is long for a server that is starting.
constexpr int kLongestReconnectMs = 2000;  // And its two minutes are long for one that restarts.

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstReconnectMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestReconnectMs);
  // A web proxy named in the environment should not be sent camera frames.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

// The server would reject the whole message, with no cause.
const std::string& RequireUtf8(const std::string& text) {
  if (utf8::is_valid(text)) return text;
  throw Error(Error::Code::kInvalidArgument, "\"" + text + "\" is not valid UTF-8");
}

// False once the server has ended the call; its status then says why.
bool SendFile(const UploadFile& file, EnrollStream& stream) {
  std::ifstream bytes(file.path, std::ios::binary);
  v1::EnrollRequest request;
  request.mutable_file()->set_name(Printable(file.path.string()));
  if (file.box) *request.mutable_file()->mutable_box() = *file.box;
  std::string chunk(kChunkBytes, '\0');
  while (stream.Write(request)) {
    if (bytes.eof()) return true;
    bytes.read(chunk.data(), kChunkBytes);
    if (bytes.fail() && !bytes.eof()) {
      throw Error(Error::Code::kInvalidArgument, file.path.string() + " cannot be read");
    }
    request.set_chunk(chunk.data(), bytes.gcount());
  }
  return false;
}

void SendUpload(const Upload& upload, EnrollStream& stream) {
  v1::EnrollRequest request;
  *request.mutable_settings() = upload.settings;
  if (!stream.Write(request)) return;
  for (const UploadFile& file : upload.files) {
    if (!SendFile(file, stream)) return;
  }
  request.mutable_upload_end();
  stream.Write(request);
}

std::optional<v1::EnrollmentReceipt> FollowEnrollment(const Upload& upload, EnrollStream& stream) {
  std::optional<v1::EnrollmentReceipt> receipt;
  for (v1::EnrollResponse response; stream.Read(&response);) {
    if (response.has_progress() && upload.on_progress) upload.on_progress(response.progress());
    if (response.has_report() && upload.on_report) upload.on_report(response.report());
    if (response.has_report() && upload.settings.preview()) {
      v1::EnrollRequest request;
      request.mutable_decision()->set_commit(upload.confirm && upload.confirm());
      stream.Write(request);
    }
    if (response.has_receipt()) receipt = response.receipt();
  }
  return receipt;
}

}  // namespace

struct Client::Connection {
  Connection(std::string address, std::chrono::milliseconds timeout)
      : address(std::move(address)), timeout(timeout) {}

  void Check(const grpc::Status& status) const {
    if (status.ok()) return;
    const Error error = ToError(status);
    if (error.code() != Error::Code::kUnavailable) throw Error(error);
    throw Error(error.code(), "the server at " + address + " is not available: " + error.what());
  }

  template <typename Stub, typename Request, typename Response>
  Response Call(Stub& stub,
                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) const {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + timeout);
    Response response;
    Check((stub.*method)(&context, request, &response));
    return response;
  }

  std::string address;
  std::chrono::milliseconds timeout;
  std::shared_ptr<grpc::Channel> channel = OpenChannel(address);
  RecognitionStub recognition{channel};
  GalleryStub gallery{channel};
};

Client::Client(const std::string& address, std::chrono::milliseconds timeout)
    : connection_(std::make_unique<Connection>(address, timeout)) {}

Client::~Client() = default;

bool Client::WaitUntilReady(std::chrono::milliseconds patience) const {
  return connection_->channel->WaitForConnected(std::chrono::system_clock::now() + patience);
}

v1::GetServerInfoResponse Client::GetServerInfo() const {
  return connection_->Call(connection_->recognition, &RecognitionStub::GetServerInfo, {});
}

v1::RecognizeResponse Client::Recognize(const v1::RecognizeRequest& request) const {
  for (const std::string& label : request.options().labels()) RequireUtf8(label);
  return connection_->Call(connection_->recognition, &RecognitionStub::Recognize, request);
}

v1::ClassifyResponse Client::Classify(const v1::ClassifyRequest& request) const {
  for (const std::string& label : request.options().labels()) RequireUtf8(label);
  return connection_->Call(connection_->recognition, &RecognitionStub::Classify, request);
}

std::optional<v1::EnrollmentReceipt> Client::Enroll(const Upload& upload) {
  RequireUtf8(upload.settings.label());
  RequireUtf8(upload.settings.idempotency_key());
  grpc::ClientContext context;  // Cancels the call if an exception leaves it unfinished.
  const auto stream = connection_->gallery.Enroll(&context);
  SendUpload(upload, *stream);
  auto receipt = FollowEnrollment(upload, *stream);
  connection_->Check(stream->Finish());
  return receipt;
}

v1::ListObjectsResponse Client::ListObjects() const {
  return connection_->Call(connection_->gallery, &GalleryStub::ListObjects, {});
}

v1::GetObjectResponse Client::GetObject(const std::string& label) const {
  v1::GetObjectRequest request;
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

void Client::DeleteView(const std::string& label, int64_t view_id) {
  v1::DeleteViewRequest request;
  request.set_label(RequireUtf8(label));
  request.set_view_id(view_id);
  connection_->Call(connection_->gallery, &GalleryStub::DeleteView, request);
}

}  // namespace ventral
