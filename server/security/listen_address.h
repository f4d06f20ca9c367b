#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ventral {

struct ListenAddress {
  // Whether only this machine can reach it. Of names, only "localhost" counts.
  [[nodiscard]] bool IsLoopback() const;

  std::string host;  // An IPv6 address keeps its brackets.
  uint16_t port = 0;
};

// Nothing unless `text` is HOST:PORT.
std::optional<ListenAddress> SplitAddress(const std::string& text);

// Throws Error unless `text` is HOST:PORT.
ListenAddress ParseListenAddress(const std::string& text);

}  // namespace ventral
