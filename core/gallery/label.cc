#include "core/gallery/label.h"

#include <algorithm>
#include <string>

#include "core/error.h"
#include "core/text.h"

namespace ventral {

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

}  // namespace ventral
