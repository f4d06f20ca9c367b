#pragma once

#include <string>
#include <string_view>

namespace ventral {

// Tells the user who started `ventral web` from the machine's other users, who reach its port too.
// It is new for each run.
class PageSecret {
 public:
  PageSecret();

  [[nodiscard]] const std::string& text() const { return text_; }

  // Takes an Authorization header. Its time does not show how much of a guess was right.
  [[nodiscard]] bool IsIn(std::string_view authorization) const;

 private:
  std::string text_;
};

}  // namespace ventral
