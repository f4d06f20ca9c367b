#pragma once

#include <google/protobuf/timestamp.pb.h>

#include <chrono>

#include "core/base/error.h"

namespace ventral {

inline google::protobuf::Timestamp ToMessage(std::chrono::system_clock::time_point time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  google::protobuf::Timestamp message;
  message.set_seconds(seconds.time_since_epoch().count());
  message.set_nanos(static_cast<int32_t>(std::chrono::nanoseconds(time - seconds).count()));
  return message;
}

// Throws Error for a time that the clock cannot hold, such as milliseconds given as seconds.
inline std::chrono::system_clock::time_point ToTime(const google::protobuf::Timestamp& message) {
  constexpr int64_t kYear2200 = 7'258'118'400;
  if (message.seconds() < 0 || message.seconds() > kYear2200) {
    throw Error(Error::Code::kInvalidArgument,
                "the timestamp must lie between 1970 and 2200; are its seconds really seconds?");
  }
  return std::chrono::system_clock::time_point(std::chrono::seconds(message.seconds()) +
                                               std::chrono::nanoseconds(message.nanos()));
}

}  // namespace ventral
