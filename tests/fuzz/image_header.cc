#include <cstdlib>

#include "core/media/still_header.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (const auto kind = ventral::IdentifyStill(bytes)) {
    const ventral::StillHeader header = ventral::ReadStillHeader(kind->format, bytes);
    if (header.width < 0 || header.height < 0 || header.orientation < 1 || header.orientation > 8)
      std::abort();
  }
  return 0;
}
