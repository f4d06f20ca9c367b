#pragma once

#include "core/pipeline/frame_job.h"
#include "ventral/v1/recognition.pb.h"

// Between the recognition messages and the core's values.
namespace ventral {

// The picture points into `frame`. Throws Error if that has none.
FramePicture ToPicture(const v1::Frame& frame);
Intrinsics ToIntrinsics(const v1::Intrinsics& lens);
FrameJob ToJob(const v1::Frame& frame, const v1::SearchOptions& options,
               std::optional<int> usual_min_size);

v1::FrameInfo ToFrameInfo(const v1::Frame& frame, const FrameResult& result);

void WriteResult(const FrameResult& result, v1::RecognizeResponse& response);
void WriteResult(const FrameResult& result, v1::ClassifyResponse& response);

v1::RecognizeStreamResponse ToStreamResponse(const v1::Frame& frame, const FrameResult& result);

}  // namespace ventral
