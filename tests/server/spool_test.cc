#include "server/spool.h"

#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

TEST(Spool, KeepsClientNamesOffTheDiskAndLeavesNothing) {
  std::filesystem::path folder;
  {
    Spool spool({});
    v1::EnrollmentFile file;
    file.set_name("../mug.mp4");
    spool.StartFile(file);
    spool.Append("one ");
    spool.Append("two");
    folder = spool.Finish().parent_path();
    EXPECT_EQ(std::filesystem::file_size(folder / "upload-1.spool"), 7);
    EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all);
  }
  EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST(Spool, RefusesTooManyFiles) {
  Spool spool({});
  for (int i = 0; i < 2000; ++i) spool.StartFile({});
  EXPECT_THAT([&] { spool.StartFile({}); }, Refuses(Error::Code::kResourceExhausted, "2000 files"));
}

}  // namespace
}  // namespace ventral::testing
