#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <utility>

#include "tests/support/process.h"

namespace ventral::testing {

struct RtspOptions {
  double clock_rate = 1;                                  // Of its timestamps, against real time.
  std::optional<std::string> certificate = std::nullopt;  // A file with its key, for rtsps://.
};

// GStreamer's RTSP server on loopback, showing one picture ten times a second, behind a password.
class RtspServer {
 public:
  static constexpr const char* kPassword = "hunter2";

  explicit RtspServer(std::string jpeg_path, RtspOptions options = {})
      : picture_(std::move(jpeg_path)), options_(std::move(options)) {
    Start();
  }

  [[nodiscard]] std::string Url(const std::string& password = kPassword) const {
    return (options_.certificate ? "rtsps://robot:" : "rtsp://robot:") + password +
           "@127.0.0.1:" + port_ + "/live";
  }

  // On the port that it had before.
  void Start() {
    process_.emplace(std::vector<std::string>{
        "/usr/bin/python3", SourceFile("tests/support/servers/rtsp_server.py"), picture_, port_,
        kPassword, std::to_string(options_.clock_rate), options_.certificate.value_or("")});
    port_ = process_->FirstLine();
  }

  void Kill() { process_.reset(); }
  void Freeze() { process_->Signal(SIGSTOP); }
  void Thaw() { process_->Signal(SIGCONT); }
  void Damage() { process_->Signal(SIGUSR1); }
  void Mend() { process_->Signal(SIGUSR2); }
  bool Running() { return process_ && process_->Running(); }

 private:
  std::string picture_;
  RtspOptions options_;
  std::string port_ = "0";
  std::optional<Process> process_;
};

}  // namespace ventral::testing
