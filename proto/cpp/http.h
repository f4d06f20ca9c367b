#pragma once

#include <httplib.h>

#include <string>

#include "core/base/error.h"

// For the two programs that also speak HTTP.
namespace ventral {

// Returns the port, which 0 leaves to the system. Throws Error if it is in use.
inline int BindHttp(httplib::Server& server, const std::string& host, int port) {
  server.set_tcp_nodelay(true);
  // On a connection that stayed open, the body of a refused request would be read as the next one.
  server.set_keep_alive_max_count(1);
  server.set_socket_options([](socket_t socket) {  // In place of SO_REUSEPORT, which shares a port.
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  const int bound = port == 0 ? server.bind_to_any_port(host) : port;
  if (bound > 0 && (port == 0 || server.bind_to_port(host, port))) return bound;
  throw Error(Error::Code::kUnavailable,
              "cannot listen on " + host + ":" + std::to_string(port) +
                  ": the port is in use, or the address is not this machine's");
}

}  // namespace ventral
