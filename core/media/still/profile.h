#pragma once

#include "core/media/still/formats.h"

namespace ventral {

// The still's pixels as sRGB BGR, by its ICC profile. As in a browser, a profile that is damaged or
// does not fit the pixels is passed over.
cv::Mat ApplyProfile(const StoredStill& still);

}  // namespace ventral
