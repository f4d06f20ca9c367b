#include "client/connection.h"

#include <arpa/inet.h>
#include <grpcpp/create_channel.h>
#include <netdb.h>

#include <array>
#include <cstdlib>
#include <regex>
#include <sstream>
#include <utility>

#include "core/base/text.h"
#include "proto/cpp/secret.h"
#include "proto/cpp/status.h"
#include "proto/cpp/transport.h"

namespace ventral {
namespace {

constexpr int kFirstReconnectMs = 100;  // gRPC's own second is long for a server that is starting.
constexpr int kLongestReconnectMs = 2000;  // And its two minutes are long for one that restarts.

constexpr int kLeastLookupPauseMs = 1000;  // In its 30 seconds, a rollout can replace all replicas.

// Only calls that are safe to repeat are retried when a server is lost. One that is stopping
// cancels the calls that reach it too late, before it starts them, so those can all be sent again.
constexpr const char* kServiceConfig = R"json({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [
      {"service": "ventral.v1.RecognitionService", "method": "Recognize"},
      {"service": "ventral.v1.RecognitionService", "method": "Classify"},
      {"service": "ventral.v1.RecognitionService", "method": "GetServerInfo"},
      {"service": "ventral.v1.CameraService", "method": "ListCameras"},
      {"service": "ventral.v1.GalleryService", "method": "ListObjects"},
      {"service": "ventral.v1.GalleryService", "method": "GetObject"},
      {"service": "ventral.v1.GalleryService", "method": "ExportObject"},
      {"service": "ventral.v1.GalleryService", "method": "UpdateObject"},
      {"service": "ventral.v1.GalleryService", "method": "AddCounterExample"},
      {"service": "ventral.v1.GalleryService", "method": "ImportObject"}
    ],
    "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.02s", "maxBackoff": "0.2s",
                    "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"]}
  }, {
    "name": [
      {"service": "ventral.v1.GalleryService", "method": "RenameObject"},
      {"service": "ventral.v1.GalleryService", "method": "DeleteCounterExample"},
      {"service": "ventral.v1.GalleryService", "method": "DeleteObject"},
      {"service": "ventral.v1.GalleryService", "method": "DeleteView"}
    ],
    "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.02s", "maxBackoff": "0.2s",
                    "backoffMultiplier": 2, "retryableStatusCodes": ["CANCELLED"]}
  }]
})json";

// gRPC takes a list only of numeric addresses. A replica that is down may have lost its name.
std::string ResolveList(const std::string& addresses) {
  std::string target;
  std::istringstream list(addresses);
  for (std::string address; std::getline(list >> std::ws, address, ',');) {
    const size_t colon = address.rfind(':');
    addrinfo hints{};
    hints.ai_family = AF_INET;
    addrinfo* found = nullptr;
    if (colon == std::string::npos)
      throw Error(Error::Code::kInvalidArgument, "\"" + address + "\" is not HOST:PORT");
    if (getaddrinfo(address.substr(0, colon).c_str(), nullptr, &hints, &found) != 0) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(found->ai_addr)->sin_addr, text.data(),
              text.size());
    freeaddrinfo(found);
    target += (target.empty() ? "ipv4:" : ",") + (text.data() + address.substr(colon));
  }
  if (target.empty())
    throw Error(Error::Code::kUnavailable, "none of " + addresses + " has an IPv4 address");
  return target;
}

