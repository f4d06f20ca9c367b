#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using ::testing::HasSubstr;

TEST(ServerStart, FindsItsModelAndMakesAGalleryWithoutBeingTold) {
  Process server({"ventral-server", "--listen", "127.0.0.1:0"});
  ASSERT_TRUE(Eventually([&] { return !server.Output().empty() || !server.Running(); }));
  EXPECT_THAT(server.Output(), HasSubstr("Listening on 127.0.0.1:"));
  EXPECT_TRUE(std::filesystem::exists(server.folder() / "ventral/gallery.db"));
}

TEST(ServerStart, FailsOnAPortInUse) {
  const ServerProcess first("gallery.db");
  const Outcome second = RunToEnd({"ventral-server", "--listen", first.address()});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("in use"));
}

// The model is absent too, so that a broken guard could not leave a server open to the network.
TEST(ServerStart, RefusesAnAddressBeyondLoopbackUnlessInsecure) {
  std::vector<std::string> command = {"ventral-server", "--listen", "0.0.0.0:0", "--model", "none"};
  EXPECT_THAT(RunToEnd(command).err, HasSubstr("--insecure"));
  command.emplace_back("--insecure");
  EXPECT_THAT(RunToEnd(command).err, ::testing::Not(HasSubstr("refusing")));
}

TEST(ServerStart, RefusesAGalleryThatIsNotOne) {
  const ScratchFolder scratch;
  const Outcome outcome = RunToEnd(
      {"ventral-server", "--listen", "127.0.0.1:0", "--gallery", scratch.Write("notes", "to do")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("notes is not a Ventral gallery"));
  EXPECT_EQ(scratch.Read("notes"), "to do");
}

}  // namespace
}  // namespace ventral::testing
