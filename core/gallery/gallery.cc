#include "core/gallery/gallery.h"

#include <cstdlib>
#include <filesystem>

#include "core/base/error.h"
#include "core/gallery/postgres/postgres_format.h"
#include "core/gallery/sql/sql_gallery.h"
#include "core/gallery/sqlite/sqlite_format.h"

namespace ventral {

namespace {

std::filesystem::path PathInVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::filesystem::path XdgFolder(const char* variable, const char* in_home) {
  const std::filesystem::path folder = PathInVariable(variable);
  return (folder.is_absolute() ? folder : PathInVariable("HOME") / in_home) / "ventral";
}

}  // namespace

std::unique_ptr<Gallery> OpenGallery(const std::string& location, GalleryAccess access) {
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) {
    GalleryTables tables = OpenGallerySchema(location, access);
    const std::filesystem::path cache = XdgFolder("XDG_CACHE_HOME", ".cache");
    tables.index_folder = cache.is_absolute() ? cache / tables.index_folder : "";
    return MakeSqlGallery(std::move(tables), access);
  }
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
  const std::filesystem::path named = PathInVariable("VENTRAL_GALLERY");
  return named.empty() ? XdgFolder("XDG_DATA_HOME", ".local/share") / "gallery.db" : named;
}

}  // namespace ventral
