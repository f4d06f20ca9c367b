#pragma once

#include <grpcpp/support/status.h>

#include "core/base/error.h"

namespace ventral {

// The one place where errors and gRPC statuses turn into each other.
grpc::Status ToStatus(const Error& error);
Error ToError(const grpc::Status& status);

// Such as "NOT_FOUND".
const char* StatusName(Error::Code code);

}  // namespace ventral
