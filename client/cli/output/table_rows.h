#pragma once

#include <string>

#include "ventral/v1/recognition.pb.h"

namespace ventral {

// One frame's result as rows for a person to read, after the table's heading if `first`.
std::string TableRows(const std::string& source, int frame, const v1::RecognizeResponse& response,
                      bool first);
std::string TableRows(const std::string& source, int frame, const v1::ClassifyResponse& response,
                      bool first);

}  // namespace ventral
