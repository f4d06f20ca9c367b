#include "server/events/event_publisher.h"

#include <fmt/core.h>
#include <mosquitto.h>
#include <spdlog/spdlog.h>

#include <cstdlib>
#include <utility>

#include "core/base/error.h"
#include "core/base/sleep.h"
#include "proto/cpp/json.h"
#include "proto/cpp/secret.h"
#include "server/security/listen_address.h"
#include "server/services/detection_messages.h"

namespace ventral {
namespace {

using std::chrono::milliseconds;

constexpr size_t kMostWaiting = 1000;
constexpr int kMostUnacknowledged = 20;  // The library would hold any number.
constexpr int kAtLeastOnce = 1;
constexpr int kKeepaliveSeconds = 10;
constexpr milliseconds kPoll(20);  // Also the most that an event waits for the thread.
constexpr milliseconds kRetry(500);
constexpr milliseconds kLastWords(500);  // For what waits at a stop.

// One level of a topic. A broker takes / + and # for its own, and refuses some other characters.
std::string TopicLevel(const std::string& name) {
  const bool fit = mosquitto_validate_utf8(name.data(), std::ssize(name)) == MOSQ_ERR_SUCCESS;
  std::string level;
  for (const char c : name) {
    const bool plain = fit && std::string_view("/+#%").find(c) == std::string_view::npos;
    level += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return level;
}

std::string ReadPassword(const std::string& path) {
  const char* variable = std::getenv("VENTRAL_MQTT_PASSWORD");
  if (path.empty()) return variable != nullptr ? variable : "";
  const std::string text = ReadSecretText(path, "the MQTT password");
  Require(!text.empty(), "--mqtt-password-file is empty");
  return text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace

EventPublisher::EventPublisher(MqttOptions options)
    : options_(std::move(options)), client_(nullptr, mosquitto_destroy) {
  const std::optional<ListenAddress> address = SplitAddress(options_.broker);
  if (!address || address->port == 0 || address->host.find_first_of("/@") != std::string::npos)
    throw Error(Error::Code::kInvalidArgument, "--mqtt must be HOST:PORT, such as 127.0.0.1:1883");
  host_ = address->host;
  std::erase_if(host_, [](char c) { return c == '[' || c == ']'; });
  port_ = address->port;
  const std::string status = options_.topic + "/status";
  mosquitto_lib_init();
  client_.reset(mosquitto_new(nullptr, true, this));
  constexpr std::string_view kOffline = "offline";
  Require(mosquitto_will_set(client_.get(), status.c_str(), kOffline.size(), kOffline.data(),
                             kAtLeastOnce, true) == MOSQ_ERR_SUCCESS,
          "--mqtt-topic must be text without + or #");
  Secure();
  mosquitto_connect_callback_set(client_.get(), [](mosquitto* client, void* self, int refusal) {
    auto& publisher = *static_cast<EventPublisher*>(self);
    publisher.connected_ = refusal == 0;
    if (refusal != 0) return publisher.Report(mosquitto_connack_string(refusal));
    spdlog::info("publishing events to the MQTT broker");
    publisher.trouble_.clear();
    constexpr std::string_view kOnline = "online";
    ++publisher.unacknowledged_;
    mosquitto_publish(client, nullptr, (publisher.options_.topic + "/status").c_str(),
                      kOnline.size(), kOnline.data(), kAtLeastOnce, true);
  });
  mosquitto_publish_callback_set(client_.get(), [](mosquitto* /*client*/, void* self, int /*id*/) {
    --static_cast<EventPublisher*>(self)->unacknowledged_;
  });
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

void EventPublisher::Secure() {
  const std::string password = ReadPassword(options_.password_file);
  Require(password.empty() || !options_.user.empty(), "an MQTT password needs --mqtt-user");
  if (!options_.user.empty()) {
    Require(mosquitto_username_pw_set(client_.get(), options_.user.c_str(),
                                      password.empty() ? nullptr : password.c_str()) ==
                MOSQ_ERR_SUCCESS,
            "--mqtt-user must be text");
  }
  if (!options_.ca.empty()) {
    ReadPem(options_.ca, "--mqtt-ca");
    Require(mosquitto_tls_set(client_.get(), options_.ca.c_str(), nullptr, nullptr, nullptr,
                              nullptr) == MOSQ_ERR_SUCCESS,
            "--mqtt-ca cannot be used");
  } else if (options_.tls) {
    mosquitto_int_option(client_.get(), MOSQ_OPT_TLS_USE_OS_CERTS, 1);
  }
}

void EventPublisher::Publish(const EventSource& source, const TrackEvent& event) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() == kMostWaiting) waiting_.pop_front();
  waiting_.emplace_back(source, event);
}

// It never says goodbye, so the broker always publishes the will.
void EventPublisher::Run(const std::stop_token& stop) {
  const auto step = [&] {
    if (connected_) SendWaiting();
    return mosquitto_loop(client_.get(), kPoll.count(), 1);
  };
  do {
    connected_ = false;
    int status = mosquitto_connect_async(client_.get(), host_.c_str(), port_, kKeepaliveSeconds);
    while (status == MOSQ_ERR_SUCCESS && !stop.stop_requested()) status = step();
    if (status != MOSQ_ERR_SUCCESS && status != MOSQ_ERR_CONN_REFUSED)
      Report(mosquitto_strerror(status));
  } while (SleepUnlessStopped(kRetry, stop));
  const auto end = std::chrono::steady_clock::now() + kLastWords;
  while (connected_ && step() == MOSQ_ERR_SUCCESS && unacknowledged_ > 0 &&
         std::chrono::steady_clock::now() < end) {
  }
}

void EventPublisher::SendWaiting() {
  while (unacknowledged_ < kMostUnacknowledged) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return;
    const auto [source, event] = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    Json json = {{source.kind, source.name}};
    json.update(ToJson(ToMessage(event)));
    const std::string payload = Dump(json);
    const std::string topic =
        fmt::format("{}/{}s/{}/events", options_.topic, source.kind, TopicLevel(source.name));
    ++unacknowledged_;  // Even if this fails, the library keeps it for the next connection.
    mosquitto_publish(client_.get(), nullptr, topic.c_str(), std::ssize(payload), payload.data(),
                      kAtLeastOnce, false);
  }
}

void EventPublisher::Report(const std::string& trouble) {
  if (std::exchange(trouble_, trouble) != trouble)
    spdlog::warn("the MQTT broker is being retried: {}", trouble);
}

}  // namespace ventral
