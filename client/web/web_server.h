#pragma once

#include <cstdint>

#include "client/client.h"

namespace ventral {

struct WebOptions {
  uint16_t port = 8760;
  bool open_browser = true;  // Where there is a display.
};

// Serves the page on loopback until the process ends, and prints its address. Requests with the
// secret in that address are passed to the server at `address`.
void ServeWeb(const std::string& address, const Credentials& credentials,
              const WebOptions& options);

}  // namespace ventral
