#include "core/gallery/sqlite.h"

#include <sqlite3.h>

#include "core/error.h"

namespace ventral::sqlite {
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

}  // namespace

Statement::Statement(sqlite3* database, const char* sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  Check(database_, sqlite3_prepare_v2(database_, sql, -1, &statement, nullptr));
  statement_.reset(statement);
}

void Statement::Bind(int64_t value) {
  Check(database_, sqlite3_bind_int64(statement_.get(), ++bound_, value));
}

void Statement::Bind(std::optional<float> value) {
  ++bound_;  // A parameter that is left unbound is NULL.
  if (value) Check(database_, sqlite3_bind_double(statement_.get(), bound_, *value));
}

void Statement::Bind(const std::string& text) {
  Check(database_, sqlite3_bind_text64(statement_.get(), ++bound_, text.data(), text.size(),
                                       SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::Bind(Blob blob) {
  Check(database_, sqlite3_bind_blob64(statement_.get(), ++bound_, blob.bytes.data(),
                                       blob.bytes.size(), SQLITE_TRANSIENT));
}

bool Statement::Next() {
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) Check(database_, result);
  return result == SQLITE_ROW;
}

int64_t Statement::Integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::optional<float> Statement::Real(int column) const {
  if (sqlite3_column_type(statement_.get(), column) == SQLITE_NULL) return std::nullopt;
  return static_cast<float>(sqlite3_column_double(statement_.get(), column));
}

std::string Statement::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(statement_.get(), column)};
}

Database::Database(const std::filesystem::path& path, bool writable)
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
  sqlite3_busy_timeout(database, kBusyTimeoutMs);
}

void Database::RunScript(const std::string& sql) {
  Check(database_.get(), sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

// A write takes its lock up front: upgrading later fails at once if another process wrote between.
Transaction::Transaction(Database& database, Kind kind) : database_(database) {
  database_.RunScript(kind == Kind::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  sqlite3* database = database_.database_.get();
  if (sqlite3_get_autocommit(database) == 0) {
    sqlite3_exec(database, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::Commit() { database_.RunScript("COMMIT"); }

}  // namespace ventral::sqlite
