#include "client/web/page_secret.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <cstdint>

#include "core/base/error.h"

namespace ventral {
namespace {

constexpr size_t kSecretBytes = 24;  // Nothing slows down guessing, so it must be hopeless.

}  // namespace

PageSecret::PageSecret() {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::array<uint8_t, kSecretBytes> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw Error(Error::Code::kInternal, "there is no source of randomness");
  for (const uint8_t byte : bytes) text_ += {kDigits[byte / 16], kDigits[byte % 16]};
}

bool PageSecret::IsIn(std::string_view authorization) const {
  const std::string expected = "Bearer " + text_;
  return authorization.size() == expected.size() &&
         CRYPTO_memcmp(authorization.data(), expected.data(), expected.size()) == 0;
}

}  // namespace ventral
