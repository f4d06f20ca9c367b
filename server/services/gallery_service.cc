#include "server/services/gallery_service.h"

#include <spdlog/spdlog.h>

#include <map>
#include <utility>

#include "core/base/current_error.h"
#include "core/pipeline/frame_in_flight.h"
#include "core/recognition/counter_example.h"
#include "core/recognition/views/known_object.h"
#include "proto/cpp/status.h"
#include "server/services/frame_messages.h"
#include "server/services/object_transfer.h"
#include "server/services/property_messages.h"
#include "trainer/enrollment/draft_messages.h"

namespace ventral {
namespace {

void WriteThumbnail(const StoredView& stored, auto& message) {
  const std::optional<CutOut> cut_out = DecodeIfIntact(stored);
  message.set_damaged(!cut_out);
  message.set_thumbnail_jpeg(EncodeThumbnail(cut_out));
}

}  // namespace

template <typename Work>
grpc::Status GalleryService::Handle(const char* call, const Work& work) {
  try {
    work();
    spdlog::debug("{} succeeded", call);
    return grpc::Status::OK;
  } catch (...) {
    metrics_.CountError(CurrentError());
    grpc::Status status = ToStatus(CurrentError());
    spdlog::warn("{} failed: {}", call, status.error_message());
    return status;
  }
}

GalleryService::GalleryService(Gallery& gallery, LiveIndex& index, Cameras& cameras,
                               Metrics& metrics, TrainerSetup trainer)
    : gallery_(gallery),
      index_(index),
      cameras_(cameras),
      metrics_(metrics),
      trainer_(std::move(trainer)) {}

grpc::Status GalleryService::Enroll(grpc::ServerContext* context, EnrollStream* stream) {
  return Handle("Enroll", [&] {
    const Quota::Lease slot = enrollments_.Take();
    ServeEnroll(*context, *stream, trainer_, cameras_, gallery_, index_);
  });
}

grpc::Status GalleryService::ListObjects(grpc::ServerContext* /*context*/,
                                         const v1::ListObjectsRequest* /*request*/,
                                         v1::ListObjectsResponse* response) {
  return Handle("ListObjects", [&] {
    index_.Refresh();  // Whatever is listed is also recognized.
    const std::shared_ptr<const Index> index = index_.Current();
    response->set_gallery_version(index->gallery_version());
    std::map<std::string, int> views;  // Damaged ones too, so that they can be found and removed.
    for (const auto& object : index->objects()) views[object->label] = std::ssize(object->views);
    for (const DamagedView& view : index->damaged_views()) ++views[view.label];
    for (const auto& [label, count] : views) {
      v1::ObjectSummary& summary = *response->add_objects();
      summary.set_label(label);
      summary.set_views(count);
    }
  });
}

grpc::Status GalleryService::GetObject(grpc::ServerContext* /*context*/,
                                       const v1::GetObjectRequest* request,
                                       v1::GetObjectResponse* response) {
  return Handle("GetObject", [&] {
    ObjectEntry object = gallery_.Find(request->label());
    if (request->brief()) {
      object.views.resize(1);
      object.counter_examples.clear();
    }
    const std::map<int64_t, ViewHistory> histories = gallery_.ReadHistory(object.label);
    response->set_label(object.label);
    *response->mutable_properties() = ToMessage(object.properties);
    for (const int64_t id : object.counter_examples) {
      const std::optional<StoredView> stored = gallery_.ReadCounterExample(id);
      if (!stored) continue;
      v1::CounterExample& other = *response->add_counter_examples();
      other.set_id(id);
      WriteThumbnail(*stored, other);
    }
    for (const ViewEntry& entry : object.views) {
      const std::optional<StoredView> stored = gallery_.ReadView(entry.id);
      if (!stored) continue;
      v1::View& view = *response->add_views();
      view.set_id(entry.id);
      if (entry.turn_degrees) view.set_turn_degrees(*entry.turn_degrees);
      WriteThumbnail(*stored, view);
      if (!histories.contains(entry.id)) continue;
      const auto& [source, enrollment, number] = histories.at(entry.id);
      if (source) *view.mutable_source() = ToMessage(*source);
      view.set_enrollment(enrollment);
      view.set_number(number);
    }
  });
}

grpc::Status GalleryService::RenameObject(grpc::ServerContext* /*context*/,
                                          const v1::RenameObjectRequest* request,
                                          v1::RenameObjectResponse* response) {
  return Handle("RenameObject", [&] {
    response->set_gallery_version(gallery_.Rename(request->label(), request->new_label()));
    index_.Refresh();
  });
}

grpc::Status GalleryService::DeleteObject(grpc::ServerContext* /*context*/,
                                          const v1::DeleteObjectRequest* request,
                                          v1::DeleteObjectResponse* response) {
  return Handle("DeleteObject", [&] {
    response->set_gallery_version(gallery_.Remove(request->label()));
    index_.Refresh();
  });
}

grpc::Status GalleryService::DeleteView(grpc::ServerContext* /*context*/,
                                        const v1::DeleteViewRequest* request,
                                        v1::DeleteViewResponse* response) {
  return Handle("DeleteView", [&] {
    std::vector<int64_t> ids(request->more_view_ids().begin(), request->more_view_ids().end());
    ids.push_back(request->view_id());
    response->set_gallery_version(gallery_.RemoveViews(request->label(), ids));
    index_.Refresh();
  });
}

grpc::Status GalleryService::UndoEnrollment(grpc::ServerContext* /*context*/,
                                            const v1::UndoEnrollmentRequest* request,
                                            v1::UndoEnrollmentResponse* response) {
  return Handle("UndoEnrollment", [&] {
    *response = Undo(gallery_, *request);
    index_.Refresh();
  });
}

grpc::Status GalleryService::UpdateObject(grpc::ServerContext* /*context*/,
                                          const v1::UpdateObjectRequest* request,
                                          v1::UpdateObjectResponse* response) {
  return Handle("UpdateObject", [&] {
    response->set_gallery_version(gallery_.Update(
        request->label(), {ToProperties(request->set()),
                           request->clear_threshold(),
                           request->clear_size(),
                           {request->clear_keys().begin(), request->clear_keys().end()}}));
    index_.Refresh();
  });
}

grpc::Status GalleryService::AddCounterExample(grpc::ServerContext* /*context*/,
                                               const v1::AddCounterExampleRequest* request,
                                               v1::AddCounterExampleResponse* response) {
  return Handle("AddCounterExample", [&] {
    const Quota::Lease slot = enrollments_.Take();
    Require(request->has_box(), "a counter-example needs a box");
    const Image image = DecodePicture(ToPicture(request->frame()), [](cv::Size) { return 0; });
    index_.Refresh();
    const CutOut cut_out =
        CutCounterExample(index_.Current(), request->label(), image.Flat(), ToRect(request->box()));
    const auto [id, version] = gallery_.AddCounterExample(request->label(), EncodeView(cut_out));
    response->set_id(id);
    response->set_gallery_version(version);
    index_.Refresh();
  });
}

grpc::Status GalleryService::DeleteCounterExample(grpc::ServerContext* /*context*/,
                                                  const v1::DeleteCounterExampleRequest* request,
                                                  v1::DeleteCounterExampleResponse* response) {
  return Handle("DeleteCounterExample", [&] {
    response->set_gallery_version(gallery_.RemoveCounterExample(request->label(), request->id()));
    index_.Refresh();
  });
}

grpc::Status GalleryService::ExportObject(grpc::ServerContext* /*context*/,
                                          const v1::ExportObjectRequest* request,
                                          v1::ExportObjectResponse* response) {
  return Handle("ExportObject",
                [&] { *response = ventral::ExportObject(gallery_, request->label()); });
}

grpc::Status GalleryService::ImportObject(grpc::ServerContext* context,
                                          const v1::ImportObjectRequest* request,
                                          v1::ImportObjectResponse* response) {
  return Handle("ImportObject", [&] {
    const Quota::Lease slot = enrollments_.Take();
    const Import import = PrepareImport(request->object(), index_.Current()->model());
    if (context->IsCancelled()) throw Error(Error::Code::kCancelled, "the import was cancelled");
    *response->mutable_receipt() = ToMessage(gallery_.Add(import.addition));
    response->mutable_receipt()->mutable_left_out()->Assign(import.left_out.begin(),
                                                            import.left_out.end());
    index_.Refresh();
  });
}

}  // namespace ventral
