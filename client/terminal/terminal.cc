#include "client/terminal/terminal.h"

#include <unistd.h>

#include <array>
#include <iostream>
#include <sstream>

#include "core/base/current_error.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace ventral {

void PrintError(const std::string& message) {
  std::cerr << "error: " << Printable(message) << '\n';
}

int RunProgram(const std::function<int()>& program) {
  try {
    const int status = program();
    if (!std::cout.flush()) FailOnFile("write", "the standard output");
    return status;
  } catch (...) {
    PrintError(CurrentError().what());
    return 1;
  }
}

bool Attempt(const std::string& subject, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (...) {
    const Error error = CurrentError();
    using enum Error::Code;
    if (error.code() == kUnavailable || error.code() == kUnauthenticated ||
        error.code() == kPermissionDenied)
      throw;
    const std::string cause = error.what();
    PrintError(cause.starts_with(subject) ? cause : subject + ": " + cause);
    return false;
  }
}

bool IsInteractive() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

std::string Ask(std::string_view question) {
  std::cerr << Printable(question) << ' ';
  std::string answer;
  std::getline(std::cin, answer);
  return answer;
}

bool IsYes(const std::string& answer) { return answer.starts_with('y') || answer.starts_with('Y'); }

bool Confirm(std::string_view question) { return IsYes(Ask(std::string(question) + " [y/N]")); }

v1::Box ParseBox(const std::string& text) {
  std::istringstream stream(text);
  std::array<int, 4> n{};
  std::string commas(3, ' ');
  stream >> n[0] >> commas[0] >> n[1] >> commas[1] >> n[2] >> commas[2] >> n[3];
  if (stream.fail() || !stream.eof() || commas != ",,," || n[2] <= 0 || n[3] <= 0) {
    throw Error(Error::Code::kInvalidArgument,
                "\"" + text + "\" is not a box: give X,Y,W,H in whole pixels, W and H above 0");
  }
  v1::Box box;
  box.set_x(n[0]);
  box.set_y(n[1]);
  box.set_width(n[2]);
  box.set_height(n[3]);
  return box;
}

std::string DescribeReceipt(const std::string& label, const v1::EnrollmentReceipt& receipt) {
  const std::string name = '"' + Printable(label) + '"';
  if (receipt.repeated()) return name + " was already enrolled from this; nothing was added.\n";
  return "Enrolled " + name + ": " + Counted(receipt.views_added(), "view") + " added, " +
         std::to_string(receipt.views_total()) + " in all.\n";
}

}  // namespace ventral
