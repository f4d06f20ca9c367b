#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ventral/v1/enrollment.pb.h"

// What the `ventral` and `ventral-trainer` commands share.
namespace ventral {

// The one place where their errors become an exit status: runs `program`, and if that throws, names
// the cause on standard error and returns 1.
int RunProgram(const std::function<int()>& program);

// Names a cause on standard error.
void PrintError(const std::string& message);

// For one input among several. Runs `work`, and if that throws, names `subject` and the cause on
// standard error and returns false. Losing the server, or access to it, is passed on, as it fails
// all the others too.
bool Attempt(const std::string& subject, const std::function<void()>& work);

bool IsInteractive();

// Asks on the terminal, and returns the line.
std::string Ask(std::string_view question);
bool IsYes(const std::string& answer);
bool Confirm(std::string_view question);

// Reads "X,Y,W,H".
v1::Box ParseBox(const std::string& text);

std::string DescribeReceipt(const std::string& label, const v1::EnrollmentReceipt& receipt);

}  // namespace ventral
