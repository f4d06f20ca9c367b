#pragma once

#include <utf8.h>

#include <iterator>
#include <string>
#include <string_view>

namespace ventral {

// Unicode's category Cc: what a terminal or a log reader could take for a command.
inline bool IsControl(char32_t c) { return c < 0x20 || (c >= 0x7F && c <= 0x9F); }

// `text` as valid UTF-8 without control characters: safe in a Protobuf string, a log or a terminal.
// File names, and messages that quote them, can hold any bytes.
inline std::string Printable(std::string_view text) {
  constexpr char32_t kReplacement = 0xFFFD;
  std::string printable;
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(text))) {
    utf8::append(IsControl(c) ? kReplacement : c, printable);
  }
  return printable;
}

// `text` without what follows each "://": an address can hold a password anywhere.
inline std::string WithoutAddresses(std::string text) {
  for (size_t at = 0; (at = text.find("://", at)) != std::string::npos;) {
    at += 3;
    text.replace(at, text.find('\n', at) - at, "...");
  }
  return text;
}

// "1 view", "2 views".
inline std::string Counted(size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

inline std::string DescribeDamage(const std::string& label, int64_t view_id) {
  return "view " + std::to_string(view_id) + " of \"" + Printable(label) + "\" is damaged";
}

inline std::string Hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const uint8_t byte : bytes) hex += {kDigits[byte / 16], kDigits[byte % 16]};
  return hex;
}

}  // namespace ventral
