#pragma once

#include <string>

#include "trainer/evaluation/score.h"

namespace ventral {

// The main figures, one a line, for a terminal.
std::string SummarizeAsText(const Score& score, size_t images);

// All figures, as one line of JSON.
std::string SummarizeAsJson(const Score& score, size_t images);

}  // namespace ventral
