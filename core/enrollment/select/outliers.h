#pragma once

#include <vector>

#include "core/enrollment/segment/mask.h"

namespace ventral {

// The indices of the masks of a video's frames that can be trusted: those that are not tiny, not
// cut by the picture's edge unless most are, and like the masks before and after them.
std::vector<size_t> TrustedMasks(const Masks& masks);

}  // namespace ventral
