#pragma once

#include <string>
#include <vector>

#include "client/upload.h"

namespace ventral {

// Gives the upload what --box and --point say: [FILE:][FRAME:]X,Y,W,H and [FILE:][FRAME:]X,Y.
// FILE is an input's path or name. Without it, each file is meant. Throws Error for other text.
void AddHints(const std::vector<std::string>& boxes, const std::vector<std::string>& points,
              Upload& upload);

// Reads numbers with commas or spaces between them. Nothing if there is anything else.
std::optional<std::vector<int>> ParseNumbers(std::string text);

}  // namespace ventral
