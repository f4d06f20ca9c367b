#include "core/media/turn_name.h"

#include <charconv>
#include <string_view>

namespace ventral {

std::optional<TurnName> ParseTurnName(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  constexpr std::string_view kSeparator = "__";
  const size_t split = stem.rfind(kSeparator);
  if (split == 0 || split == std::string::npos) return std::nullopt;
  TurnName name{stem.substr(0, split)};
  const char* end = stem.data() + stem.size();
  const auto parsed = std::from_chars(stem.data() + split + kSeparator.size(), end, name.degrees);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return name;
}

}  // namespace ventral
