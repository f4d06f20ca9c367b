#include "core/gallery/label.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

#include "core/base/error.h"
#include "core/base/text.h"

namespace ventral {
namespace {

std::string Compose(const std::string& text, int more_options) {
  uint8_t* composed = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &composed,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE | more_options));
  const std::unique_ptr<uint8_t, void (*)(void*)> owner(composed, std::free);
  if (size < 0) throw std::bad_alloc();
  return {composed, composed + size};
}

// Joiners, variation selectors and tags cling to the character before them.
bool CanShape(const utf8proc_property_t& property) {
  return property.boundclass == UTF8PROC_BOUNDCLASS_EXTEND ||
         property.boundclass == UTF8PROC_BOUNDCLASS_ZWJ;
}

std::string Tidy(std::string_view label) {
  constexpr char32_t kFirstShaped = 0x600;  // Arabic. The scripts before it need no shaping.
  std::string tidy;
  char32_t last = ' ';
  for (char32_t c : utf8::utf8to32(label)) {
    const utf8proc_property_t& property = *utf8proc_get_property(static_cast<int32_t>(c));
    if (property.category >= UTF8PROC_CATEGORY_ZS && property.category <= UTF8PROC_CATEGORY_ZP)
      c = ' ';
    const bool idle = property.ignorable != 0 && (last < kFirstShaped || !CanShape(property));
    if (idle || (c == ' ' && last == ' ')) continue;
    utf8::append(last = c, tidy);
  }
  if (tidy.ends_with(' ')) tidy.pop_back();
  return tidy;
}

std::string Appearance(std::string_view label) { return Compose(Tidy(label), UTF8PROC_IGNORE); }

}  // namespace

void ValidateLabel(std::string_view label) {
  const auto refuse = [](const std::string& why) {
    throw Error(Error::Code::kInvalidArgument, "the label " + why);
  };
  if (label.find_first_not_of(' ') == std::string_view::npos) refuse("is empty");
  if (label.size() > kMaxLabelBytes) {
    refuse("is " + std::to_string(label.size()) + " bytes long; the limit is " +
           std::to_string(kMaxLabelBytes));
  }
  if (!utf8::is_valid(label)) refuse("is not valid UTF-8");
  if (std::ranges::any_of(utf8::utf8to32(label), IsControl)) refuse("holds a control character");
}

std::string NormalizeLabel(std::string_view label) {
  ValidateLabel(label);
  std::string normal = Compose(Tidy(label), 0);
  ValidateLabel(normal);
  return normal;
}

std::optional<std::string> MatchLabel(std::string_view label,
                                      const std::vector<std::string>& stored) {
  if (std::ranges::count(stored, label) > 0) return std::string(label);
  ValidateLabel(label);
  const std::string appearance = Appearance(label);
  std::optional<std::string> match;
  for (const std::string& other : stored) {
    if (Appearance(utf8::replace_invalid(other)) != appearance) continue;
    if (match) {
      throw Error(Error::Code::kInvalidArgument,
                  "several labels look like \"" + std::string(label) +
                      "\"; spell one exactly as it is listed, and rename it");
    }
    match = other;
  }
  return match;
}

}  // namespace ventral
