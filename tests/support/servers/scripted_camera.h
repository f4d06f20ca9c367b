#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace ventral::testing {

// A camera's own, self-signed certificate.
class CameraCertificate {
 public:
  explicit CameraCertificate(const std::string& name = "DNS:camera.invalid") {
    OpenSsl({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
             "-subj", "/CN=camera", "-addext", "subjectAltName=" + name, "-keyout", file(), "-out",
             file()});
  }

  // Holds the key too.
  [[nodiscard]] std::string file() const { return folder_ / "camera.pem"; }

  [[nodiscard]] std::string Fingerprint() const {
    const std::string line = OpenSsl({"x509", "-in", file(), "-noout", "-fingerprint", "-sha256"});
    const size_t start = line.find('=') + 1;
    return line.substr(start, line.find('\n') - start);
  }

 private:
  static std::string OpenSsl(std::vector<std::string> words) {
    words.insert(words.begin(), "/usr/bin/openssl");
    const Outcome outcome = RunToEnd(words);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return outcome.out;
  }

  ScratchFolder folder_;
};

// Asks for a password over RTSP or HTTP on loopback, and sends `answer` to whoever gives one.
class ScriptedCamera {
 public:
  explicit ScriptedCamera(const std::string& answer, const CameraCertificate* certificate = nullptr)
      : process_(Command(folder_.Write("answer", answer), certificate)),
        port_(process_.FirstLine()) {}

  [[nodiscard]] std::string Url(const std::string& scheme,
                                const std::string& host = "127.0.0.1") const {
    return scheme + "://robot:hunter2@" + host + ":" + port_ + "/live";
  }

  // Every line that it was sent.
  [[nodiscard]] std::string Heard() const { return process_.Output().substr(port_.size() + 1); }

  [[nodiscard]] const std::string& port() const { return port_; }

 private:
  static std::vector<std::string> Command(const std::string& answer,
                                          const CameraCertificate* certificate) {
    std::vector<std::string> words = {
        "/usr/bin/python3", SourceFile("tests/support/servers/scripted_camera.py"), answer};
    if (certificate != nullptr) words.push_back(certificate->file());
    return words;
  }

  ScratchFolder folder_;
  Process process_;
  std::string port_;
};

}  // namespace ventral::testing
