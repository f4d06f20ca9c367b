#pragma once

#include "core/gallery/gallery.h"
#include "core/pipeline/live_index.h"
#include "server/uploads/enroll_call.h"
#include "ventral/v1/gallery.grpc.pb.h"

namespace ventral {

// These calls wait for the disk, so each has a thread of its own, outside the pipeline.
class GalleryService final : public v1::GalleryService::Service {
 public:
  GalleryService(Gallery& gallery, LiveIndex& index, Cameras& cameras, Metrics& metrics,
                 TrainerSetup trainer);

  grpc::Status Enroll(grpc::ServerContext* context, EnrollStream* stream) override;
  grpc::Status ListObjects(grpc::ServerContext* context, const v1::ListObjectsRequest* request,
                           v1::ListObjectsResponse* response) override;
  grpc::Status GetObject(grpc::ServerContext* context, const v1::GetObjectRequest* request,
                         v1::GetObjectResponse* response) override;
  grpc::Status RenameObject(grpc::ServerContext* context, const v1::RenameObjectRequest* request,
                            v1::RenameObjectResponse* response) override;
  grpc::Status DeleteObject(grpc::ServerContext* context, const v1::DeleteObjectRequest* request,
                            v1::DeleteObjectResponse* response) override;
  grpc::Status DeleteView(grpc::ServerContext* context, const v1::DeleteViewRequest* request,
                          v1::DeleteViewResponse* response) override;
  grpc::Status UndoEnrollment(grpc::ServerContext* context,
                              const v1::UndoEnrollmentRequest* request,
                              v1::UndoEnrollmentResponse* response) override;

  grpc::Status UpdateObject(grpc::ServerContext* context, const v1::UpdateObjectRequest* request,
                            v1::UpdateObjectResponse* response) override;
  grpc::Status AddCounterExample(grpc::ServerContext* context,
                                 const v1::AddCounterExampleRequest* request,
                                 v1::AddCounterExampleResponse* response) override;
  grpc::Status DeleteCounterExample(grpc::ServerContext* context,
                                    const v1::DeleteCounterExampleRequest* request,
                                    v1::DeleteCounterExampleResponse* response) override;

  grpc::Status ExportObject(grpc::ServerContext* context, const v1::ExportObjectRequest* request,
                            v1::ExportObjectResponse* response) override;
  grpc::Status ImportObject(grpc::ServerContext* context, const v1::ImportObjectRequest* request,
                            v1::ImportObjectResponse* response) override;

 private:
  template <typename Work>
  grpc::Status Handle(const char* call, const Work& work);

  // Each can hold a process and two gigabytes of disk.
  static constexpr int kMaxEnrollments = 4;

  Gallery& gallery_;
  LiveIndex& index_;
  Cameras& cameras_;
  Metrics& metrics_;
  TrainerSetup trainer_;
  Quota enrollments_{kMaxEnrollments,
                     std::to_string(kMaxEnrollments) + " enrollments are under way; try later"};
};

}  // namespace ventral
