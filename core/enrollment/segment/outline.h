#pragma once

#include <span>

#include "core/enrollment/patches/patch_reader.h"
#include "core/enrollment/segment/mask.h"

namespace ventral {

// The object with a margin of its surroundings.
struct CloseUp {
  enum class Rough {
    kBlob,        // About where it is.
    kBox,         // It lies within this.
    kNoBackdrop,  // This differs from a plain backdrop. Parts in the backdrop's color may lack.
  };

  cv::Mat bgr;
  cv::Mat rough;  // A mask of the same size.
  Rough kind = Rough::kBlob;
  // Of any size. For a blob, it chooses among separate things. On a backdrop, it is the log odds
  // of anything else.
  cv::Mat1f prior = {};
  cv::Mat vacated = {};  // As in Motion, of any size.
  bool may_be_held = true;
};

// The object's mask in each close-up, at any size, without whoever holds it. The patches say what
// belongs to it, and the colors and edges where exactly that ends.
Masks Outline(std::span<const CloseUp> close_ups, const PatchReader& reader);

}  // namespace ventral
