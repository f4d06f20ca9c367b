#pragma once

#include <filesystem>
#include <memory>

#include "core/gallery/sql/database.h"

struct sqlite3;

namespace ventral::sql {

// A file that exists, as the schema "ventral".
class Sqlite final : public Database {
 public:
  Sqlite(const std::filesystem::path& path, bool writable);

  void RunScript(const std::string& sql) override;

  std::vector<Row> Query(const char* sql, const std::vector<Parameter>& parameters) override;
  void Begin(Intent intent) override;
  void Commit() override;
  void RollBack() noexcept override;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace ventral::sql
