#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "core/base/at_exit.h"
#include "core/base/error.h"

namespace ventral {

// A limit on how much of something is held at once. Thread-safe.
class Quota {
 public:
  // Gives its amount back when the last copy goes, even after the quota has.
  using Lease = std::shared_ptr<void>;

  Quota(int64_t limit, std::string refusal) : limit_(limit), refusal_(std::move(refusal)) {}

  // Throws Error (kResourceExhausted) if that would pass the limit.
  [[nodiscard]] Lease Take(int64_t amount = 1) {
    const int64_t total = *held_ += amount;
    Lease lease = AtExit([held = held_, amount] { *held -= amount; });
    if (total > limit_) throw Error(Error::Code::kResourceExhausted, refusal_);
    return lease;
  }

  [[nodiscard]] int64_t held() const { return *held_; }

 private:
  int64_t limit_;
  std::string refusal_;
  std::shared_ptr<std::atomic<int64_t>> held_ = std::make_shared<std::atomic<int64_t>>();
};

}  // namespace ventral
