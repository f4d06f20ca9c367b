#pragma once

#include <memory>
#include <utility>

namespace ventral {

// Runs `action` when the last copy of the result goes, however its scope is left.
[[nodiscard]] std::shared_ptr<void> AtExit(auto action) {
  return {nullptr, [action = std::move(action)](void* /*none*/) { action(); }};
}

}  // namespace ventral
