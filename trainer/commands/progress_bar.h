#pragma once

#include "core/learning/progress.h"

namespace ventral {

// Draws a bar for each stage on standard error. In a log, only the finished bars appear.
Progress ProgressBar();

}  // namespace ventral
