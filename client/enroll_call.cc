#include "client/enroll_call.h"

#include <fstream>
#include <sstream>
#include <thread>

#include "core/base/error.h"

namespace ventral {
namespace {

using EnrollStream = grpc::ClientReaderWriter<v1::EnrollRequest, v1::EnrollResponse>;

constexpr int kEnrollAttempts = 5;  // As for the calls that gRPC retries.
constexpr std::chrono::milliseconds kEnrollPause(50);
constexpr size_t kChunkBytes = 1 << 20;  // Large enough that the cost per message vanishes.

// False once the server has ended the call; its status then says why.
bool SendFile(const UploadFile& file, std::istream&& bytes, EnrollStream& stream) {
  v1::EnrollRequest request;
  *request.mutable_file() = file.Header();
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
    const bool sent = file.bytes
                          ? SendFile(file, std::istringstream(*file.bytes), stream)
                          : SendFile(file, std::ifstream(file.path, std::ios::binary), stream);
    if (!sent) return;
  }
  if (upload.recording) {
    *request.mutable_recording() = *upload.recording;
    stream.Write(request);
  }
  request.mutable_upload_end();
  stream.Write(request);
}

struct EnrollOutcome {
  std::optional<v1::EnrollmentReceipt> receipt;
  bool asked = false;  // For a decision, which holds for these very views alone.
  grpc::Status status;
};

EnrollOutcome TryEnroll(Connection& connection, const Upload& upload) {
  grpc::ClientContext context;  // Cancels the call if an exception leaves it unfinished.
  const auto stream = connection.gallery.Enroll(&context);
  SendUpload(upload, *stream);
  EnrollOutcome outcome;
  for (v1::EnrollResponse response; stream->Read(&response);) {
    if (response.has_progress() && upload.on_progress) upload.on_progress(response.progress());
    if (response.has_report() && upload.on_report) upload.on_report(response.report());
    if (response.has_report() && upload.settings.preview()) {
      v1::EnrollRequest request;
      *request.mutable_decision() = upload.Decide();
      outcome.asked = true;
      stream->Write(request);
    }
    if (response.has_receipt()) outcome.receipt = response.receipt();
  }
  outcome.status = stream->Finish();
  return outcome;
}

}  // namespace

std::optional<v1::EnrollmentReceipt> CallEnroll(Connection& connection, const Upload& upload) {
  RequireUtf8(upload.settings.label());
  RequireUtf8(upload.settings.idempotency_key());
  // gRPC would retry only until the first reply, and a replica that stops cannot wait for its
  // trainer.
  for (int attempt = 1;; ++attempt) {
    const EnrollOutcome outcome = TryEnroll(connection, upload);
    const grpc::StatusCode code = outcome.status.error_code();
    if (outcome.receipt) return outcome.receipt;
    if ((code == grpc::UNAVAILABLE || code == grpc::CANCELLED) && !outcome.asked &&
        !upload.recording && attempt < kEnrollAttempts) {
      std::this_thread::sleep_for(attempt * kEnrollPause);
      continue;
    }
    connection.Check(outcome.status);
    if (upload.settings.preview()) return std::nullopt;
    throw Error(Error::Code::kUnavailable, "the enrollment ended without a receipt; try again");
  }
}

}  // namespace ventral
