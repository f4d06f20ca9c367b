#pragma once

#include <cstdint>
#include <string>

#include "core/gallery/sql/database.h"

namespace ventral {

inline constexpr int64_t kGalleryFormat = 3;

// Throws Error if `format` is newer than this program's. `name` is that of the store.
void CheckGalleryFormat(int64_t format, const std::string& name);

// Brings the tables from `format` to kGalleryFormat, within the caller's transaction. A new gallery
// is made in format 1, and comes this way too.
void MigrateTables(sql::Database& database, int64_t format);

}  // namespace ventral
