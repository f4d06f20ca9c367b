#pragma once

#include <string>
#include <vector>

#include "trainer/evaluation/score.h"

namespace ventral {

// One HTML page that needs no other file and runs no script. Reads the images of the worst
// mistakes again.
std::string RenderReport(const std::string& title, const std::vector<Trial>& trials,
                         const Score& score);

}  // namespace ventral
