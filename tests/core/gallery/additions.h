#pragma once

#include <atomic>
#include <string>

#include "core/gallery/gallery.h"

namespace ventral::testing {

// The store does not look into a view's bytes, so any new ones will do.
inline Addition AdditionOf(const std::string& label, int views, const std::string& key = "") {
  static std::atomic<int> additions = 0;
  const NewView view{{std::string("pixels\0\xff", 8), "mask " + std::to_string(++additions), 90.F},
                     "features"};
  return {label, std::vector(views, view), "hash", key};
}

}  // namespace ventral::testing
