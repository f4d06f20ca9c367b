#include "core/model/model_file.h"

#include <openssl/sha.h>

#include "core/base/error.h"

// With a right checksum, or no input would get past it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string bytes(data, data + size);
  if (size >= SHA256_DIGEST_LENGTH) {
    const size_t body = size - SHA256_DIGEST_LENGTH;
    SHA256(data, body, reinterpret_cast<uint8_t*>(&bytes[body]));
  }
  try {
    ventral::DecodeModel(bytes);
  } catch (const ventral::Error&) {
  }
  return 0;
}
