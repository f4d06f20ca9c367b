#pragma once

#include "client/connection.h"
#include "client/upload.h"

namespace ventral {

// The client's side of Enroll. Private to the library.
std::optional<v1::EnrollmentReceipt> CallEnroll(Connection& connection, const Upload& upload);

}  // namespace ventral
