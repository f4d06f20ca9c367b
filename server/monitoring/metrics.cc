#include "server/monitoring/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <mutex>

#include "proto/cpp/status.h"
#include "server/cameras/cameras.h"

namespace ventral {
namespace {

using prometheus::Counter;
using prometheus::Gauge;

constexpr auto kTimedStages =
    std::to_array<std::pair<const char*, StageTimes::Milliseconds StageTimes::*>>(
        {{"queue", &StageTimes::queue},
         {"decode", &StageTimes::decode},
         {"v1", &StageTimes::v1},
         {"v2", &StageTimes::v2},
         {"v4", &StageTimes::v4},
         {"recognize", &StageTimes::recognize}});

constexpr auto kCameraStates = std::to_array<std::pair<const char*, v1::CameraState>>(
    {{"connecting", v1::CAMERA_STATE_CONNECTING},
     {"streaming", v1::CAMERA_STATE_STREAMING},
     {"stalled", v1::CAMERA_STATE_STALLED},
     {"retrying", v1::CAMERA_STATE_RETRYING}});

}  // namespace

struct Metrics::Families {
  prometheus::Family<Counter>& Counters(const std::string& name, const char* help) {
    return prometheus::BuildCounter().Name("ventral_" + name).Help(help).Register(registry);
  }
  prometheus::Family<Gauge>& Gauges(const std::string& name, const char* help) {
    return prometheus::BuildGauge().Name("ventral_" + name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  Counter& frames = Counters("frames_total", "Frames that were answered.").Add({});
  Counter& drops = Counters("frames_dropped_total", "Frames that a newer one replaced.").Add({});
  prometheus::Family<Counter>& errors =
      Counters("errors_total", "Frames and calls that failed, by gRPC status.");
  Gauge& queue =
      Gauges("queue_depth", "Calls, streams and cameras that wait for a thread.").Add({});
  Gauge& streams = Gauges("streams", "Open streams and camera subscriptions.").Add({});
  Gauge& version = Gauges("gallery_version", "The version that is being served.").Add({});
  Gauge& objects = Gauges("gallery_objects", "Objects in that version.").Add({});
  Gauge& damaged_views =
      Gauges("gallery_damaged_views", "Views in it that cannot be read.").Add({});
  Gauge& following =
      Gauges("gallery_reachable", "1 if the gallery could be read at the last poll.").Add({});
  prometheus::Family<Gauge>& cameras =
      Gauges("camera_state", "1 for the state that a camera is in.");
  prometheus::Family<Counter>& damaged =
      Counters("camera_frames_damaged_total", "A camera's frames that were too damaged to search.");
  std::mutex catching_up;  // A counter can only be added to, and two scrapes must not both add.
  std::array<prometheus::Histogram*, kTimedStages.size()> stages{};
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {
  auto& seconds = prometheus::BuildHistogram()
                      .Name("ventral_stage_seconds")
                      .Help("An answered frame's time in each stage.")
                      .Register(families_->registry);
  const prometheus::Histogram::BucketBoundaries bounds{0.001, 0.002, 0.005, 0.01, 0.02, 0.05,
                                                       0.1,   0.2,   0.5,   1,    2};
  for (size_t i = 0; i < kTimedStages.size(); ++i)
    families_->stages[i] = &seconds.Add({{"stage", kTimedStages[i].first}}, bounds);
  families_->errors.Add(
      {{"code", StatusName(Error::Code::kInternal)}});  // So that an alert can watch it from 0.
}

Metrics::~Metrics() = default;

void Metrics::CountFrame(const FrameResult& result) {
  if (result.error) return CountError(*result.error);
  families_->frames.Increment();
  for (size_t i = 0; i < kTimedStages.size(); ++i)
    families_->stages[i]->Observe((result.times.*kTimedStages[i].second).count() / 1000);
}

void Metrics::CountDrop() { families_->drops.Increment(); }

void Metrics::CountError(const Error& error) {
  families_->errors.Add({{"code", StatusName(error.code())}}).Increment();
}

std::string Metrics::Render(const ServingContext& serving, const Cameras& cameras) {
  const std::shared_ptr<const Index> index = serving.index.Current();
  families_->queue.Set(serving.pipeline.Waiting());
  families_->streams.Set(serving.streams.held());
  families_->version.Set(index->gallery_version());
  families_->objects.Set(index->objects().size());
  families_->damaged_views.Set(index->damaged_views().size());
  families_->following.Set(serving.index.IsFollowing() ? 1 : 0);
  for (const CameraFeed& feed : cameras.feeds()) {
    const std::scoped_lock lock(families_->catching_up);
    const v1::CameraStatus status = feed.Status();
    Counter& damaged = families_->damaged.Add({{"camera", feed.name()}});
    damaged.Increment(static_cast<double>(status.frames_damaged()) - damaged.Value());
    const v1::CameraState now = status.state();
    for (const auto& [name, state] : kCameraStates) {
      families_->cameras.Add({{"camera", feed.name()}, {"state", name}}).Set(now == state ? 1 : 0);
    }
  }
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace ventral
