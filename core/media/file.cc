#include "core/media/file.h"

#include <cctype>

#include "core/base/error.h"

namespace ventral {

uintmax_t MediaFileSize(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) {
    const bool missing = error == std::errc::no_such_file_or_directory;
    throw Error(missing ? Error::Code::kNotFound : Error::Code::kInvalidArgument,
                path.string() + ": " + error.message());
  }
  if (size == 0) throw Error(Error::Code::kInvalidArgument, path.string() + ": the file is empty");
  return size;
}

std::string LowerCaseExtension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace ventral
