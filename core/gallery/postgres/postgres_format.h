#pragma once

#include "core/gallery/gallery.h"
#include "core/gallery/sql/database.h"

namespace ventral {

// Opens the schema of docs/formats.md in a PostgreSQL database, as OpenGallery describes.
std::unique_ptr<sql::Database> OpenGallerySchema(const std::string& url, GalleryAccess access);

}  // namespace ventral
