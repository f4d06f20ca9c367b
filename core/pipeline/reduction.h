#pragma once

// A large JPEG decodes several times faster at a fraction of its size, and most queries need no
// more.

#include "core/recognition/query.h"

namespace ventral {

// DecodeImage's `enough_side` for answering `query` about a picture of this size.
int EnoughSide(cv::Size size, const Query& query);

// From the pixels of a picture to those of its reduced copy.
Query ReduceQuery(Query query, cv::Size full, cv::Size reduced);

}  // namespace ventral
