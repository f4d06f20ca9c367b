#include "trainer/reproduction/splits.h"

#include "core/base/error.h"
#include "core/media/input.h"
#include "core/media/turn_name.h"

namespace ventral {

Split SplitTurns(const PicturesByLabel& turns, size_t views) {
  Split split;
  for (const auto& [label, turn] : turns) {
    for (size_t i = 0; i < turn.size(); ++i) {
      (i * views % turn.size() < views ? split.enrolled : split.tested)[label].push_back(turn[i]);
    }
  }
  return split;
}

PicturesByLabel ListTurns(const std::filesystem::path& folder) {
  PicturesByLabel turns;
  for (const std::filesystem::path& file : ListMedia(folder)) {
    if (const auto name = ParseTurnName(file)) turns[name->label].push_back(file);
  }
  if (turns.empty()) {
    throw Error(Error::Code::kNotFound,
                folder.string() + " holds no pictures named like obj1__0.png");
  }
  return turns;
}

std::vector<Split> SplitBackdrops(const std::filesystem::path& folder) {
  const std::vector<std::filesystem::path> backdrops = ListFolders(folder);
  std::vector<Split> splits(1 + backdrops.size());
  for (size_t backdrop = 0; backdrop < backdrops.size(); ++backdrop) {
    for (const std::filesystem::path& object : ListFolders(backdrops[backdrop])) {
      const std::vector<std::filesystem::path> files = ListMedia(object);
      for (size_t i = 0; i < files.size(); ++i) {
        for (size_t s = 0; s < splits.size(); ++s) {
          const bool tested = s == 0 ? i % 3 == 2 : s == 1 + backdrop;
          (tested ? splits[s].tested : splits[s].enrolled)[object.filename()].push_back(files[i]);
        }
      }
    }
  }
  if (backdrops.size() < 2 || splits[0].tested.empty()) {
    throw Error(Error::Code::kNotFound,
                folder.string() + " must hold BACKDROP/LABEL/pictures, for two or more backdrops");
  }
  return splits;
}

}  // namespace ventral
