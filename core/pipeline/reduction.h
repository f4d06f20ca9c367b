#pragma once

// A large JPEG decodes several times faster at a fraction of its size, and most queries need no
// more.

#include <string_view>

#include "core/recognition/query.h"

namespace ventral {

// DecodeImage's `enough_side` for answering `query` about an encoded picture.
int EnoughSide(std::string_view bytes, const Query& query);

// Converts between the pixels of a picture and those of its reduced copy.
Query ReduceQuery(Query query, cv::Size full, cv::Size reduced);
Answer RestoreAnswer(Answer answer, cv::Size full, cv::Size reduced);

}  // namespace ventral
