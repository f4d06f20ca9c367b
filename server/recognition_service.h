#pragma once

#include "core/pipeline/pipeline.h"
#include "server/live_index.h"
#include "server/server.h"
#include "ventral/v1/recognition.grpc.pb.h"

namespace ventral {

// Hands frames to the pipeline, which finishes the calls: a waiting request costs no thread.
class RecognitionService final : public v1::RecognitionService::CallbackService {
 public:
  RecognitionService(Pipeline& pipeline, const LiveIndex& index, ServerOptions options);

  grpc::ServerUnaryReactor* Recognize(grpc::CallbackServerContext* context,
                                      const v1::RecognizeRequest* request,
                                      v1::RecognizeResponse* response) override;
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

  Pipeline& pipeline_;
  const LiveIndex& index_;
  ServerOptions options_;
};

}  // namespace ventral
