#pragma once

#include <string>

namespace ventral {

// How a client knows its server, and proves itself. With nothing set, the connection is plaintext.
struct Credentials {
  // Reads VENTRAL_CA, VENTRAL_TLS, VENTRAL_TOKEN_FILE, VENTRAL_CERT and VENTRAL_KEY.
  static Credentials FromEnvironment();

  std::string ca_file;  // The server's certificate, or its authority's. Turns on TLS.
  bool tls = false;     // TLS with the system's authorities, if there is no `ca_file`.
  std::string token;    // If empty, it comes from `token_file`, or else from VENTRAL_TOKEN.
  std::string token_file;
  std::string cert_file;  // For a server that asks for client certificates.
  std::string key_file;
};

}  // namespace ventral
