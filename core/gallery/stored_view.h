#pragma once

#include <optional>
#include <string>

#include "core/base/geometry/cut_out.h"

namespace ventral {

// A view as the gallery keeps it. Compute features from DecodeView's pixels, never from the
// original ones: only then does a cached result equal a recomputed one.
struct StoredView {
  std::string pixels_jpeg;
  std::string mask_png;
  std::optional<float> turn_degrees;

  bool operator==(const StoredView&) const = default;
};

StoredView EncodeView(const CutOut& cut_out, std::optional<float> turn_degrees = std::nullopt);

// Throws Error (kDataLoss) when the stored bytes are damaged.
CutOut DecodeView(const StoredView& view);
std::optional<CutOut> DecodeIfIntact(const StoredView& view);

// A small JPEG of the object on gray, for people to look at; or of a cross, for none.
std::string EncodeThumbnail(const std::optional<CutOut>& cut_out);

}  // namespace ventral
