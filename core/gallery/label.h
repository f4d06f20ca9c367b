#pragma once

#include <string_view>

namespace ventral {

// In bytes of UTF-8. The longest file name, so that any folder's name can be a label.
inline constexpr size_t kMaxLabelBytes = 255;

// Throws Error unless `label` is UTF-8 text, neither blank nor too long, with no control character.
void ValidateLabel(std::string_view label);

}  // namespace ventral
