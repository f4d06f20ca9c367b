#include "server/recognition_service.h"

#include <utility>

#include "core/current_error.h"
#include "proto/status.h"
#include "server/frame_messages.h"

namespace ventral {

RecognitionService::RecognitionService(Pipeline& pipeline, const LiveIndex& index,
                                       ServerOptions options)
    : pipeline_(pipeline), index_(index), options_(std::move(options)) {}

// gRPC keeps the context, request and response alive until Finish.
template <typename Request, typename Response>
grpc::ServerUnaryReactor* RecognitionService::Submit(Query::Task task,
                                                     grpc::CallbackServerContext* context,
                                                     const Request* request, Response* response) {
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  try {
    FrameJob job;
    job.picture = ToPicture(request->frame());
    job.query = ToQuery(request->options());
    job.query.task = task;
    if (!job.query.min_size) job.query.min_size = options_.min_size;
    job.index = index_.Current();
    job.abandoned = [context] { return context->IsCancelled(); };
    job.reply = [=, version = job.index->gallery_version()](const FrameResult& result) {
      if (result.error) return reactor->Finish(ToStatus(*result.error));
      *response->mutable_frame() = ToFrameInfo(request->frame(), result, version);
      WriteAnswer(result.answer, *response);
      reactor->Finish(grpc::Status::OK);
    };
    pipeline_.Submit(std::move(job));
  } catch (...) {
    reactor->Finish(ToStatus(CurrentError()));
  }
  return reactor;
}

grpc::ServerUnaryReactor* RecognitionService::Recognize(grpc::CallbackServerContext* context,
                                                        const v1::RecognizeRequest* request,
                                                        v1::RecognizeResponse* response) {
  return Submit(Query::Task::kRecognize, context, request, response);
}

grpc::ServerUnaryReactor* RecognitionService::Classify(grpc::CallbackServerContext* context,
                                                       const v1::ClassifyRequest* request,
                                                       v1::ClassifyResponse* response) {
  return Submit(Query::Task::kClassify, context, request, response);
}

grpc::ServerUnaryReactor* RecognitionService::GetServerInfo(
    grpc::CallbackServerContext* context, const v1::GetServerInfoRequest* /*request*/,
    v1::GetServerInfoResponse* response) {
  const std::shared_ptr<const Index> index = index_.Current();
  size_t views = 0;
  for (const auto& object : index->objects()) views += object->views.size();
  response->set_version(VENTRAL_VERSION);
  response->set_model_hash(index->model().hash());
  response->set_model_preset(index->model().preset());
  response->set_gallery_version(index->gallery_version());
  response->set_objects(static_cast<int>(index->objects().size()));
  response->set_views(static_cast<int>(views));
  response->set_threads(options_.threads);
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  reactor->Finish(grpc::Status::OK);
  return reactor;
}

}  // namespace ventral
