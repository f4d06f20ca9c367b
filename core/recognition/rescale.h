#pragma once

#include "core/recognition/query.h"

namespace ventral {

// Moves all that an answer locates, from a picture of the size `from` to where that lies in
// another.
void Rescale(Answer& answer, cv::Size from, const cv::Rect& to);

}  // namespace ventral
