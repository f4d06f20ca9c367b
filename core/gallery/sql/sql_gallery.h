#pragma once

#include <memory>

#include "core/gallery/gallery.h"
#include "core/gallery/sql/migration.h"

namespace ventral {

// A gallery in the tables of docs/formats.md. Its statements suit SQLite and PostgreSQL alike,
// and expect the tables in a schema named "ventral".
std::unique_ptr<Gallery> MakeSqlGallery(GalleryTables tables, GalleryAccess access);

}  // namespace ventral
