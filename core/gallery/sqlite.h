#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// SQLite's C interface with ownership, and with its failures thrown as Error. Not thread-safe.
namespace ventral::sqlite {

struct Blob {
  std::string_view bytes;
};

class Statement {
 public:
  Statement(sqlite3* database, const char* sql);

  // Each binds the next parameter.
  void Bind(int64_t value);
  void Bind(std::optional<float> value);
  void Bind(const std::string& text);
  void Bind(Blob blob);

  // Moves to the next row, if there is one.
  bool Next();

  [[nodiscard]] int64_t Integer(int column) const;
  [[nodiscard]] std::optional<float> Real(int column) const;
  [[nodiscard]] std::string Bytes(int column) const;

 private:
  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  int bound_ = 0;
};

class Database {
 public:
  Database(const std::filesystem::path& path, bool writable);

  void RunScript(const std::string& sql);

  template <typename... Values>
  Statement Query(const char* sql, const Values&... values) {
    Statement statement(database_.get(), sql);
    (statement.Bind(values), ...);
    return statement;
  }

  // Runs a statement to its end, and returns the first value that it gave, if any.
  template <typename... Values>
  std::optional<int64_t> Run(const char* sql, const Values&... values) {
    Statement statement = Query(sql, values...);
    std::optional<int64_t> first;
    while (statement.Next()) first = first.value_or(statement.Integer(0));
    return first;
  }

 private:
  friend class Transaction;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

// Rolls back unless committed.
class Transaction {
 public:
  enum class Kind { kRead, kWrite };

  Transaction(Database& database, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void Commit();

 private:
  Database& database_;
};

}  // namespace ventral::sqlite
