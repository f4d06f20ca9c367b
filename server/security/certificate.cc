#include "server/security/certificate.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <memory>

#include "core/base/error.h"

namespace ventral {
namespace {

constexpr int kValidDays = 3650;
constexpr int kSerialBits = 127;

template <typename T, typename Result>
auto Own(T* pointer, Result (*free)(T*)) {
  return std::unique_ptr<T, Result (*)(T*)>(pointer, free);
}

void Check(bool ok) {
  if (!ok) throw Error(Error::Code::kInternal, "OpenSSL cannot make a certificate");
}

std::string AlternativeNames(const std::vector<std::string>& hosts) {
  std::string names;
  for (const std::string& host : hosts) {
    const bool address = Own(a2i_IPADDRESS(host.c_str()), ASN1_OCTET_STRING_free) != nullptr;
    if (!address && (host.empty() || host.find_first_of(",:/ ") != std::string::npos)) {
      throw Error(Error::Code::kInvalidArgument,
                  "\"" + host + "\" is not a host name or an address; give it without a port");
    }
    names += (names.empty() ? "" : ",") + std::string(address ? "IP:" : "DNS:") + host;
  }
  return names;
}

std::string ToPem(const auto& write) {
  const auto memory = Own(BIO_new(BIO_s_mem()), BIO_free);
  Check(write(memory.get()) == 1);
  std::string pem(BIO_pending(memory.get()), '\0');
  BIO_read(memory.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

}  // namespace

KeyPair MakeSelfSigned(const std::vector<std::string>& hosts) {
  const auto key = Own(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const auto owned = Own(X509_new(), X509_free);
  const auto serial = Own(BN_new(), BN_free);
  const auto names = Own(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, AlternativeNames(hosts).c_str()),
      X509_EXTENSION_free);
  Check(key && owned && serial && names &&
        BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1);
  X509* certificate = owned.get();
  X509_set_version(certificate, X509_VERSION_3);
  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate));
  ASN1_TIME_set(X509_getm_notBefore(certificate), 0);  // A robot with no clock starts in 1970.
  X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDays, 0, nullptr);
  // Its own subject, so that several such certificates can be trusted side by side.
  const std::string subject = "Ventral " + std::to_string(BN_mod_word(serial.get(), INT_MAX));
  X509_NAME* name = X509_get_subject_name(certificate);
  X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(subject.c_str()), -1, -1, 0);
  Check(X509_set_issuer_name(certificate, name) == 1 &&
        X509_set_pubkey(certificate, key.get()) == 1 &&
        X509_add_ext(certificate, names.get(), -1) == 1 &&
        X509_sign(certificate, key.get(), EVP_sha256()) > 0);
  return {ToPem([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          }),
          ToPem([&](BIO* out) { return PEM_write_bio_X509(out, certificate); })};
}

std::vector<std::string> OwnHosts() {
  std::array<char, HOST_NAME_MAX + 1> text{};
  gethostname(text.data(), HOST_NAME_MAX);
  std::vector<std::string> hosts = {text.data(), std::string(text.data()) + ".local", "localhost",
                                    "::1"};
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    hosts.emplace_back(inet_ntop(AF_INET,
                                 &reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr,
                                 text.data(), text.size()));
  }
  freeifaddrs(first);
  return hosts;
}

}  // namespace ventral
