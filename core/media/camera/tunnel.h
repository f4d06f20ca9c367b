#pragma once

#include <memory>
#include <optional>
#include <string>

namespace ventral {

// Speaks TLS to a camera on FFmpeg's behalf, which speaks plainly to a port on loopback. FFmpeg 5.1
// hands no TLS option on to rtsps://, so it can neither check a certificate there nor be kept from
// using http_proxy. Not a byte is passed on before the certificate is accepted. Private to this
// folder.
class CameraTunnel {
 public:
  // With a `pin`, from ParseCameraPin, only that certificate is accepted, whatever its name and
  // dates. Without, one that the system trusts for `host` is.
  CameraTunnel(const std::string& host, int port, const std::optional<std::string>& pin);
  ~CameraTunnel();

  // "127.0.0.1:PORT". It serves one connection at a time.
  [[nodiscard]] std::string address() const;

  // Throws the Error for which a connection was closed, if there was one.
  void ThrowIfFailed() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ventral
