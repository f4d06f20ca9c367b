#pragma once

#include "core/pipeline/frame_job.h"
#include "ventral/v1/recognition.pb.h"

// Between the recognition messages and the core's values.
namespace ventral {

// Points into `frame`. Throws Error if that has no picture.
std::variant<EncodedPicture, RawPicture> ToPicture(const v1::Frame& frame);

Query ToQuery(const v1::SearchOptions& options);

v1::FrameInfo ToFrameInfo(const v1::Frame& frame, const FrameResult& result,
                          uint64_t gallery_version);

void WriteAnswer(const Answer& answer, v1::RecognizeResponse& response);
void WriteAnswer(const Answer& answer, v1::ClassifyResponse& response);

}  // namespace ventral
