#include "core/gallery/gallery.h"

#include <cstdlib>
#include <filesystem>

#include "core/error.h"
#include "core/gallery/sqlite_gallery.h"

namespace ventral {

std::unique_ptr<Gallery> OpenGallery(const std::string& location, GalleryAccess access) {
  // The location is not quoted: an address may hold a password.
  if (location.empty() || location.find("://") != std::string::npos) {
    throw Error(Error::Code::kInvalidArgument, "the gallery must be the path of a file");
  }
  // SQLite reads relative names such as ":memory:" as instructions.
  return OpenSqliteGallery(std::filesystem::absolute(location), access);
}

std::string DefaultGalleryLocation() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  std::filesystem::path data = variable("XDG_DATA_HOME");
  if (!data.is_absolute()) data = variable("HOME") / ".local/share";
  return data / "ventral/gallery.db";
}

}  // namespace ventral
