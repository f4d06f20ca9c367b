#include "core/gallery/sqlite/sqlite.h"

#include <sqlite3.h>

#include "core/base/error.h"

namespace ventral::sql {
namespace {

// Milliseconds to wait for another process's write, which normally takes a few.
constexpr int kBusyTimeoutMs = 10'000;

void Check(sqlite3* database, int result) {
  if (result == SQLITE_OK) return;
  const auto fail = [&](Error::Code code, const std::string& what) {
    const char* file = sqlite3_db_filename(database, "main");
    throw Error(code, std::string(file != nullptr ? file : "the gallery") + " " + what + " (" +
                          sqlite3_errmsg(database) + ")");
  };
  // A quota that is used up comes as a failed write.
  const int detail = sqlite3_extended_errcode(database);
  switch (detail == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_SHMSIZE ? SQLITE_FULL : result) {
    case SQLITE_NOTADB:
      return fail(Error::Code::kFailedPrecondition, "is not a Ventral gallery");
    case SQLITE_CORRUPT:
      return fail(Error::Code::kDataLoss, "is damaged");
    case SQLITE_FULL:
      return fail(Error::Code::kResourceExhausted, "cannot grow: the disk is full or failing");
    case SQLITE_BUSY:
      return fail(Error::Code::kUnavailable, "is held by another program");
    case SQLITE_READONLY:
      return fail(Error::Code::kFailedPrecondition, "cannot be written");
    default:
      return fail(Error::Code::kInternal, "cannot be used");
  }
}

struct Binder {
  int operator()(int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(std::optional<float> real) const {
    return real ? sqlite3_bind_double(statement, index, *real)
                : sqlite3_bind_null(statement, index);
  }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.data(), blob.bytes.size(),
                               SQLITE_STATIC);
  }

  sqlite3_stmt* statement;
  int index;
};

Value ReadColumn(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return int64_t{sqlite3_column_int64(statement, column)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
}

}  // namespace

Sqlite::Sqlite(const std::filesystem::path& path, bool writable)
    : database_(nullptr, sqlite3_close) {
  sqlite3* database = nullptr;
  const int result = sqlite3_open_v2(
      path.c_str(), &database, writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY, nullptr);
  database_.reset(database);
  if (result != SQLITE_OK) {
    throw Error(Error::Code::kFailedPrecondition,
                "cannot open the gallery " + path.string() + ": " +
                    std::system_category().message(sqlite3_system_errno(database)));
  }
  sqlite3_db_config(database, SQLITE_DBCONFIG_MAINDBNAME, "ventral");
  sqlite3_busy_timeout(database, kBusyTimeoutMs);
}

void Sqlite::RunScript(const std::string& sql) {
  Check(database_.get(), sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::vector<Row> Sqlite::Query(const char* sql, const std::vector<Parameter>& parameters) {
  sqlite3_stmt* statement = nullptr;
  Check(database_.get(), sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int i = 0; i < std::ssize(parameters); ++i)
    Check(database_.get(), std::visit(Binder{statement, i + 1}, parameters[i]));
  std::vector<Row> rows;
  for (int result = 0; (result = sqlite3_step(statement)) != SQLITE_DONE;) {
    if (result != SQLITE_ROW) Check(database_.get(), result);
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column)
      row.values.push_back(ReadColumn(statement, column));
  }
  return rows;
}

// A write takes its lock up front: upgrading later fails at once if another process wrote between.
void Sqlite::Begin(Intent intent) {
  RunScript(intent == Intent::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
}

// SQLite goes on writing to a file that was deleted, where the change would end with this process.
void Sqlite::Commit() {
  int moved = 0;
  sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  if (moved != 0) {
    throw Error(Error::Code::kFailedPrecondition,
                std::string(sqlite3_db_filename(database_.get(), "main")) +
                    " was deleted or replaced while it was open, so nothing was stored; export "
                    "the objects if you need them, and restart the server");
  }
  RunScript("COMMIT");
}

void Sqlite::RollBack() noexcept {
  if (sqlite3_get_autocommit(database_.get()) == 0)
    sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace ventral::sql