std::shared_ptr<grpc::ChannelCredentials> ToGrpc(const Credentials& given) {
  const std::vector<std::string> tokens = given.token.empty()
                                              ? ReadTokens(given.token_file, "VENTRAL_TOKEN")
                                              : std::vector{given.token};
  if (given.ca_file.empty() && !given.tls) {
    if (tokens.empty() && given.cert_file.empty()) return grpc::InsecureChannelCredentials();
    throw Error(Error::Code::kInvalidArgument,
                "a token or a certificate is sent only over TLS: give the server's certificate "
                "with --ca or VENTRAL_CA");
  }
  if (given.cert_file.empty() != given.key_file.empty())
    throw Error(Error::Code::kInvalidArgument, "a client certificate and its key go together");
  const auto pem = [](const std::string& path, const char* what) {
    return path.empty() ? "" : ReadPem(path, what);
  };
  const auto tls = grpc::SslCredentials({pem(given.ca_file, "the trusted certificate"),
                                         pem(given.key_file, "the client's key"),
                                         pem(given.cert_file, "the client's certificate")});
  return tokens.empty()
             ? tls
             : grpc::CompositeChannelCredentials(tls, grpc::AccessTokenCredentials(tokens.front()));
}

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address,
                                           const Credentials& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstReconnectMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestReconnectMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, kLeastLookupPauseMs);
  // A web proxy named in the environment should not be sent camera frames.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, kMaxMessageBytes);
  const size_t comma = address.find(',');
  const bool is_list = comma != std::string::npos && !address.starts_with("ipv");
  // gRPC asks name servers itself, and only the system knows the names that mDNS gives.
  const bool is_local =
      std::regex_match(address, std::regex(R"([^./]+\.local\.?:\d+)", std::regex::icase));
  if (is_list || is_local)
    arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, address.substr(0, comma));  // For TLS.
  return grpc::CreateCustomChannel(is_list || is_local ? ResolveList(address) : address,
                                   ToGrpc(credentials), arguments);
}

// gRPC's words for a connection's fate.
std::optional<std::string> InPlainWords(std::string_view message) {
  constexpr const char* kSilent = "it does not answer";
  constexpr const char* kLost = "the connection was lost";
  constexpr auto kCauses = std::to_array<std::pair<const char*, const char*>>({
      {"Connection refused", "nothing listens there. Start ventral-server"},
      {"andshake failed",
       "TLS failed. Check that it uses TLS, and that its certificate is the trusted one (--ca)"},
      {"Peer name", "its certificate does not name this host"},
      {"DNS resolution failed", "that name has no address"},
      {"No route to host", "that machine cannot be reached"},
      {"unreachable", "that machine cannot be reached"},
      {"Cancelling all calls", "it was stopped"},
      {"watchdog timeout", kSilent},
      {"Deadline Exceeded", kSilent},
      {"FD Shutdown", kSilent},
      {"timed out", kSilent},
      {"Socket closed", kLost},
      {"Connection reset by peer", kLost},
      {"Broken pipe", kLost},
  });
  // The server's own causes for a camera or a database can hold the same words.
  const bool connecting = message.starts_with("connections to all backends failing") ||
                          message.starts_with("failed to connect to all addresses");
  for (const auto& [theirs, ours] : kCauses) {
    const size_t at = message.find(theirs);
    if (at == std::string::npos || (!connecting && at > std::string_view("Keepalive ").size()))
      continue;
    if (!connecting || ours != kLost) return ours;
    return "it closes each connection. If it uses TLS, give its certificate with --ca, and any "
           "client certificate that it asks for";
  }
  return std::nullopt;
}

}  // namespace

Credentials Credentials::FromEnvironment() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  return {.ca_file = variable("VENTRAL_CA"),
          .tls = !variable("VENTRAL_TLS").empty() && variable("VENTRAL_TLS") != "0",
          .token = "",
          .token_file = variable("VENTRAL_TOKEN_FILE"),
          .cert_file = variable("VENTRAL_CERT"),
          .key_file = variable("VENTRAL_KEY")};
}

Connection::Connection(std::string address, std::chrono::milliseconds timeout,
                       const Credentials& credentials)
    : address(std::move(address)),
      timeout(timeout),
      channel(OpenChannel(this->address, credentials)) {}

void Connection::Check(const grpc::Status& status) const {
  if (status.ok()) return;
  const Error error = ToError(status);
  const bool lost = status.error_code() == grpc::UNAVAILABLE;
  const bool stopped = status.error_message().find("Cancelling all calls") != std::string::npos;
  if (error.code() != Error::Code::kUnavailable && !stopped) throw Error(error);
  const std::optional<std::string> cause = InPlainWords(error.what());
  // A server that is reached can also say this of a camera or of its gallery.
  if (!cause && lost && channel->GetState(false) == GRPC_CHANNEL_READY) throw Error(error);
  throw Error(Error::Code::kUnavailable,
              "the server at " + address + " is not available: " + cause.value_or(error.what()));
}

const std::string& RequireUtf8(const std::string& text) {
  if (utf8::is_valid(text)) return text;
  throw Error(Error::Code::kInvalidArgument, "\"" + text + "\" is not valid UTF-8");
}

}  // namespace ventral
