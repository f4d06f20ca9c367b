#include "core/pipeline/pipeline.h"

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <utility>

#include "core/pipeline/frame_in_flight.h"

namespace ventral {

// A flow graph, not parallel_pipeline, whose input stage would hold a core while it waits for a
// frame. Here frames are pushed in, and threads with nothing to do sleep.
class Pipeline::Graph {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Turn = std::function<FrameJob()>;

  explicit Graph(const PipelineOptions& options)
      : options_(options),
        // oneTBB counts the calling thread as one, but callers never work here.
        workers_(tbb::global_control::max_allowed_parallelism, options.threads + 1),
        arena_(options.threads, /*reserved_for_masters=*/0, tbb::task_arena::priority::high) {
    arena_.execute([this] { graph_.reset(); });  // Moves the graph to this arena.
    for (const FrameInFlight::Stage stage : FrameInFlight::kStages) {
      // Isolated, so that a thread waiting in a nested loop cannot pick up another frame.
      Append([stage](FrameInFlight& frame) {
        tbb::this_task_arena::isolate([&] { frame.Run(stage); });
      });
    }
    Append([this](FrameInFlight& frame) {
      if (options_.on_result) options_.on_result(frame.result());
      frame.Reply();
      StartNext();
    });
    tbb::flow::make_edge(entrance_, nodes_.front());
  }

  void Drain() { graph_.wait_for_all(); }

  void Submit(Turn turn, Time since) {
    const std::scoped_lock lock(mutex_);
    if (running_ < options_.threads) {
      ++running_;
      entrance_.try_put(std::make_shared<Turn>(std::move(turn)));
    } else {
      queue_.emplace(since, std::make_shared<Turn>(std::move(turn)));
    }
  }

  // Streams are limited by their number, so only single frames count here, until their replies.
  void Submit(FrameJob job) {
    if (++single_frames_ > options_.threads + options_.max_queued) {
      --single_frames_;
      throw Error(
          Error::Code::kResourceExhausted,
          "overloaded: " + std::to_string(options_.max_queued) + " frames are already waiting");
    }
    job.reply = [this, reply = std::move(job.reply)](FrameResult result) {
      --single_frames_;
      reply(std::move(result));
    };
    const Time arrival = job.arrival;
    Submit([job = std::move(job)]() mutable { return std::move(job); }, arrival);
  }

  size_t Waiting() {
    const std::scoped_lock lock(mutex_);
    return queue_.size();
  }

 private:
  using Token = std::shared_ptr<FrameInFlight>;

  void Append(std::function<void(FrameInFlight&)> work) {
    nodes_.emplace_back(graph_, tbb::flow::unlimited, [work = std::move(work)](Token token) {
      work(*token);
      return token;
    });
    if (nodes_.size() > 1) tbb::flow::make_edge(nodes_[nodes_.size() - 2], nodes_.back());
  }

  // With one frame a thread in the graph, a frame stays in its core's cache from start to reply.
  void StartNext() {
    const std::scoped_lock lock(mutex_);
    if (queue_.empty()) {
      --running_;
      return;
    }
    entrance_.try_put(queue_.extract(queue_.begin()).mapped());
  }

  PipelineOptions options_;
  tbb::global_control workers_;
  tbb::task_arena arena_;
  tbb::flow::graph graph_;
  tbb::flow::function_node<std::shared_ptr<Turn>, Token> entrance_{
      graph_, tbb::flow::unlimited,
      [](const std::shared_ptr<Turn>& turn) { return std::make_shared<FrameInFlight>((*turn)()); }};
  std::deque<tbb::flow::function_node<Token, Token>> nodes_;

  std::mutex mutex_;
  std::multimap<Time, std::shared_ptr<Turn>> queue_;
  int running_ = 0;
  std::atomic<int> single_frames_ = 0;
};

Pipeline::Pipeline(const PipelineOptions& options) : threads_(options.threads) {
  if (options.threads < 1) {
    throw Error(Error::Code::kInvalidArgument,
                "threads is " + std::to_string(options.threads) + "; it must be at least 1");
  }
  graph_ = std::make_unique<Graph>(options);
}

Pipeline::~Pipeline() { Drain(); }

size_t Pipeline::Waiting() const { return graph_->Waiting(); }

void Pipeline::Drain() { graph_->Drain(); }

void Pipeline::Submit(FrameJob job) { graph_->Submit(std::move(job)); }

void Pipeline::SubmitTurn(std::function<FrameJob()> take,
                          std::chrono::steady_clock::time_point last_turn) {
  graph_->Submit(std::move(take), last_turn);
}

}  // namespace ventral
