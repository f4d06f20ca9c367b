#pragma once

#include <filesystem>
#include <memory>

#include "core/gallery/gallery.h"

namespace ventral {

std::unique_ptr<Gallery> OpenSqliteGallery(const std::filesystem::path& path, GalleryAccess access);

}  // namespace ventral
