#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ventral {

struct ServerOptions {
  std::string gallery;
  std::string model;
  std::string listen;
  bool insecure = false;  // Allows `listen` to be other than loopback.
  int threads = 1;
  std::optional<int> min_size = std::nullopt;  // For requests that set none.
  std::vector<std::string> cameras = {};       // NAME=SOURCE.
};

// Serves from construction to destruction. It listens only once it can recognize.
class Server {
 public:
  explicit Server(const ServerOptions& options);
  ~Server();

  // HOST:PORT, with the port that was picked in place of 0.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string address_;
};

}  // namespace ventral
