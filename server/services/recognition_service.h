#pragma once

#include "server/services/stream_call.h"
#include "server/serving_context.h"
#include "ventral/v1/recognition.grpc.pb.h"

namespace ventral {

// Hands frames to the pipeline, which finishes the calls: a waiting request costs no thread.
class RecognitionService final : public v1::RecognitionService::CallbackService {
 public:
  explicit RecognitionService(ServingContext& serving) : serving_(serving) {}

  grpc::ServerUnaryReactor* Recognize(grpc::CallbackServerContext* context,
                                      const v1::RecognizeRequest* request,
                                      v1::RecognizeResponse* response) override;
  StreamReactor* RecognizeStream(grpc::CallbackServerContext* context) override;
  grpc::ServerUnaryReactor* Classify(grpc::CallbackServerContext* context,
                                     const v1::ClassifyRequest* request,
                                     v1::ClassifyResponse* response) override;
  grpc::ServerUnaryReactor* GetServerInfo(grpc::CallbackServerContext* context,
                                          const v1::GetServerInfoRequest* request,
                                          v1::GetServerInfoResponse* response) override;

 private:
  template <typename Request, typename Response>
  grpc::ServerUnaryReactor* Submit(Query::Task task, grpc::CallbackServerContext* context,
                                   const Request* request, Response* response);

  ServingContext& serving_;
};

}  // namespace ventral
