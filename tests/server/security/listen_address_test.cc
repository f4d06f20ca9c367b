#include "server/security/listen_address.h"

#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

TEST(ListenAddress, OnlyThisMachinesOwnAddressesAreLoopback) {
  for (const char* text : {"127.0.0.1:1", "127.8.9.10:1", "localhost:1", "[::1]:1"}) {
    EXPECT_TRUE(ParseListenAddress(text).IsLoopback()) << text;
  }
  for (const char* text : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.example:1"}) {
    EXPECT_FALSE(ParseListenAddress(text).IsLoopback()) << text;
  }
}

TEST(ListenAddress, NeedsAHostAndAPortInRange) {
  for (const char* text : {"", "50051", ":50051", "localhost:", "localhost:65536", "localhost:-1",
                           "localhost:80x", "[::1]"}) {
    EXPECT_THAT([&] { ParseListenAddress(text); },
                Refuses(Error::Code::kInvalidArgument, "HOST:PORT"))
        << text;
  }
}

}  // namespace
}  // namespace ventral::testing
