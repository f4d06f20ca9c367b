#pragma once

#include <span>

#include "core/cortex/sheet.h"
#include "core/recognition/verify/match.h"

namespace ventral {

// The positive parts of IT's cells, where its looks lie on a grid over the frame, and else 0. Of
// two looks at one place it shows the earlier of `matches`.
Sheet<uint8_t> ShowIt(std::span<const Match> matches, cv::Size frame, cv::Size grid);

}  // namespace ventral
