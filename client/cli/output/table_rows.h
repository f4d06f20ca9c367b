#pragma once

#include <string>

#include "ventral/v1/recognition.pb.h"

namespace ventral {

// As X,Y,W,H.
std::string BoxText(const v1::Box& box);

// One frame's result as rows for a person to read, after the table's heading if `first`.
std::string TableRows(const std::string& source, int frame, const v1::RecognizeResponse& response,
                      bool first);
std::string TableRows(const std::string& source, int frame, const v1::ClassifyResponse& response,
                      bool first);

std::string TableRow(const v1::Event& event);

}  // namespace ventral
