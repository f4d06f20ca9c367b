#include "proto/cpp/status.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace ventral {
namespace {

// Bytes. Messages can quote a caller's text, and gRPC drops trailers over 8 KiB once escaped.
constexpr size_t kMaxStatusMessage = 800;

struct CodePair {
  Error::Code ours;
  grpc::StatusCode theirs;
  const char* name;
};

// The last stands for all others.
constexpr std::array kCodes = std::to_array<CodePair>({
    {Error::Code::kInvalidArgument, grpc::INVALID_ARGUMENT, "INVALID_ARGUMENT"},
    {Error::Code::kNotFound, grpc::NOT_FOUND, "NOT_FOUND"},
    {Error::Code::kAlreadyExists, grpc::ALREADY_EXISTS, "ALREADY_EXISTS"},
    {Error::Code::kFailedPrecondition, grpc::FAILED_PRECONDITION, "FAILED_PRECONDITION"},
    {Error::Code::kResourceExhausted, grpc::RESOURCE_EXHAUSTED, "RESOURCE_EXHAUSTED"},
    {Error::Code::kDataLoss, grpc::DATA_LOSS, "DATA_LOSS"},
    {Error::Code::kUnavailable, grpc::UNAVAILABLE, "UNAVAILABLE"},
    {Error::Code::kUnavailable, grpc::DEADLINE_EXCEEDED, "DEADLINE_EXCEEDED"},
    {Error::Code::kUnauthenticated, grpc::UNAUTHENTICATED, "UNAUTHENTICATED"},
    {Error::Code::kPermissionDenied, grpc::PERMISSION_DENIED, "PERMISSION_DENIED"},
    {Error::Code::kCancelled, grpc::CANCELLED, "CANCELLED"},
    {Error::Code::kInternal, grpc::INTERNAL, "INTERNAL"},
});

const CodePair& PairOf(auto code, auto field) {
  return *std::ranges::find(kCodes.begin(), kCodes.end() - 1, code, field);
}

}  // namespace

grpc::Status ToStatus(const Error& error) {
  return {PairOf(error.code(), &CodePair::ours).theirs,
          Printable(std::string_view(error.what()).substr(0, kMaxStatusMessage))};
}

Error ToError(const grpc::Status& status) {
  return {PairOf(status.error_code(), &CodePair::theirs).ours, status.error_message()};
}

const char* StatusName(Error::Code code) { return PairOf(code, &CodePair::ours).name; }

}  // namespace ventral
