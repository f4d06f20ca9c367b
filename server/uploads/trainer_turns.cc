#include "server/uploads/trainer_turns.h"

#include <algorithm>
#include <chrono>

#include "core/base/at_exit.h"
#include "core/base/error.h"

namespace ventral {
namespace {

constexpr uint64_t kTrainerBytes = 4ULL << 30;  // Several times what the largest photo needs.
constexpr uint64_t kServerBytes = 2ULL << 30;   // A thousand objects, and a full queue of frames.
constexpr std::chrono::milliseconds kAbandonCheck(50);

uint64_t BytesForTrainers(uint64_t memory_bytes) {
  return memory_bytes - std::min(kServerBytes, memory_bytes / 3);
}

}  // namespace

TrainerTurns::TrainerTurns(uint64_t memory_bytes)
    : bytes_each_(std::min(kTrainerBytes, BytesForTrainers(memory_bytes))),
      free_(std::max<ptrdiff_t>(1, BytesForTrainers(memory_bytes) / kTrainerBytes)) {}

std::shared_ptr<void> TrainerTurns::Await(const std::function<bool()>& abandoned) {
  while (!free_.try_acquire_for(kAbandonCheck)) {
    if (abandoned()) throw Error(Error::Code::kCancelled, "the enrollment was cancelled");
  }
  return AtExit([this] { free_.release(); });
}

}  // namespace ventral
