#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "core/base/error.h"
#include "core/gallery/sql/database.h"

struct pg_conn;
struct pg_result;

namespace ventral::sql {

// One connection, which is made again after it is lost. While the database is away or silent, calls
// throw Error (kUnavailable) within seconds. No error quotes the URL.
class Postgres final : public Database {
 public:
  // `begin_write` starts each write. Nothing may outlast a transaction: a pooler such as PgBouncer
  // hands the session to another program after it.
  Postgres(std::string url, std::string begin_write);

  // Its host, port and name, with no user or password.
  [[nodiscard]] std::string Address() const;

  void RunScript(const std::string& sql) override;

  std::vector<Row> Query(const char* sql, const std::vector<Parameter>& parameters) override;
  void Begin(Intent intent) override;
  void Commit() override;
  void RollBack() noexcept override;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void Connect();
  [[noreturn]] void Lose(const std::string& cause);
  void Await(short events, std::chrono::steady_clock::time_point deadline);
  Result Collect(bool sent);
  Result Exchange(const std::function<int()>& send);

  std::string url_;
  std::string begin_write_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  bool in_transaction_ = false;
  std::optional<Error> outage_;  // Repeated until `next_attempt_`, so that callers do not queue up.
  std::chrono::steady_clock::time_point next_attempt_;
};

}  // namespace ventral::sql
