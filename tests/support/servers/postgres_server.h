#pragma once

#include <optional>
#include <string>

#include "tests/support/process.h"

namespace ventral::testing {

// Debian's PostgreSQL on a free loopback port, with its data in a temporary folder.
class PostgresServer {
 public:
  static constexpr const char* kPassword = "correct-horse";

  PostgresServer();
  ~PostgresServer();  // NOLINT(bugprone-exception-escape): that would rightly end the test.

  // The URL of a new, empty database.
  std::string NewDatabase();

  // The same database through PgBouncer, where all transactions share one session.
  std::string Pooled(const std::string& url);
  // Runs SQL in the database at `url`.
  static void Run(const std::string& url, const std::string& sql);

  // Returns once it takes connections.
  void Start();
  // With no checkpoint, so that the next start has to recover.
  void Crash();
  // Stops or continues all of its processes.
  void SignalAll(int signal);

 private:
  [[nodiscard]] std::string UrlOf(const std::string& database) const;

  ScratchFolder folder_;
  int port_;
  int databases_ = 0;
  std::optional<Process> process_;
  std::optional<Process> pooler_;
};

}  // namespace ventral::testing
