#pragma once

#include <gtest/gtest.h>

#include "tests/support/servers/postgres_server.h"

namespace ventral::testing {

// One for the whole test program.
inline PostgresServer& SharedPostgres() {
  static PostgresServer server;
  return server;
}

// A test that runs against each kind of store.
class StoreTest : public ::testing::TestWithParam<std::string> {
 public:
  static auto Stores() { return ::testing::Values("SQLite", "PostgreSQL"); }

 protected:
  // Of a gallery that does not exist yet. The one before it is gone.
  std::string NewLocation() {
    if (GetParam() == "SQLite") return scratch_.emplace() / "gallery.db";
    static const std::string url = SharedPostgres().NewDatabase();
    PostgresServer::Run(url, "DROP SCHEMA IF EXISTS ventral CASCADE");
    return url;
  }

 private:
  std::optional<ScratchFolder> scratch_;
};

}  // namespace ventral::testing
