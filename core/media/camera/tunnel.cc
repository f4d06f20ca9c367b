#include "core/media/camera/tunnel.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>

#include <array>
#include <csignal>
#include <functional>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

#include "core/base/current_error.h"
#include "core/base/error.h"

namespace ventral {
namespace {

constexpr int kStopPollMilliseconds = 50;  // The longest that closing a camera waits for this.
constexpr int kTlsRecordBytes = 16384;

struct FreeOpenSsl {
  void operator()(BIO* bio) const { BIO_free_all(bio); }
  void operator()(SSL_CTX* context) const { SSL_CTX_free(context); }
  void operator()(ASN1_OCTET_STRING* bytes) const { ASN1_OCTET_STRING_free(bytes); }
};

template <typename T>
using OpenSslOwned = std::unique_ptr<T, FreeOpenSsl>;

template <typename T>
OpenSslOwned<T> Adopt(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return OpenSslOwned<T>(object);
}

[[noreturn]] void ThrowOpenSslError() {
  const auto code = ERR_peek_error();
  const char* reason = ERR_reason_error_string(code);
  std::string cause = reason != nullptr ? reason : "it closed the connection";
  if (ERR_GET_LIB(code) == ERR_LIB_SSL) cause = "TLS failed: " + cause;
  if (ERR_GET_LIB(code) == ERR_LIB_BIO) cause = "its host name or port cannot be resolved";
  if (ERR_GET_LIB(code) == ERR_LIB_SYS)
    cause = std::generic_category().message(ERR_GET_REASON(code));
  throw Error(Error::Code::kUnavailable, "the camera cannot be opened: " + cause);
}

// What the last call on `bio` could not go on without.
pollfd Awaited(BIO* bio) {
  const bool writes = BIO_should_write(bio) || BIO_should_io_special(bio);
  return {static_cast<int>(BIO_get_fd(bio, nullptr)),
          static_cast<int16_t>(writes ? POLLOUT : POLLIN), 0};
}

// False if stopped first.
bool AwaitSocket(pollfd awaited, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (poll(&awaited, 1, kStopPollMilliseconds) > 0) return true;
  }
  return false;
}

// Passes on one read. Returns its bytes, 0 if there are none yet, or nothing once a side has ended.
std::optional<int> PassOn(BIO* from, BIO* to, const std::stop_token& stop) {
  std::array<char, kTlsRecordBytes> bytes;
  const int size = BIO_read(from, bytes.data(), kTlsRecordBytes);
  if (size <= 0) return BIO_should_retry(from) ? std::optional(0) : std::nullopt;
  for (int sent = 0; sent < size;) {
    const int written = BIO_write(to, &bytes[sent], size - sent);
    if (written > 0) {
      sent += written;
    } else if (!BIO_should_retry(to) || !AwaitSocket(Awaited(to), stop)) {
      return std::nullopt;
    }
  }
  return size;
}

void Relay(BIO* local, BIO* camera, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const std::optional<int> up = PassOn(local, camera, stop);
    const std::optional<int> down = PassOn(camera, local, stop);
    if (!up || !down) return;
    std::array awaited = {Awaited(local), Awaited(camera)};
    if (*up + *down == 0) poll(awaited.data(), awaited.size(), kStopPollMilliseconds);
  }
}

// As `openssl x509 -fingerprint -sha256` prints it.
std::string FingerprintOf(const X509* certificate) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  std::array<char, size_t{3} * SHA256_DIGEST_LENGTH> text{};
  if (certificate == nullptr ||
      X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) != 1) {
    throw Error(Error::Code::kUnavailable, "the camera shows no certificate");
  }
  OPENSSL_buf2hexstr_ex(text.data(), text.size(), nullptr, digest.data(), digest.size(), ':');
  return text.data();
}

}  // namespace

