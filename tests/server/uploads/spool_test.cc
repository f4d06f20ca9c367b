#include "server/uploads/spool.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include "server/quota.h"
#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

TEST(Spool, IsPrivateAndHasNoNameToBeLeftBehindUnder) {
  Spool spool({});
  spool.StartFile({});
  spool.Append(std::string(1000, 'x'));
  struct stat file {};
  ASSERT_EQ(fstat(spool.Finish(), &file), 0);
  EXPECT_GT(file.st_size, 1000);
  EXPECT_EQ(file.st_nlink, 0);
  EXPECT_EQ(file.st_mode & 0777U, 0600);
}

TEST(Quota, RefusesWhatWouldPassItAndTakesBackWhatIsLetGo) {
  Quota quota(10, "too much");
  Quota::Lease first = quota.Take(7);
  EXPECT_THAT([&] { (void)quota.Take(4); }, Refuses(Error::Code::kResourceExhausted, "too much"));
  EXPECT_EQ(quota.held(), 7);
  first.reset();
  EXPECT_EQ(quota.held(), 0);
}

}  // namespace
}  // namespace ventral::testing
