#include "server/security/credentials_command.h"

#include <fmt/format.h>
#include <openssl/rand.h>
#include <sys/stat.h>
#include <toml++/toml.h>

#include <array>
#include <iostream>
#include <map>
#include <sstream>

#include "core/base/error.h"
#include "core/base/files.h"
#include "server/security/certificate.h"

namespace ventral {
namespace {

namespace fs = std::filesystem;

std::string NewToken() {
  std::array<uint8_t, 24> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw Error(Error::Code::kInternal, "there is no source of randomness");
  return fmt::format("{:02x}\n", fmt::join(bytes, ""));
}

std::string ConfigFor(const fs::path& folder) {
  std::ostringstream text;
  text << toml::table{{"listen", "0.0.0.0:50051"},
                      {"tls-cert", (folder / "tls.crt").string()},
                      {"tls-key", (folder / "tls.key").string()},
                      {"recognize-token-file", (folder / "recognize.token").string()},
                      {"manage-token-file", (folder / "manage.token").string()}}
       << '\n';
  return text.str();
}

}  // namespace

void WriteCredentials(const fs::path& folder, std::vector<std::string> hosts) {
  for (const std::string& own : OwnHosts()) hosts.push_back(own);
  const KeyPair pair = MakeSelfSigned(hosts);
  const std::map<std::string, std::string> files = {
      {"tls.key", pair.key},
      {"tls.crt", pair.certificate},
      {"recognize.token", NewToken()},
      {"manage.token", NewToken()},
      {"server.toml", ConfigFor(fs::absolute(folder))}};
  for (const auto& [name, content] : files) {
    if (fs::exists(fs::symlink_status(folder / name))) {
      throw Error(Error::Code::kAlreadyExists,
                  (folder / name).string() +
                      " exists, and clients may depend on it; choose another folder");
    }
  }
  umask(S_IRWXG | S_IRWXO);
  const bool is_new = fs::create_directories(folder);
  try {
    for (const auto& [name, content] : files) WriteFile(folder / name, content);
  } catch (const Error&) {
    // What is left of a failure would pass for credentials, and block the next try.
    for (const auto& [name, content] : files) fs::remove(folder / name);
    if (is_new) fs::remove(folder);
    throw;
  }
  std::cout << fmt::format(
      "The certificate is for {}.\n\nServe with:\n  ventral-server --config {}\n\n"
      "Copy tls.crt and one token to each client. recognize.token can only look;\nmanage.token can "
      "also enroll, rename, delete and export.\n"
      "  ventral --server {}:50051 --ca tls.crt --token-file recognize.token status\n",
      fmt::join(hosts, ", "), (folder / "server.toml").string(), hosts.front());
}

}  // namespace ventral
