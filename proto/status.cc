#include "proto/status.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"

namespace ventral {
namespace {

// Bytes. Messages can quote a caller's text, and gRPC drops trailers over 8 KiB once escaped.
constexpr size_t kMaxStatusMessage = 800;

using CodePair = std::pair<Error::Code, grpc::StatusCode>;
constexpr std::array kCodes = std::to_array<CodePair>({
    {Error::Code::kInvalidArgument, grpc::INVALID_ARGUMENT},
    {Error::Code::kNotFound, grpc::NOT_FOUND},
    {Error::Code::kAlreadyExists, grpc::ALREADY_EXISTS},
    {Error::Code::kFailedPrecondition, grpc::FAILED_PRECONDITION},
    {Error::Code::kResourceExhausted, grpc::RESOURCE_EXHAUSTED},
    {Error::Code::kDataLoss, grpc::DATA_LOSS},
    {Error::Code::kUnavailable, grpc::UNAVAILABLE},
    {Error::Code::kUnavailable, grpc::DEADLINE_EXCEEDED},
    {Error::Code::kCancelled, grpc::CANCELLED},
});

}  // namespace

grpc::Status ToStatus(const Error& error) {
  const auto* pair = std::ranges::find(kCodes, error.code(), &CodePair::first);
  return {pair == kCodes.end() ? grpc::INTERNAL : pair->second,
          Printable(std::string_view(error.what()).substr(0, kMaxStatusMessage))};
}

Error ToError(const grpc::Status& status) {
  const auto* pair = std::ranges::find(kCodes, status.error_code(), &CodePair::second);
  return {pair == kCodes.end() ? Error::Code::kInternal : pair->first, status.error_message()};
}

}  // namespace ventral
