#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "core/gallery/gallery.h"
#include "core/recognition/index.h"

namespace ventral {

// An index that follows the gallery, whichever process changes it. The next one is complete before
// it replaces the last, and a frame keeps the one that it started with. Thread-safe.
class LiveIndex {
 public:
  // Both are optional, and are called by one thread at a time.
  struct Observer {
    // `previous` is null for the first.
    std::function<void(const Index& next, const Index* previous)> on_change = nullptr;
    // Not again for the same cause.
    std::function<void(const std::string& cause)> on_failure = nullptr;
  };

  LiveIndex(Gallery& gallery, std::shared_ptr<const Model> model, Observer observer);

  // Never waits for a load.
  [[nodiscard]] std::shared_ptr<const Index> Current() const;

  // Catches up now. If the gallery cannot be read, tells why and keeps the index that it has.
  void Refresh();

  // False from a failure to read the gallery until the next success.
  [[nodiscard]] bool IsFollowing() const { return following_; }

 private:
  void Publish(std::shared_ptr<const Index> index);
  void Poll(const std::stop_token& stop);

  Gallery& gallery_;
  std::shared_ptr<const Model> model_;
  Observer observer_;

  mutable std::mutex current_mutex_;
  std::shared_ptr<const Index> current_;

  std::mutex refresh_mutex_;
  std::string last_failure_;  // So that polling does not repeat it.

  std::atomic<bool> following_ = true;

  std::jthread poller_;
};

}  // namespace ventral
