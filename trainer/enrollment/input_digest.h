#pragma once

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <memory>
#include <string>

#include "core/base/text.h"
#include "ventral/v1/gallery.pb.h"

namespace ventral {

// Sums up what an enrollment's views are made from, to tell a retry from another use of its key.
// Names do not count, nor how the bytes are cut into chunks.
class InputDigest {
 public:
  explicit InputDigest(const v1::EnrollmentSettings& settings) {
    if (!state_ || EVP_DigestInit(state_.get(), EVP_sha256()) != 1) throw std::bad_alloc();
    Append(std::to_string(settings.max_views()) + (settings.stills_as_video() ? " video" : ""));
  }

  void StartFile(const v1::EnrollmentFile& file) {
    Append("\nfile " + file.box().SerializeAsString() + '\n');
    for (const v1::Hint& hint : file.hints()) Append("hint " + hint.SerializeAsString() + '\n');
  }
  void Record(const v1::CameraRecording& recording) {
    Append("\nrecording " + recording.SerializeAsString() + '\n');
  }
  void Append(std::string_view bytes) {
    EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size());
  }

  std::string Finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    EVP_DigestFinal(state_.get(), digest.data(), nullptr);
    return Hex({reinterpret_cast<const char*>(digest.data()), digest.size()});
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

}  // namespace ventral
