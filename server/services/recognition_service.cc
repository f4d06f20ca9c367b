#include "server/services/recognition_service.h"

#include <utility>

#include "core/base/current_error.h"
#include "core/recognition/views/known_object.h"
#include "proto/cpp/status.h"
#include "server/services/frame_messages.h"

namespace ventral {

// gRPC keeps the context, request and response alive until Finish.
template <typename Request, typename Response>
grpc::ServerUnaryReactor* RecognitionService::Submit(Query::Task task,
                                                     grpc::CallbackServerContext* context,
                                                     const Request* request, Response* response) {
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  try {
    FrameJob job = ToJob(request->frame(), request->options(), serving_.min_size);
    job.query.task = task;
    job.index = serving_.index.Current();
    job.abandoned = [context] { return context->IsCancelled(); };
    job.reply =
        [=, lease = serving_.call_bytes.Take(request->ByteSizeLong())](const FrameResult& result) {
          if (result.error) return reactor->Finish(ToStatus(*result.error));
          *response->mutable_frame() = ToFrameInfo(request->frame(), result);
          WriteResult(result, *response);
          reactor->Finish(grpc::Status::OK);
        };
    serving_.pipeline.Submit(std::move(job));
  } catch (...) {
    serving_.metrics.CountError(CurrentError());
    reactor->Finish(ToStatus(CurrentError()));
  }
  return reactor;
}

grpc::ServerUnaryReactor* RecognitionService::Recognize(grpc::CallbackServerContext* context,
                                                        const v1::RecognizeRequest* request,
                                                        v1::RecognizeResponse* response) {
  return Submit(Query::Task::kRecognize, context, request, response);
}

StreamReactor* RecognitionService::RecognizeStream(grpc::CallbackServerContext* /*context*/) {
  return ServeStream(serving_);
}

grpc::ServerUnaryReactor* RecognitionService::Classify(grpc::CallbackServerContext* context,
                                                       const v1::ClassifyRequest* request,
                                                       v1::ClassifyResponse* response) {
  return Submit(Query::Task::kClassify, context, request, response);
}

grpc::ServerUnaryReactor* RecognitionService::GetServerInfo(
    grpc::CallbackServerContext* context, const v1::GetServerInfoRequest* /*request*/,
    v1::GetServerInfoResponse* response) {
  const std::shared_ptr<const Index> index = serving_.index.Current();
  size_t views = 0;
  for (const auto& object : index->objects()) views += object->views.size();
  response->set_version(VENTRAL_VERSION);
  response->set_model_hash(index->model().hash());
  response->set_model_preset(index->model().preset());
  response->set_gallery_version(index->gallery_version());
  response->set_objects(static_cast<int>(index->objects().size()));
  response->set_views(static_cast<int>(views));
  response->set_threads(serving_.pipeline.threads());
  constexpr int kMostListed = 100;
  for (const DamagedView& view : index->damaged_views()) {
    if (response->damaged_views_size() == kMostListed) break;
    v1::DamagedView& message = *response->add_damaged_views();
    message.set_label(view.label);
    message.set_view_id(view.id);
  }
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  reactor->Finish(grpc::Status::OK);
  return reactor;
}

}  // namespace ventral
