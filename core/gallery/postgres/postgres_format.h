#pragma once

#include "core/gallery/gallery.h"
#include "core/gallery/sql/migration.h"

namespace ventral {

// Opens the schema of docs/formats.md in a PostgreSQL database, as OpenGallery describes.
GalleryTables OpenGallerySchema(const std::string& url, GalleryAccess access);

}  // namespace ventral
