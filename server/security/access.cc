#include "server/security/access.h"

#include <grpcpp/security/auth_metadata_processor.h>
#include <openssl/crypto.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "proto/cpp/secret.h"

namespace ventral {
namespace {

constexpr std::string_view kOpenCalls = "/grpc.health.v1.Health/";

// By the start of their paths. Any other call, a new one included, takes the manage role.
constexpr auto kRecognizeCalls = std::to_array<std::string_view>({
    "/ventral.v1.RecognitionService/",
    "/ventral.v1.CameraService/",
    "/ventral.v1.GalleryService/ListObjects",
    "/ventral.v1.GalleryService/GetObject",
    "/grpc.reflection.",
});

[[noreturn]] void Refuse(const std::string& cause) {
  throw Error(Error::Code::kInvalidArgument, cause);
}

bool IsAmong(std::string_view token, const std::vector<std::string>& tokens) {
  return std::ranges::any_of(tokens, [&](const std::string& known) {
    return token.size() == known.size() &&
           CRYPTO_memcmp(token.data(), known.data(), known.size()) == 0;
  });
}

class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  explicit TokenCheck(const AccessOptions& options)
      : recognize_(ReadTokens(options.recognize_token_file, "VENTRAL_RECOGNIZE_TOKEN")),
        manage_(ReadTokens(options.manage_token_file, "VENTRAL_MANAGE_TOKEN")) {
    if (std::ranges::find_first_of(recognize_, manage_) != recognize_.end())
      Refuse("the two roles must not share a token");
  }

  [[nodiscard]] bool empty() const { return recognize_.empty() && manage_.empty(); }
  [[nodiscard]] bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    const auto value = [&](const char* key) {
      const auto found = metadata.find(key);
      return found == metadata.end() ? std::string_view()
                                     : std::string_view(found->second.data(), found->second.size());
    };
    const std::string_view path = value(":path");
    if (path.starts_with(kOpenCalls)) return grpc::Status::OK;
    constexpr std::string_view kScheme = "Bearer ";
    if (!value("authorization").starts_with(kScheme)) {
      return {grpc::UNAUTHENTICATED,
              "this server needs a token: give --token-file, or set VENTRAL_TOKEN"};
    }
    const std::string_view token = value("authorization").substr(kScheme.size());
    if (IsAmong(token, manage_)) return grpc::Status::OK;
    if (!IsAmong(token, recognize_))
      return {grpc::UNAUTHENTICATED, "the token is not one of this server's"};
    if (std::ranges::any_of(kRecognizeCalls,
                            [&](std::string_view start) { return path.starts_with(start); }))
      return grpc::Status::OK;
    return {grpc::PERMISSION_DENIED,
            "this needs the manage token; the one given can only recognize"};
  }

 private:
  std::vector<std::string> recognize_;
  std::vector<std::string> manage_;
};

// gRPC would only say that it cannot listen.
void CheckKeyPair(const AccessOptions& options) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls(SSL_CTX_new(TLS_server_method()),
                                                         SSL_CTX_free);
  SSL_CTX_set_default_passwd_cb(tls.get(),
                                [](char*, int, int, void*) { return -1; });  // Never ask.
  if (SSL_CTX_use_certificate_chain_file(tls.get(), options.tls_cert.c_str()) != 1 ||
      SSL_CTX_use_PrivateKey_file(tls.get(), options.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls.get()) != 1) {
    Refuse("--tls-cert and --tls-key must be a certificate and its own key, with no passphrase");
  }
}

}  // namespace

std::shared_ptr<grpc::ServerCredentials> MakeCredentials(const AccessOptions& options,
                                                         const ListenAddress& listen) {
  const auto tokens = std::make_shared<TokenCheck>(options);
  const bool tls = !options.tls_cert.empty();
  if (tls == options.tls_key.empty()) Refuse("--tls-cert and --tls-key go together");
  if (!tls && (!tokens->empty() || !options.client_ca.empty()))
    Refuse("tokens and --client-ca need TLS: give --tls-cert and --tls-key");
  if (tokens->empty() && !listen.IsLoopback() && !options.insecure) {
    Refuse("refusing to listen on " + listen.host +
           " without TLS and tokens: anyone who reaches it could read and change the gallery. Make "
           "them with "
           "`ventral-server credentials FOLDER`, or pass --insecure on a network that you trust");
  }
  if (!tls) return grpc::InsecureServerCredentials();

  grpc::SslServerCredentialsOptions ssl;
  ssl.pem_key_cert_pairs.push_back(
      {ReadPem(options.tls_key, "--tls-key"), ReadPem(options.tls_cert, "--tls-cert")});
  CheckKeyPair(options);
  if (!options.client_ca.empty()) {
    ssl.pem_root_certs = ReadPem(options.client_ca, "--client-ca");
    ssl.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  std::shared_ptr<grpc::ServerCredentials> credentials = grpc::SslServerCredentials(ssl);
  if (!tokens->empty()) credentials->SetAuthMetadataProcessor(tokens);
  return credentials;
}

}  // namespace ventral
