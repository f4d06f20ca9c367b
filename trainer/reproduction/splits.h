#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ventral {

// The source paper's protocols.

using PicturesByLabel = std::map<std::string, std::vector<std::filesystem::path>>;

struct Split {
  PicturesByLabel enrolled;
  PicturesByLabel tested;
};

// Enrolls `views` evenly spaced pictures of each turn, from its first, and tests the others.
Split SplitTurns(const PicturesByLabel& turns, size_t views);

// The turns in a folder of pictures named LABEL__DEGREES. Throws Error if there are none.
PicturesByLabel ListTurns(const std::filesystem::path& folder);

// From a folder of BACKDROP/LABEL/pictures. The first split enrolls two of every three pictures;
// each of the others holds out one backdrop.
std::vector<Split> SplitBackdrops(const std::filesystem::path& folder);

}  // namespace ventral
