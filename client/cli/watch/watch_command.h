#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/cli/search_arguments.h"
#include "client/client.h"

namespace ventral {

struct WatchArguments {
  std::string source;
  std::optional<std::string> camera_pin;
  bool json = false;
  bool events = false;  // Print only those.
  std::string name;     // Of the stream.
  std::optional<int64_t> frames;
  bool no_tracking = false;
  SearchArguments search;
};

// Follows a source in a window, or as JSON lines if asked to or where there is no display.
void Watch(const Client& client, const WatchArguments& arguments);

}  // namespace ventral
