#include "core/gallery/sqlite/sqlite_format.h"

#include <fcntl.h>
#include <unistd.h>

#include <string>

#include "core/base/error.h"
#include "core/gallery/sqlite/sqlite.h"

namespace ventral {
namespace {

constexpr int64_t kApplicationId = 0x566E7472;  // "Vntr".

// Reading a larger file whole would hold up each start and enrollment. Its damage shows when the
// page is read.
constexpr uintmax_t kMostCheckedBytes = 512 << 20;

// Format 1.
constexpr const char* kSchema = R"sql(
CREATE TABLE gallery (version INTEGER NOT NULL) STRICT;
INSERT INTO gallery VALUES (0);

CREATE TABLE objects (
  id INTEGER PRIMARY KEY,
  label TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE views (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  object_id INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
  turn_degrees REAL,
  pixels_jpeg BLOB NOT NULL,
  mask_png BLOB NOT NULL
) STRICT;
CREATE INDEX views_by_object ON views (object_id, id, turn_degrees);

CREATE TABLE features (
  view_id INTEGER NOT NULL REFERENCES views ON DELETE CASCADE,
  model_hash TEXT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (view_id, model_hash)
) STRICT;

CREATE TABLE receipts (
  key TEXT NOT NULL PRIMARY KEY,
  label TEXT NOT NULL,
  views_added INTEGER NOT NULL,
  views_total INTEGER NOT NULL,
  version INTEGER NOT NULL
) STRICT;
)sql";

// SQLite would make the file readable by all. Its -wal and -shm files take this one's mode.
void CreatePrivateFile(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (!error) {
    const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (file >= 0) {
      close(file);
    } else if (errno != EEXIST) {
      error.assign(errno, std::system_category());
    }
  }
  if (error) {
    throw Error(Error::Code::kFailedPrecondition,
                "cannot create the gallery " + path.string() + ": " + error.message());
  }
}

// Another process may be doing the same, so look again under the lock.
void CreateSchema(sql::Sqlite& database) {
  const sql::Transaction transaction(database, sql::Database::Intent::kWrite);
  if (database.Run("SELECT count(*) FROM sqlite_schema") != 0) return;
  database.RunScript(kSchema);
  database.RunScript("PRAGMA application_id = " + std::to_string(kApplicationId) +
                     "; PRAGMA user_version = 1");
  database.Commit();
}

int64_t FormatOf(sql::Sqlite& database) { return database.Run("PRAGMA user_version").value_or(0); }

void Migrate(sql::Sqlite& database) {
  const sql::Transaction transaction(database, sql::Database::Intent::kWrite);
  MigrateTables(database,
                {"INTEGER PRIMARY KEY AUTOINCREMENT", "INTEGER", "REAL", "BLOB", "", " STRICT"},
                FormatOf(database));
  database.RunScript("PRAGMA user_version = " + std::to_string(kGalleryFormat));
  database.Commit();
}

void CheckFormat(sql::Sqlite& database, const std::string& name) {
  if (database.Run("PRAGMA application_id") != kApplicationId) {
    throw Error(Error::Code::kFailedPrecondition, name + " is not a Ventral gallery");
  }
  CheckGalleryFormat(FormatOf(database), name);
}

void CheckPages(sql::Sqlite& database, const std::string& name) {
  if (database.Run("SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1") != 1) {
    throw Error(Error::Code::kDataLoss, name + " is damaged; restore it from a backup");
  }
}

}  // namespace

GalleryTables OpenGalleryFile(const std::filesystem::path& path, GalleryAccess access) {
  const bool writable = access == GalleryAccess::kReadWrite;
  if (writable) CreatePrivateFile(path);
  auto opened = std::make_unique<sql::Sqlite>(path, writable);
  sql::Sqlite& database = *opened;
  // Reading first undoes a creation that was cut short, which leaves the file empty again.
  database.Run("PRAGMA schema_version");
  if (writable && std::filesystem::is_empty(path)) CreateSchema(database);
  CheckFormat(database, path);
  if (writable) {
    if (std::filesystem::file_size(path) <= kMostCheckedBytes) CheckPages(database, path);
    // In WAL mode only FULL makes a commit survive a power cut.
    database.RunScript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (FormatOf(database) < kGalleryFormat) Migrate(database);
  }
  return {std::move(opened), FormatOf(database), path.string() + "-index"};
}

}  // namespace ventral
