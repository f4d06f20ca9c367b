#pragma once

#include <string>

#include "ventral/v1/enrollment.pb.h"

// What the trainer tells a person about an enrollment.
namespace ventral {

// Keeps one line up to date on standard error, if that is a terminal.
void ShowProgress(const v1::EnrollmentProgress& progress);

std::string DescribeLookAlike(const std::string& label, float score);
std::string DescribeReport(const v1::EnrollmentReport& report);

}  // namespace ventral
