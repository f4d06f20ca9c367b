#pragma once

#include <memory>

#include "core/pipeline/frame_job.h"

namespace ventral {

struct PipelineOptions {
  int threads = 1;  // Frames worked on at once. More than UsableCores() only adds latency.
  // Frames that may wait for a thread: room for 32 clients with two requests each, and at 50
  // frames a second little more than a second's delay.
  int max_queued = 64;
  // Optional. Sees each result before its reply, on the pipeline's threads.
  std::function<void(const FrameResult&)> on_result = nullptr;
};

// Carries frames through decode -> V1 -> V2 -> V4 -> recognize -> reply, starting them in the order
// of arrival. Thread-safe. Its thread count limits oneTBB in the whole process, so make only one.
// OpenCV's own threads compete with it, so a program does well to switch them off.
class Pipeline {
 public:
  explicit Pipeline(const PipelineOptions& options);
  // Waits for every submitted frame's reply.
  ~Pipeline();

  // Never blocks. Throws Error (kResourceExhausted), and sends no reply, when the queue is full.
  void Submit(FrameJob job);

  // Takes a place in the queue, however full, and calls `take` for the frame when its turn comes.
  // A source can thus always give its newest. It counts as waiting since its `last_turn`, so that
  // busy sources go strictly in rotation. `take` runs on the pipeline's threads.
  void SubmitTurn(std::function<FrameJob()> take, std::chrono::steady_clock::time_point last_turn);

  // Waits for every reply. Nothing may be submitted meanwhile but by the pipeline's own callbacks.
  void Drain();

  // Frames and turns in the queue.
  [[nodiscard]] size_t Waiting() const;

  [[nodiscard]] int threads() const { return threads_; }

 private:
  int threads_;
  class Graph;
  std::unique_ptr<Graph> graph_;
};

}  // namespace ventral
