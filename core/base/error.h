#pragma once

#include <stdexcept>
#include <string>

namespace ventral {

// The one error type of the core. Its message names the cause, in words meant for the user.
class Error : public std::runtime_error {
 public:
  enum class Code {
    kInvalidArgument,     // The input is wrong, whatever state the system is in.
    kNotFound,            // No such file, object or view.
    kAlreadyExists,       // The name is taken.
    kFailedPrecondition,  // Fine input that cannot be served as things stand.
    kResourceExhausted,   // Past a stated limit, or overloaded.
    kDataLoss,            // A stored file is damaged.
    kUnavailable,         // Worth trying again.
    kUnauthenticated,     // No token, or an unknown one.
    kPermissionDenied,    // The token's role is too low.
    kCancelled,
    kInternal,
  };

  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

// Refuses input that breaks a rule.
inline void Require(bool holds, const std::string& rule) {
  if (!holds) throw Error(Error::Code::kInvalidArgument, rule);
}

// Runs `work`, and puts `subject` before the message of any Error.
auto Concerning(const std::string& subject, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.code(), subject + ": " + error.what());
  }
}

}  // namespace ventral
