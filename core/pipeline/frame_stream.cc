#include "core/pipeline/frame_stream.h"

#include <algorithm>
#include <utility>

namespace ventral {

FrameStream::FrameStream(Pipeline& pipeline, Options options)
    : pipeline_(pipeline), options_(std::move(options)) {}

void FrameStream::Push(FrameJob job, Timestamp time) {
  const std::scoped_lock lock(mutex_);
  if (waiting_) ++dropped_;
  if (waiting_ && options_.on_drop) options_.on_drop();
  waiting_ = {std::move(job), time};
  AskForTurn();
}

void FrameStream::Acknowledge() {
  const std::scoped_lock lock(mutex_);
  --unacknowledged_;
  AskForTurn();
}

void FrameStream::AskForTurn() {
  // One more than can be at work, so that no thread idles while a reply is on its way.
  if (!waiting_ || has_turn_ || unacknowledged_ > pipeline_.threads()) return;
  has_turn_ = true;
  pipeline_.SubmitTurn([self = shared_from_this()] { return self->Start(); }, last_turn_);
}

FrameJob FrameStream::Start() {
  std::unique_lock lock(mutex_);
  auto [job, time] = *std::exchange(waiting_, std::nullopt);
  has_turn_ = false;
  last_turn_ = std::chrono::steady_clock::now();
  if (options_.paced) ++unacknowledged_;
  job.index = options_.index();
  started_.push_back({time, job.query.threshold, dropped_, job.index, std::move(job.reply), {}});
  job.reply = [self = shared_from_this(), started = &started_.back()](FrameResult result) {
    self->Finish(*started, std::move(result));
  };
  if (options_.tracking) {
    job.query.also_from = Tracker::kDoubtfulScore;
    job.query.remember = true;
    job.query.memory = memory_;
  }
  lock.unlock();
  if (options_.on_room) options_.on_room();
  return std::move(job);
}

void FrameStream::Finish(Started& started, FrameResult result) {
  const std::scoped_lock lock(mutex_);
  started.result = std::move(result);
  for (; !started_.empty() && started_.front().result; started_.pop_front()) {
    Started& oldest = started_.front();
    oldest.result->dropped = oldest.dropped;
    if (options_.tracking && !oldest.result->error) Track(oldest, *oldest.result);
    oldest.reply(std::move(*oldest.result));
  }
}

void FrameStream::Track(const Started& started, FrameResult& result) {
  memory_ = std::move(result.answer.memory);
  const bool resized = std::exchange(tracked_size_, result.size) != result.size;
  if (std::exchange(tracked_version_, result.gallery_version) != result.gallery_version ||
      resized) {
    tracker_.Forget(
        [&](const std::string& label) { return resized || !started.index->Has(label); });
  }
  result.answer.detections =
      tracker_.Update(result.answer.detections, started.time, started.threshold);
  result.answer.events = TakeEvents();
}

std::vector<TrackEvent> FrameStream::Interrupt() {
  const std::scoped_lock lock(mutex_);
  tracker_.Forget([](const std::string& /*any*/) { return true; });
  return TakeEvents();
}

std::vector<TrackEvent> FrameStream::TakeEvents() {
  std::vector<TrackEvent> events = tracker_.TakeEvents();
  if (options_.on_event) std::ranges::for_each(events, options_.on_event);
  return events;
}

}  // namespace ventral
