#include "server/security/listen_address.h"

#include <arpa/inet.h>

#include <charconv>

#include "core/base/error.h"

namespace ventral {

bool ListenAddress::IsLoopback() const {
  in_addr ipv4{};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "localhost" || host == "[::1]";
}

std::optional<ListenAddress> SplitAddress(const std::string& text) {
  const size_t colon = text.rfind(':');
  if (colon != std::string::npos && colon > 0) {
    ListenAddress address{text.substr(0, colon)};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
    if (error == std::errc() && stop == end) return address;
  }
  return std::nullopt;
}

ListenAddress ParseListenAddress(const std::string& text) {
  if (const std::optional<ListenAddress> address = SplitAddress(text)) return *address;
  throw Error(Error::Code::kInvalidArgument,
              "cannot listen on \"" + text + "\"; it must be HOST:PORT, such as 127.0.0.1:50051");
}

}  // namespace ventral
