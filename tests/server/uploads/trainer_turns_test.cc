#include "server/uploads/trainer_turns.h"

#include <gtest/gtest.h>

#include <vector>

#include "core/base/error.h"

namespace ventral {
namespace {

TEST(TrainerTurns, TrainersAtTheirLimitsLeaveTheServerItsMemory) {
  constexpr uint64_t kGiB = 1 << 30;
  for (const auto& [gibibytes, trainers] : {std::pair{1, 1}, {3, 1}, {6, 1}, {10, 2}, {16, 3}}) {
    TrainerTurns turns(gibibytes * kGiB);
    const auto at_once = [] { return true; };
    std::vector<std::shared_ptr<void>> held(trainers);
    for (auto& turn : held) turn = turns.Await(at_once);
    EXPECT_THROW(held.push_back(turns.Await(at_once)), Error) << gibibytes;
    EXPECT_LE(trainers * turns.bytes_each(), gibibytes * kGiB * 4 / 5);
    held.pop_back();
    EXPECT_NO_THROW(held.push_back(turns.Await(at_once)));
  }
}

}  // namespace
}  // namespace ventral