struct CameraTunnel::State {
  void CheckCertificate(const SSL* session) const {
    const std::string shown = FingerprintOf(SSL_get0_peer_certificate(session));
    const auto verdict = SSL_get_verify_result(session);
    if (pin ? shown == *pin : verdict == X509_V_OK) return;
    const std::string cause =
        pin ? "the pinned one"
            : "trusted (" + std::string(X509_verify_cert_error_string(verdict)) + ")";
    throw Error(Error::Code::kUnavailable,
                "the camera's certificate is not " + cause +
                    ". If it is the camera's own, pin it: give ventral-server --camera-pin "
                    "NAME=FINGERPRINT, or ventral watch --camera-pin FINGERPRINT. Its SHA-256 "
                    "fingerprint is " +
                    shown);
  }

  // Null if stopped first.
  [[nodiscard]] OpenSslOwned<BIO> Connect(const std::stop_token& stop) const {
    const auto context = Adopt(SSL_CTX_new(TLS_client_method()));
    if (!pin) SSL_CTX_set_default_verify_paths(context.get());
    OpenSslOwned<BIO> camera = Adopt(BIO_new_ssl_connect(context.get()));
    SSL* session = nullptr;
    BIO_get_ssl(camera.get(), &session);
    ERR_clear_error();
    if (SSL_set1_host(session, host.c_str()) != 1) ThrowOpenSslError();
    const bool numeric = OpenSslOwned<ASN1_OCTET_STRING>(a2i_IPADDRESS(host.c_str())) != nullptr;
    if (!numeric) SSL_set_tlsext_host_name(session, host.c_str());
    BIO_set_conn_hostname(camera.get(), ("[" + host + "]:" + std::to_string(port)).c_str());
    BIO_set_conn_mode(camera.get(), BIO_SOCK_NONBLOCK | BIO_SOCK_NODELAY);
    while (BIO_do_handshake(camera.get()) <= 0) {
      if (!BIO_should_retry(camera.get())) ThrowOpenSslError();
      if (!AwaitSocket(Awaited(camera.get()), stop)) return nullptr;
    }
    CheckCertificate(session);
    return camera;
  }

  void Serve(const std::stop_token& stop) {
    sigset_t broken_pipe;  // OpenSSL writes without MSG_NOSIGNAL.
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    const int listening = static_cast<int>(BIO_get_fd(listener.get(), nullptr));
    while (AwaitSocket({listening, POLLIN, 0}, stop)) {
      OpenSslOwned<BIO> local;  // Closed only once the cause is there to be asked for.
      try {
        const int accepted = BIO_accept_ex(listening, nullptr, BIO_SOCK_NONBLOCK);
        if (accepted < 0) ThrowOpenSslError();
        local = Adopt(BIO_new_socket(accepted, BIO_CLOSE));
        if (const auto camera = Connect(stop)) Relay(local.get(), camera.get(), stop);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        failure = CurrentError();
        return;
      }
    }
  }

  std::string host;
  int port = 0;
  std::optional<std::string> pin;
  // Outlasts a failure, so that no other program can take the port and be sent the password.
  std::shared_ptr<BIO> listener = Adopt(BIO_new_accept("127.0.0.1:0"));
  std::mutex mutex;
  std::optional<Error> failure;
  std::jthread thread;
};

CameraTunnel::CameraTunnel(const std::string& host, int port, const std::optional<std::string>& pin)
    : state_(std::make_unique<State>()) {
  state_->host = host;
  state_->port = port;
  state_->pin = pin;
  ERR_clear_error();
  BIO_set_bind_mode(state_->listener.get(), BIO_SOCK_NONBLOCK);
  if (BIO_do_accept(state_->listener.get()) <= 0) ThrowOpenSslError();  // The first call listens.
  state_->thread = std::jthread(std::bind_front(&State::Serve, state_.get()));
}

CameraTunnel::~CameraTunnel() = default;

std::string CameraTunnel::address() const {
  return std::string("127.0.0.1:") + BIO_get_accept_port(state_->listener.get());
}

void CameraTunnel::ThrowIfFailed() const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->failure) throw Error(*state_->failure);
}

}  // namespace ventral
