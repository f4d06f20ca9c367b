#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "core/recognition/query.h"

struct mosquitto;

namespace ventral {

struct MqttOptions {
  std::string broker;  // HOST:PORT, or empty for none.
  std::string topic = "ventral";
  std::string user;
  std::string password_file;
  std::string ca;    // The broker's authority. It turns on TLS,
  bool tls = false;  // as this does with the system's.
};

struct EventSource {
  std::string kind;  // "camera" or "stream".
  std::string name;
};

// Sends events to an MQTT broker, from a thread of its own. While the broker is away, the newest
// wait for it. Thread-safe.
class EventPublisher {
 public:
  // Throws Error for options that cannot work. A broker that is down is no error.
  explicit EventPublisher(MqttOptions options);

  // Never waits for the broker.
  void Publish(const EventSource& source, const TrackEvent& event);

 private:
  void Secure();
  void Run(const std::stop_token& stop);
  void SendWaiting();
  void Report(const std::string& trouble);

  const MqttOptions options_;
  std::string host_;
  int port_ = 0;

  std::mutex mutex_;
  std::deque<std::pair<EventSource, TrackEvent>> waiting_;

  // The thread's own.
  std::unique_ptr<mosquitto, void (*)(mosquitto*)> client_;
  bool connected_ = false;
  int unacknowledged_ = 0;
  std::string trouble_;  // As last logged.

  std::jthread thread_;
};

}  // namespace ventral
