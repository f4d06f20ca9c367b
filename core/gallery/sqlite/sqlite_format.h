#pragma once

#include <filesystem>

#include "core/gallery/gallery.h"
#include "core/gallery/sql/database.h"

namespace ventral {

// Opens a file in the format of docs/formats.md, as OpenGallery describes.
std::unique_ptr<sql::Database> OpenGalleryFile(const std::filesystem::path& path,
                                               GalleryAccess access);

}  // namespace ventral
