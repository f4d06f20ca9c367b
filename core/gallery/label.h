#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ventral {

// In bytes of UTF-8. The longest file name, so that any folder's name can be a label.
inline constexpr size_t kMaxLabelBytes = 255;

// Throws Error unless `label` is UTF-8 text, neither blank nor too long, with no control character.
void ValidateLabel(std::string_view label);

// The spelling under which a new label is stored: Unicode's composed form, with single plain spaces
// between its words only, and no invisible characters but those that shape an emoji or a script.
// Throws Error as ValidateLabel does.
std::string NormalizeLabel(std::string_view label);

// The one of `stored` that `label` means: itself, or else the one that looks the same. Imported
// labels keep their spelling, so several can; then it throws Error.
std::optional<std::string> MatchLabel(std::string_view label,
                                      const std::vector<std::string>& stored);

}  // namespace ventral
