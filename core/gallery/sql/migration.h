#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/gallery/sql/database.h"

namespace ventral {

inline constexpr int64_t kGalleryFormat = 4;

// Only one that is opened to be read can have an older format.
struct GalleryTables {
  std::unique_ptr<sql::Database> database;
  int64_t format;
  std::filesystem::path index_folder;  // A relative one is within the user's cache.
};

// The words in which the databases differ.
struct SqlDialect {
  std::string new_id;  // The type of a primary key that is never used again.
  std::string integer, real, bytes;
  std::string own_schema;     // Before the name of a table that is referred to.
  std::string table_options;  // After a table's columns.
};

// For ObjectEntry::stamp.
int64_t NewStamp();

// Throws Error if `format` is newer than this program's. `name` is that of the store.
void CheckGalleryFormat(int64_t format, const std::string& name);

// Brings the tables from `format` to kGalleryFormat, within the caller's transaction. A new gallery
// is made in format 1, and comes this way too.
void MigrateTables(sql::Database& database, const SqlDialect& dialect, int64_t format);

}  // namespace ventral
