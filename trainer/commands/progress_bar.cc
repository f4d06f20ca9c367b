#include "trainer/commands/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <iostream>

namespace ventral {

Progress ProgressBar() {
  using Clock = std::chrono::steady_clock;
  return [start = Clock::now(), shown = -1](std::string_view stage, double fraction) mutable {
    constexpr int kWidth = 25;
    const int percent = static_cast<int>(100 * fraction);
    const bool terminal = isatty(STDERR_FILENO) != 0;
    if (percent < 100 && (!terminal || percent == shown)) return;
    shown = percent;
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start);
    std::cerr << fmt::format("{:<18} [{:<{}}] {:3}% {:4} s{}", stage,
                             std::string(percent * kWidth / 100, '#'), kWidth, percent,
                             seconds.count(), percent < 100 ? '\r' : '\n');
  };
}

}  // namespace ventral
