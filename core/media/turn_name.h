#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ventral {

// What a still's name says when it is LABEL__DEGREES, as in COIL-100.
struct TurnName {
  std::string label;
  int degrees = 0;
};

std::optional<TurnName> ParseTurnName(const std::filesystem::path& file);

}  // namespace ventral
