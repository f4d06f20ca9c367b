#include "core/media/input.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <string_view>

#include "core/base/error.h"
#include "core/media/file.h"
#include "core/media/still/formats.h"

namespace ventral {
namespace {

namespace fs = std::filesystem;

// Files with these names are listed whatever they hold, so that a damaged or unsupported one is
// reported instead of passed over.
constexpr auto kMediaExtensions = std::to_array<std::string_view>(
    {".jpg",  ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic",
     ".heif", ".avif", ".mp4", ".m4v",  ".mov", ".3gp", ".mkv",  ".webm",
     ".avi",  ".mts",  ".mpg", ".mpeg", ".ogv", ".y4m"});

const StillFormat* IdentifyFile(const fs::path& file) {
  std::array<char, 16> start{};  // Enough for every signature.
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return nullptr;
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  return IdentifyStill({start.data(), start.size()});
}

bool IsMedia(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  if (std::ranges::count(kMediaExtensions, LowerCaseExtension(file)) > 0) return true;
  const StillFormat* format = IdentifyFile(file);
  return format != nullptr && format->is_photo;
}

bool IsFolder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error) && path.filename() != "__MACOSX";
}

std::vector<fs::path> ListVisible(const fs::path& folder, bool (*wanted)(const fs::path&)) {
  std::error_code error;
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    if (!path.filename().string().starts_with('.') && wanted(path)) paths.push_back(path);
  }
  if (error) {
    const bool missing = error == std::errc::no_such_file_or_directory;
    throw Error(missing ? Error::Code::kNotFound : Error::Code::kInvalidArgument,
                folder.string() + ": " + error.message());
  }
  std::ranges::sort(paths, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return paths;
}

}  // namespace

std::vector<fs::path> ListMedia(const fs::path& folder) { return ListVisible(folder, IsMedia); }

std::vector<fs::path> ListFolders(const fs::path& folder) { return ListVisible(folder, IsFolder); }

bool IsStill(const fs::path& file) { return IdentifyFile(file) != nullptr; }

}  // namespace ventral
