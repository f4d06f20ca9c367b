#include "trainer/commands/enrollment_text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "core/base/text.h"

namespace ventral {

void ShowProgress(const v1::EnrollmentProgress& progress) {
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr const char* kClearLine = "\r\x1b[K";
  std::cerr << kClearLine;
  // The cursor goes back to the start, so that an error message replaces the line.
  if (progress.fraction() < 1) {
    std::cerr << fmt::format("{:3.0f}% {}\r", 100 * progress.fraction(),
                             Printable(progress.stage()));
  }
}

std::string DescribeLookAlike(const std::string& label, float score) {
  return fmt::format("Could be confused with \"{}\" (score {:.2f}).\n", Printable(label), score);
}

std::string DescribeReport(const v1::EnrollmentReport& report) {
  std::string text = "Kept " + Counted(report.views_size(), "view") + " from " +
                     Counted(report.frames_read(), "frame");
  if (report.has_turn_seen_degrees()) {
    text += fmt::format(", over {:.0f} degrees of a turn", report.turn_seen_degrees());
  }
  text += ".\n";
  for (const std::string& advice : report.advice()) text += "Advice: " + Printable(advice) + '\n';
  for (const v1::LabelScore& other : report.look_alikes())
    text += DescribeLookAlike(other.label(), other.score());
  return text;
}

}  // namespace ventral
