#include "server/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/base/installation.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "proto/cpp/transport.h"
#include "server/security/listen_address.h"
#include "server/services/camera_service.h"
#include "server/services/gallery_service.h"
#include "server/services/recognition_service.h"

namespace ventral {
namespace {

// For calls that block, which are those of the gallery and a camera's current result. gRPC sets no
// limit of its own.
constexpr int kMaxHandlerThreads = 64;

constexpr size_t kMaxBufferBytes = 1 << 30;  // For messages that are still arriving.

// Then a client connects anew for its next calls, and so finds replicas that were added. Calls and
// streams under way go on.
constexpr int kConnectionAgeMs = 120'000;

// For calls under way at a stop; enough for a full queue of frames. Then they are cancelled.
constexpr std::chrono::seconds kGracePeriod(2);

void LogChange(const Index& next, const Index* previous) {
  spdlog::info("serving gallery version {}: {}", next.gallery_version(),
               Counted(next.objects().size(), "object"));
  for (const DamagedView& view : next.damaged_views()) {
    if (previous == nullptr || std::ranges::count(previous->damaged_views(), view) == 0)
      spdlog::error("{}; the rest is served", DescribeDamage(view.label, view.id));
  }
}

void LogFailure(const std::string& cause) {
  spdlog::error("cannot follow the gallery: {}", Printable(cause));
}

}  // namespace

struct Server::Parts {
  Parts(const ServerOptions& options, const std::vector<CameraSpec>& camera_specs)
      : publisher(options.mqtt.broker.empty() ? nullptr
                                              : std::make_unique<EventPublisher>(options.mqtt)),
        pipeline({.threads = options.threads,
                  .on_result = [this](const FrameResult& result) { metrics.CountFrame(result); }}),
        model(Model::Load(options.model)),
        gallery(OpenGallery(options.gallery)),
        index(*gallery, model, {LogChange, LogFailure}),
        serving{pipeline, index, metrics, options.min_size, publisher.get()},
        cameras(camera_specs, serving),
        recognition_service(serving),
        camera_service(cameras, serving.streams),
        gallery_service(*gallery, index, cameras, metrics,
                        {ProgramFolder() / "ventral-trainer", options.model, options.dinov2,
                         options.gallery, std::chrono::seconds(options.enroll_seconds),
                         std::make_unique<TrainerTurns>(UsableMemory())}) {}

  std::unique_ptr<EventPublisher> publisher;  // First, as each stream's end brings events.
  Metrics metrics;
  Pipeline pipeline;  // Early, so that its thread limit also holds while the index loads.
  std::shared_ptr<const Model> model;
  std::unique_ptr<Gallery> gallery;
  LiveIndex index;
  ServingContext serving;
  Cameras cameras;  // Drains the pipeline as it goes, so all that frames use must come before it.
  RecognitionService recognition_service;
  CameraService camera_service;
  GalleryService gallery_service;
  std::unique_ptr<grpc::Server> server;
};

Server::Server(const ServerOptions& options) {
  const ListenAddress listen = ParseListenAddress(options.listen);
  const auto credentials = MakeCredentials(options.access, listen);
  const std::vector<CameraSpec> camera_specs =
      ParseCameraSpecs(options.cameras, options.camera_pins, options.camera_intrinsics);
  if (!options.monitor.empty())
    monitor_.emplace(options.monitor);  // Alive while the gallery loads.
  parts_ = std::make_unique<Parts>(options, camera_specs);

  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(options.listen, credentials, &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers would share a port.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);  // Clients may ping as they like.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, kConnectionAgeMs);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(kMaxBufferBytes).SetMaxThreads(kMaxHandlerThreads));
  builder.RegisterService(&parts_->recognition_service);
  builder.RegisterService(&parts_->camera_service);
  builder.RegisterService(&parts_->gallery_service);
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) {
    throw Error(Error::Code::kUnavailable,
                "cannot listen on " + options.listen +
                    ": the port is in use, or the address is not this machine's");
  }
  for (const char* name :
       {v1::RecognitionService::service_full_name(), v1::CameraService::service_full_name(),
        v1::GalleryService::service_full_name()}) {
    parts_->server->GetHealthCheckService()->SetServingStatus(name, true);
  }
  address_ = listen.host + ":" + std::to_string(port);
  if (monitor_)
    monitor_->SetReady([this] { return parts_->metrics.Render(parts_->serving, parts_->cameras); });
}

Server::~Server() {
  if (monitor_) monitor_->SetReady(nullptr);
  parts_->server->GetHealthCheckService()->Shutdown();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kGracePeriod);
}

}  // namespace ventral
