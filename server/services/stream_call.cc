#include "server/services/stream_call.h"

#include <deque>
#include <mutex>
#include <utility>

#include "core/base/current_error.h"
#include "proto/cpp/status.h"
#include "proto/cpp/timestamp.h"
#include "server/services/frame_messages.h"

namespace ventral {
namespace {

// The stream calls this with its own lock held, so this never calls the stream with `mutex_` held.
class StreamCall final : public StreamReactor, public std::enable_shared_from_this<StreamCall> {
 public:
  explicit StreamCall(ServingContext& serving) : serving_(serving) {}

  void Begin() {
    self_ = shared_from_this();
    Guard([&] {
      slot_ = serving_.streams.Take();
      ReadNext();
    });
  }

  void OnReadDone(bool ok) override {
    if (ok) return Guard([&] { Take(); });
    const std::scoped_lock lock(mutex_);
    all_read_ = true;
    EndIfAnswered();
  }

  void OnWriteDone(bool ok) override {
    {
      const std::scoped_lock lock(mutex_);
      outbox_.pop_front();
      if (!ok) End(grpc::Status::CANCELLED);
      if (!ended_ && !outbox_.empty()) StartWrite(&outbox_.front());
      EndIfAnswered();
    }
    stream_->Acknowledge();
  }

  void OnCancel() override {
    const std::scoped_lock lock(mutex_);
    End(grpc::Status::CANCELLED);
  }

  void OnDone() override { self_.reset(); }

 private:
  void Guard(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      serving_.metrics.CountError(CurrentError());
      const std::scoped_lock lock(mutex_);
      End(ToStatus(CurrentError()));
    }
  }

  void ReadNext() {
    const std::scoped_lock lock(mutex_);
    if (!ended_) StartRead(&request_);
  }

  void Open() {
    constexpr size_t kMaxNameBytes = 64;
    const std::string& name = request_.settings().name();
    Require(name.size() <= kMaxNameBytes, "a stream's name can have 64 bytes at most");
    lossless_ = request_.settings().lossless();
    FrameStream::Options options{.tracking = !request_.settings().no_tracking(), .paced = true};
    if (lossless_) {
      options.on_room = [weak = weak_from_this()] {
        if (const auto call = weak.lock()) call->ReadNext();
      };
    }
    stream_ = serving_.OpenStream(
        {"stream", name.empty() ? std::to_string(++serving_.unnamed_streams) : name},
        std::move(options));
  }

  void Take() {
    if (!stream_) {
      Open();
    } else if (request_.has_settings()) {
      throw Error(Error::Code::kInvalidArgument, "settings belong in the first message only");
    }
    if (request_.has_options()) options_ = request_.options();
    if (!request_.has_frame()) return ReadNext();

    const auto frame = std::make_shared<v1::Frame>(std::move(*request_.mutable_frame()));
    Timestamp time = Timestamp::clock::now();
    if (pushed_ == 0) first_arrival_ = time;
    FrameJob job;
    Quota::Lease lease;
    try {
      if (frame->has_timestamp()) time = TimeOf(frame->timestamp(), time);
      lease = serving_.stream_bytes.Take(frame->ByteSizeLong());
      job = ToJob(*frame, options_, serving_.min_size);
    } catch (const Error& error) {
      job.refusal = error;
      frame->clear_picture();
      frame->clear_depth();
    }
    job.abandoned = [weak = weak_from_this()] { return weak.expired(); };
    job.reply = [weak = weak_from_this(), frame, number = ++pushed_,
                 lease](const FrameResult& result) {
      if (const auto call = weak.lock()) call->Send(number, ToStreamResponse(*frame, result));
    };
    stream_->Push(std::move(job), time);
    if (!lossless_) ReadNext();
  }

  // ROS leaves a stamp at zero for "unknown", and then arrivals tell the time. They count from the
  // first, because a film's first frame is stamped zero too, and its second must come after it.
  Timestamp TimeOf(const google::protobuf::Timestamp& stamp, Timestamp arrival) const {
    const Timestamp time = ToTime(stamp);
    return time == Timestamp() ? time + (arrival - first_arrival_) : time;
  }

  void Send(uint64_t number, v1::RecognizeStreamResponse response) {
    const std::scoped_lock lock(mutex_);
    if (ended_) return;
    answered_ = number;
    outbox_.push_back(std::move(response));
    if (outbox_.size() == 1) StartWrite(&outbox_.front());
  }

  // These two expect the mutex to be held.

  void EndIfAnswered() {
    if (all_read_ && answered_ == pushed_ && outbox_.empty()) End(grpc::Status::OK);
  }

  void End(const grpc::Status& status) {
    if (!std::exchange(ended_, true)) Finish(status);
  }

  ServingContext& serving_;
  std::shared_ptr<StreamCall> self_;  // Until gRPC is done with it.
  Quota::Lease slot_;

  // Only one read is under way at a time, and these are its own.
  v1::RecognizeStreamRequest request_;
  v1::SearchOptions options_;
  std::shared_ptr<FrameStream> stream_;
  bool lossless_ = false;
  uint64_t pushed_ = 0;
  Timestamp first_arrival_;

  std::mutex mutex_;
  std::deque<v1::RecognizeStreamResponse> outbox_;  // The first is being written.
  uint64_t answered_ = 0;
  bool all_read_ = false;
  bool ended_ = false;
};

}  // namespace

StreamReactor* ServeStream(ServingContext& serving) {
  const auto call = std::make_shared<StreamCall>(serving);
  call->Begin();
  return call.get();
}

}  // namespace ventral
