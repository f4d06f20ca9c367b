#pragma once

#include <cstdint>

#include "client/client.h"

namespace ventral {

struct WebOptions {
  uint16_t port = 8760;
  bool open_browser = true;  // Where there is a display.
};

// Serves the page on loopback, and passes its requests to `client`, until the process ends.
void ServeWeb(Client& client, const WebOptions& options);

}  // namespace ventral
