#include "server/trainer_process.h"

#include <csignal>

#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

// A shell script stands in for a trainer that goes wrong.
class TrainerProcessTest : public ::testing::Test {
 protected:
  void RunScript(const std::string& script, const std::function<bool()>& abandoned) {
    const std::string program = scratch_.Write("trainer", "#!/bin/sh\n" + script);
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    RunTrainerJob(
        program, scratch_ / "job", [](const v1::EnrollmentProgress&) {}, abandoned);
  }

  ScratchFolder scratch_;
};

TEST_F(TrainerProcessTest, ReportsAChildThatDies) {
  EXPECT_THAT([&] { RunScript("kill -KILL $$", [] { return false; }); },
              Refuses(Error::Code::kInternal, "crashed"));
}

TEST_F(TrainerProcessTest, EndsAHungChildOnceTheCallIsAbandoned) {
  const auto started = [&] { return scratch_.Read("job").ends_with('\n'); };
  EXPECT_THAT([&] { RunScript("echo $$ >\"$2\"; exec sleep 600", started); },
              Refuses(Error::Code::kCancelled, "cancelled"));
  EXPECT_NE(kill(std::stoi(scratch_.Read("job")), 0), 0);
}

}  // namespace
}  // namespace ventral::testing
