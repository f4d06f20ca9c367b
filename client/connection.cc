#include "client/connection.h"

#include <grpcpp/create_channel.h>

#include <utility>

#include "core/text.h"
#include "proto/status.h"
#include "proto/transport.h"

namespace ventral {
namespace {

constexpr int kFirstReconnectMs = 100;  // gRPC's own second is long for a server that is starting.
constexpr int kLongestReconnectMs = 2000;  // And its two minutes are long for one that restarts.

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstReconnectMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestReconnectMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A web proxy named in the environment should not be sent camera frames.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

Connection::Connection(std::string address, std::chrono::milliseconds timeout)
    : address(std::move(address)), timeout(timeout), channel(OpenChannel(this->address)) {}

void Connection::Check(const grpc::Status& status) const {
  if (status.ok()) return;
  const Error error = ToError(status);
  // A server that is reached can also say this of a camera or of its gallery.
  if (error.code() != Error::Code::kUnavailable ||
      (status.error_code() == grpc::UNAVAILABLE && channel->GetState(false) == GRPC_CHANNEL_READY))
    throw Error(error);
  throw Error(error.code(), "the server at " + address + " is not available: " + error.what());
}

const std::string& RequireUtf8(const std::string& text) {
  if (utf8::is_valid(text)) return text;
  throw Error(Error::Code::kInvalidArgument, "\"" + text + "\" is not valid UTF-8");
}

}  // namespace ventral
