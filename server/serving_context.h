#pragma once

#include <atomic>
#include <optional>

#include "core/pipeline/frame_stream.h"
#include "core/pipeline/live_index.h"
#include "server/events/event_publisher.h"
#include "server/monitoring/metrics.h"
#include "server/quota.h"

namespace ventral {

// What every source of frames shares: calls, streams and cameras.
struct ServingContext {
  static constexpr int kMaxStreams = 64;
  // Eight of the largest messages, or a full queue of raw 1080p frames.
  static constexpr int64_t kMaxFrameBytes = 512 << 20;

  Pipeline& pipeline;
  const LiveIndex& index;
  Metrics& metrics;
  std::optional<int> min_size;  // For queries that set none.
  EventPublisher* publisher;    // Optional.
  std::atomic<uint64_t> unnamed_streams = 0;

  Quota streams{kMaxStreams, std::to_string(kMaxStreams) + " streams are already open"};
  // Apart, so that streams which stall with a frame waiting cannot starve calls.
  Quota call_bytes = FrameQuota();
  Quota stream_bytes = FrameQuota();

  static Quota FrameQuota() {
    return {kMaxFrameBytes, "overloaded: " + std::to_string(kMaxFrameBytes >> 20) +
                                " MiB of frames are already waiting"};
  }

  [[nodiscard]] std::shared_ptr<FrameStream> OpenStream(EventSource source,
                                                        FrameStream::Options options) const {
    if (publisher != nullptr) {
      options.on_event = [to = publisher, source = std::move(source)](const TrackEvent& event) {
        to->Publish(source, event);
      };
    }
    options.index = [this] { return index.Current(); };
    options.on_drop = [this] { metrics.CountDrop(); };
    return std::make_shared<FrameStream>(pipeline, std::move(options));
  }
};

}  // namespace ventral
