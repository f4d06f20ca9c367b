#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// As much of an SQL database as a gallery needs. Failures are thrown as Error. Not thread-safe.
namespace ventral::sql {

struct Blob {
  std::string_view bytes;
};

// For $1, $2 and so on, which must first appear in that order.
using Parameter = std::variant<int64_t, std::optional<float>, std::string_view, Blob>;

// Text and blobs both come back as strings.
using Value = std::variant<std::monostate, int64_t, double, std::string>;

struct Row {
  [[nodiscard]] int64_t Integer(size_t column) const { return std::get<int64_t>(values[column]); }
  [[nodiscard]] std::string& Bytes(size_t column) { return std::get<std::string>(values[column]); }
  [[nodiscard]] std::optional<float> Real(size_t column) const {
    const auto* real = std::get_if<double>(&values[column]);
    return real != nullptr ? std::optional<float>(*real) : std::nullopt;
  }

  std::vector<Value> values;
};

class Database {
 public:
  enum class Intent {
    kRead,   // Sees one moment throughout.
    kWrite,  // Waits for any other writer first.
  };

  virtual ~Database() = default;

  virtual std::vector<Row> Query(const char* sql, const std::vector<Parameter>& parameters) = 0;
  virtual void RunScript(const std::string& sql) = 0;
  virtual void Begin(Intent intent) = 0;
  virtual void Commit() = 0;
  // Does nothing outside a transaction.
  virtual void RollBack() noexcept = 0;

  // The first value that a statement gives, if any.
  std::optional<int64_t> Run(const char* sql, const std::vector<Parameter>& parameters = {}) {
    const std::vector<Row> rows = Query(sql, parameters);
    return rows.empty() ? std::nullopt : std::optional(rows[0].Integer(0));
  }
};

// Rolls back unless the database was told to commit.
class Transaction {
 public:
  Transaction(Database& database, Database::Intent intent) : database_(database) {
    database_.Begin(intent);
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { database_.RollBack(); }

 private:
  Database& database_;
};

}  // namespace ventral::sql
