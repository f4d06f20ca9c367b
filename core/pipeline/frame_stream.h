#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "core/pipeline/pipeline.h"
#include "core/recognition/track/tracker.h"

namespace ventral {

// The frames of one source, answered in order. It holds one waiting frame, which a newer one
// replaces, and one place in the pipeline's queue, so that no source falls behind or crowds out
// another. Thread-safe. Make it with std::make_shared; the pipeline must outlive its use.
class FrameStream : public std::enable_shared_from_this<FrameStream> {
 public:
  struct Options {
    bool tracking = true;  // Also searches a frame only where it differs from those before.
    // Each reply must be acknowledged. Until then only a few more frames start, so a reader that
    // stalls costs no work.
    bool paced = false;
    // Asked as each frame starts, so that one which waits holds on to no old index.
    std::function<std::shared_ptr<const Index>()> index = nullptr;
    // Optional. The waiting frame has started: one more Push drops nothing.
    std::function<void()> on_room = nullptr;
    std::function<void()> on_drop = nullptr;  // Optional.
    // Optional. Sees each event in order, also those that the stream's end brings. It must not
    // block, throw or call this stream.
    std::function<void(const TrackEvent&)> on_event = nullptr;
  };

  FrameStream(Pipeline& pipeline, Options options);
  ~FrameStream() { Interrupt(); }

  // `time` is when the frame was taken. The reply of a frame that is dropped is never called, and
  // the others must not call this stream.
  void Push(FrameJob job, Timestamp time);

  // For a paced stream: one reply has been passed on.
  void Acknowledge();

  // The source has failed: ends all tracks.
  std::vector<TrackEvent> Interrupt();

 private:
  struct Waiting {  // NOLINT(bugprone-exception-escape): as for FrameJob.
    FrameJob job;
    Timestamp time;
  };
  struct Started {
    Timestamp time;
    std::optional<float> threshold;
    uint64_t dropped;
    std::shared_ptr<const Index> index;
    std::function<void(FrameResult)> reply;
    std::optional<FrameResult> result;
  };

  void AskForTurn();
  FrameJob Start();
  void Finish(Started& started, FrameResult result);
  void Track(const Started& started, FrameResult& result);
  std::vector<TrackEvent> TakeEvents();

  Pipeline& pipeline_;
  const Options options_;

  std::mutex mutex_;
  std::optional<Waiting> waiting_;
  bool has_turn_ = false;
  std::chrono::steady_clock::time_point last_turn_ = std::chrono::steady_clock::now();
  int unacknowledged_ = 0;
  uint64_t dropped_ = 0;
  std::deque<Started> started_;

  std::shared_ptr<const SearchMemory> memory_;  // Of the newest frame that is answered.
  Tracker tracker_;
  cv::Size tracked_size_;
  uint64_t tracked_version_ = 0;
};

}  // namespace ventral
