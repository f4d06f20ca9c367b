#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <semaphore>

namespace ventral {

// Lets only so many trainers run at once that, at their limits, they leave the server its memory. A
// container that runs out is killed whole. Thread-safe.
class TrainerTurns {
 public:
  // `memory_bytes` is for the server and its trainers together.
  explicit TrainerTurns(uint64_t memory_bytes);

  [[nodiscard]] uint64_t bytes_each() const { return bytes_each_; }

  // The turn lasts while the result is kept. Throws Error if the wait is `abandoned`.
  [[nodiscard]] std::shared_ptr<void> Await(const std::function<bool()>& abandoned);

 private:
  uint64_t bytes_each_;
  std::counting_semaphore<> free_;
};

}  // namespace ventral
