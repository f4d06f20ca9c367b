// Ends a test program that is stuck in a wait with no deadline of its own, such as a join or a read
// from a stream. The last line of its output then names the test.

#include <gtest/gtest.h>
#include <unistd.h>

namespace {

// Longer than Eventually waits, and than 200 kills take under a sanitizer.
constexpr unsigned kLongestTestSeconds = 15 * 60;

class Deadline final : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { alarm(kLongestTestSeconds); }
};

[[maybe_unused]] const bool kListening =
    (testing::UnitTest::GetInstance()->listeners().Append(new Deadline), true);

}  // namespace
