#pragma once

#include <optional>
#include <vector>

#include "core/recognition/verify/examiner.h"

namespace ventral {

inline constexpr size_t kSkimmedObjects = 400;  // Or more.
inline constexpr size_t kSkimmedPlaces = 5;     // At most.

// Among thousands of objects, a cell of V4 has too many better neighbors than its true one. So
// there IT also reads the whole frame, at a few sizes, and looks its squares up by their gists.
bool NeedsSkim(const RealtimeIndex& index);

// The best places of upright objects that are large, and at least `min_size` pixels, best first.
// With `only_on`, they lie partly on that.
std::vector<Place> Skim(const Examiner& examiner, float min_size,
                        std::optional<cv::Rect2f> only_on);

}  // namespace ventral
