#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/base/error.h"

namespace ventral::testing {

// Matches a function that throws Error with this code and these words in its message.
inline auto Refuses(Error::Code code, const std::string& words) {
  using ::testing::Property;
  return ::testing::Throws<Error>(::testing::AllOf(
      Property(&Error::code, code), Property(&std::exception::what, ::testing::HasSubstr(words))));
}

}  // namespace ventral::testing
