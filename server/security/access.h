#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <string>

#include "server/security/listen_address.h"

namespace ventral {

// Paths, all optional. The tokens can come from the environment instead.
struct AccessOptions {
  std::string tls_cert;
  std::string tls_key;
  std::string client_ca;
  std::string recognize_token_file;
  std::string manage_token_file;
  bool insecure = false;  // Allows an address beyond loopback without TLS and tokens.
};

// Credentials that check each call's token before any of its messages is read. Throws Error for
// options that are incomplete, or that would leave `listen` open to others.
std::shared_ptr<grpc::ServerCredentials> MakeCredentials(const AccessOptions& options,
                                                         const ListenAddress& listen);

}  // namespace ventral
