#pragma once

#include "core/pipeline/frame_job.h"
#include "ventral/v1/recognition.pb.h"

// Between the recognition messages and the core's values.
namespace ventral {

// The job's picture points into `frame`. Throws Error if that has none.
FrameJob ToJob(const v1::Frame& frame, const v1::SearchOptions& options,
               std::optional<int> usual_min_size);

v1::FrameInfo ToFrameInfo(const v1::Frame& frame, const FrameResult& result);

google::protobuf::RepeatedPtrField<v1::Detection> ToDetections(const Answer& answer);

void WriteAnswer(const Answer& answer, v1::RecognizeResponse& response);
void WriteAnswer(const Answer& answer, v1::ClassifyResponse& response);

v1::RecognizeStreamResponse ToStreamResponse(const v1::Frame& frame, const FrameResult& result);

}  // namespace ventral
