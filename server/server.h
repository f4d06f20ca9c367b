#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/events/event_publisher.h"
#include "server/monitoring/monitor.h"
#include "server/security/access.h"

namespace ventral {

struct ServerOptions {
  std::string gallery;
  std::string model;
  std::string dinov2;
  std::string listen;
  AccessOptions access;
  std::string monitor;  // HOST:PORT for probes and metrics, or empty for none.
  int threads = 1;
  std::optional<int> min_size;                 // For requests that set none.
  std::vector<std::string> cameras;            // NAME=SOURCE.
  std::vector<std::string> camera_pins;        // NAME=FINGERPRINT.
  std::vector<std::string> camera_intrinsics;  // NAME=FX,FY,CX,CY.
  MqttOptions mqtt;
  // An ordinary video takes seconds, but the trainer runs at low priority and may get little CPU.
  int enroll_seconds = 600;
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
  std::optional<Monitor> monitor_;
  std::unique_ptr<Parts> parts_;
  std::string address_;
};

}  // namespace ventral
