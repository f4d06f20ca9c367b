#include "core/gallery/gallery.h"

#include <cstdlib>
#include <filesystem>

#include "core/base/error.h"
#include "core/gallery/postgres/postgres_format.h"
#include "core/gallery/sql/sql_gallery.h"
#include "core/gallery/sqlite/sqlite_format.h"

namespace ventral {

std::unique_ptr<Gallery> OpenGallery(const std::string& location, GalleryAccess access) {
  if (location.starts_with("postgresql://") || location.starts_with("postgres://"))
    return MakeSqlGallery(OpenGallerySchema(location, access), access);
  // The location is not quoted: an address may hold a password.
  if (location.empty() || location.find("://") != std::string::npos) {
    throw Error(Error::Code::kInvalidArgument,
                "the gallery must be the path of a file, or a postgresql:// URL");
  }
  // SQLite reads relative names such as ":memory:" as instructions.
  return MakeSqlGallery(OpenGalleryFile(std::filesystem::absolute(location), access), access);
}

std::vector<std::filesystem::path> GalleryFiles(const std::string& location) {
  return {location, location + "-wal", location + "-shm"};
}

std::string DefaultGalleryLocation() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (!variable("VENTRAL_GALLERY").empty()) return variable("VENTRAL_GALLERY");
  std::filesystem::path data = variable("XDG_DATA_HOME");
  if (!data.is_absolute()) data = variable("HOME") / ".local/share";
  return data / "ventral/gallery.db";
}

}  // namespace ventral
