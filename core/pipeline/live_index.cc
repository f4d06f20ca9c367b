#include "core/pipeline/live_index.h"

#include <malloc.h>
#include <tbb/task_arena.h>

#include <utility>

#include "core/base/current_error.h"
#include "core/base/sleep.h"
#include "core/recognition/index_loader.h"

namespace ventral {
namespace {

// A poll reads one row, so it can be frequent enough that another program's change seems immediate.
constexpr std::chrono::milliseconds kPollInterval(100);

}  // namespace

LiveIndex::LiveIndex(Gallery& gallery, std::shared_ptr<const Model> model, Observer observer)
    : gallery_(gallery), model_(std::move(model)), observer_(std::move(observer)) {
  Publish(LoadIndex(gallery_, model_));
  malloc_trim(0);
  poller_ = std::jthread([this](const std::stop_token& stop) { Poll(stop); });
}

std::shared_ptr<const Index> LiveIndex::Current() const {
  const std::scoped_lock lock(current_mutex_);
  return current_;
}

void LiveIndex::Refresh() {
  const std::scoped_lock lock(refresh_mutex_);
  try {
    std::shared_ptr<const Index> previous = Current();
    if (gallery_.Version() != previous->gallery_version()) {
      // On this thread alone, so that frames keep the pipeline's.
      tbb::task_arena(1).execute([&] { Publish(LoadIndex(gallery_, model_, previous.get())); });
      previous.reset();
      malloc_trim(0);  // Each thread that ever served a change would keep what that freed.
    }
    last_failure_.clear();
  } catch (...) {
    const std::string failure = CurrentError().what();
    if (std::exchange(last_failure_, failure) != failure && observer_.on_failure)
      observer_.on_failure(failure);
  }
  following_ = last_failure_.empty();
}

void LiveIndex::Publish(std::shared_ptr<const Index> index) {
  if (observer_.on_change) observer_.on_change(*index, Current().get());
  const std::scoped_lock lock(current_mutex_);
  current_ = std::move(index);
}

void LiveIndex::Poll(const std::stop_token& stop) {
  while (SleepUnlessStopped(kPollInterval, stop)) Refresh();
}

}  // namespace ventral
