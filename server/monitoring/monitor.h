#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

namespace httplib {
class Server;
}

namespace ventral {

// Plain HTTP for probes and Prometheus: /livez, /readyz and /metrics. Thread-safe.
class Monitor {
 public:
  // Listens at once, and is not ready. Throws Error if it cannot.
  explicit Monitor(const std::string& listen);
  ~Monitor();

  // Ready for as long as there is something to render the metrics with. Waits for its last use.
  void SetReady(std::function<std::string()> render_metrics);

 private:
  std::mutex mutex_;
  std::function<std::string()> render_metrics_;
  std::unique_ptr<httplib::Server> http_;
  std::thread listener_;
};

}  // namespace ventral
