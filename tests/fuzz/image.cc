#include "core/media/image.h"

#include <cstdlib>

#include "core/base/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  const ventral::Image image =
      ventral::DecodeImage({reinterpret_cast<const char*>(data), size}, [](cv::Size stated) {
        constexpr int kQuickPixels = 1 << 16;  // Larger pictures would only slow the search.
        if (stated.area() <= kQuickPixels) return 0;
        throw ventral::Error(ventral::Error::Code::kResourceExhausted, "too slow");
      });
  if (image.bgr.type() != CV_8UC3 || image.bgr.size() != image.full_size) std::abort();
  return 0;
} catch (const ventral::Error&) {
  return 0;
}
