#pragma once

#include <filesystem>

#include "core/gallery/gallery.h"
#include "core/gallery/sql/migration.h"

namespace ventral {

// Opens a file in the format of docs/formats.md, as OpenGallery describes.
GalleryTables OpenGalleryFile(const std::filesystem::path& path, GalleryAccess access);

}  // namespace ventral
