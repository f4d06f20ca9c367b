#pragma once

#include <filesystem>
#include <string>

#include "core/gallery/gallery.h"
#include "core/pipeline/live_index.h"
#include "server/cameras/cameras.h"
#include "server/uploads/trainer_turns.h"
#include "ventral/v1/gallery.grpc.pb.h"

namespace ventral {

using EnrollStream = grpc::ServerReaderWriter<v1::EnrollResponse, v1::EnrollRequest>;

struct TrainerSetup {
  std::filesystem::path program;
  std::filesystem::path model;
  std::filesystem::path dinov2;  // Or empty.
  std::string gallery;
  std::chrono::seconds time_limit;
  std::unique_ptr<TrainerTurns> turns;
};

// Conducts one Enroll call as gallery.proto describes it. The upload is decoded only by the child
// process, and the gallery is written only here, so a child that dies leaves nothing behind.
void ServeEnroll(grpc::ServerContext& context, EnrollStream& stream, const TrainerSetup& trainer,
                 Cameras& cameras, Gallery& gallery, LiveIndex& index);

}  // namespace ventral
