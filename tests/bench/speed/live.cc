#include "tests/bench/speed/live.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <opencv2/core.hpp>
#include <thread>

#include "client/client.h"
#include "proto/cpp/timestamp.h"
#include "tests/support/scenes.h"
#include "tests/support/servers/postgres_server.h"
#include "tests/support/servers/rtsp_server.h"
#include "tests/support/servers/server_process.h"

namespace ventral::testing {
namespace {

using WallClock = std::chrono::system_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kFloodSeconds = 60;
constexpr int kCameraSeconds = 10;

void MeasureFlood(const Workload& workload, double rate) {
  const ServerProcess server(workload.Gallery(kUsualObjects));
  RecognitionStream stream = Client(server.address()).OpenStream();
  const WallClock::time_point start = WallClock::now();
  const auto sending = std::async(std::launch::async, [&] {
    for (size_t i = 0; i < rate * kFloodSeconds; ++i) {
      // A frame counts from when it was due, so that a backlog anywhere shows.
      const auto due = start + std::chrono::duration_cast<WallClock::duration>(Seconds(i / rate));
      std::this_thread::sleep_until(due);
      v1::Frame frame;
      frame.set_image(workload.frames()[i % workload.frames().size()]);
      *frame.mutable_timestamp() = ToMessage(due);
      stream.Send(std::move(frame));
    }
    stream.Close();
  });
  std::vector<double> ages;
  std::string megabytes;
  uint64_t dropped = 0;
  for (int sample = 10; const auto result = stream.Receive();) {
    ages.push_back(1000 * Seconds(WallClock::now() - ToTime(result->frame().timestamp())).count());
    dropped = result->frames_dropped();
    if (WallClock::now() - start < Seconds(sample)) continue;
    megabytes += fmt::format(" {}", server.Megabytes("VmRSS"));
    sample += 10;
  }
  std::ranges::sort(ages);
  fmt::print(
      "\nA stream of {:.0f} frames/s for {} s: {} answered, {} dropped\n  age in ms: p50 {:.0f}, "
      "p99 {:.0f}, most {:.0f}\n  MB every 10 s:{}\n",
      rate, kFloodSeconds, ages.size(), dropped, ages[ages.size() / 2],
      ages[ages.size() * 99 / 100], ages.back(), megabytes);
}

void MeasureCameras(const Workload& workload, int cameras) {
  std::vector<std::string> flags = {"--threads", "2"};
  for (int i = 0; i < cameras; ++i)
    flags.push_back(fmt::format("--camera={}={}", i, workload.StillCamera(i).string()));
  const ServerProcess server(workload.Gallery(kUsualObjects), flags);
  const Client client(server.address());
  std::this_thread::sleep_for(Seconds(2));  // Each starts with a full search.
  const auto before = client.ListCameras().cameras();
  std::this_thread::sleep_for(Seconds(kCameraSeconds));
  const auto after = client.ListCameras().cameras();
  std::vector<double> rates(cameras);
  for (int i = 0; i < cameras; ++i)
    rates[i] = 1.0 * (after[i].frames_searched() - before[i].frames_searched()) / kCameraSeconds;
  fmt::print("| {} | {:.1f} | {:.1f} | {} |\n", cameras, cv::mean(rates)[0],
             std::ranges::min(rates), server.Megabytes("VmHWM"));
}

void MeasureRecovery(const Workload& workload, const ScratchFolder& scratch) {
  RtspServer rtsp(scratch.Write("picture.jpg", workload.frames()[0]));
  const ServerProcess server(workload.Gallery(kUsualObjects), {"--camera", "door=" + rtsp.Url()});
  const Client client(server.address());
  const auto seconds_to_stream = [&] {
    const WallClock::time_point start = WallClock::now();
    Await("the camera", [&] {
      if (!rtsp.Running())
        throw Error(Error::Code::kInternal, "the RTSP server itself has crashed");
      return client.ListCameras().cameras(0).state() == v1::CAMERA_STATE_STREAMING;
    });
    return Seconds(WallClock::now() - start).count();
  };
  seconds_to_stream();
  fmt::print("RTSP camera, seconds from its return to a result, after being away for so many:\n");
  for (const int away : {2, 4, 7}) {
    rtsp.Freeze();
    std::this_thread::sleep_for(Seconds(away));
    rtsp.Thaw();
    const double thawed = seconds_to_stream();
    rtsp.Kill();
    std::this_thread::sleep_for(Seconds(away));
    rtsp.Start();
    fmt::print("  {}: frozen {:.1f}, killed {:.1f}\n", away, thawed, seconds_to_stream());
  }
}

void MeasureReplicas(const Workload& workload) {
  constexpr int kReplicas = 3;
  PostgresServer postgres;
  const std::string url = postgres.NewDatabase();
  const auto from = OpenGallery(workload.Gallery(kUsualObjects), GalleryAccess::kReadOnly);
  const auto to = OpenGallery(url);
  for (const ObjectEntry& object : from->List().objects) {
    Addition addition{object.label, {}, ShippedModel()->hash(), ""};
    for (const ViewEntry& view : object.views)
      addition.views.push_back({from->ReadView(view.id).value(),
                                from->ReadFeatures(addition.model_hash, view.id).value()});
    to->Add(addition);
  }
  std::deque<ServerProcess> replicas;
  for (int i = 0; i < kReplicas; ++i) replicas.emplace_back(url);
  Upload upload;
  upload.settings.set_label("timed");
  upload.files = {{workload.TenSecondVideo(), std::nullopt}};
  WallClock::time_point reported;
  upload.on_report = [&](const auto& /*report*/) { reported = WallClock::now(); };
  const uint64_t version = Client(replicas[0].address()).Enroll(upload).value().gallery_version();
  for (const ServerProcess& replica : replicas) {
    const Client client(replica.address());
    Await("the replicas", [&] { return client.GetServerInfo().gallery_version() >= version; });
  }
  fmt::print("From an enrollment's report until {} replicas all serve it: {:.2f} s\n", kReplicas,
             Seconds(WallClock::now() - reported).count());
}

}  // namespace

void MeasureLive(const Workload& workload, double capacity) {
  MeasureFlood(workload, 5 * capacity);
  fmt::print(
      "\n| cameras | frames/s searched, mean | least | peak MB |\n| --- | --- | --- | --- |\n");
  for (const int cameras : {12, 16, 24, 40}) MeasureCameras(workload, cameras);
  MeasureRecovery(workload, ScratchFolder());
  MeasureReplicas(workload);
}

}  // namespace ventral::testing
