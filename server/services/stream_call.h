#pragma once

#include "server/serving_context.h"
#include "ventral/v1/recognition.grpc.pb.h"

namespace ventral {

using StreamReactor =
    grpc::ServerBidiReactor<v1::RecognizeStreamRequest, v1::RecognizeStreamResponse>;

// Conducts one RecognizeStream call. The reactor frees itself.
StreamReactor* ServeStream(ServingContext& serving);

}  // namespace ventral
