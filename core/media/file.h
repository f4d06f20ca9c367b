#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace ventral {

// The size in bytes of a regular file. Throws Error when it is missing, empty or something else.
uintmax_t MediaFileSize(const std::filesystem::path& path);

// The extension with its dot, in lower case.
std::string LowerCaseExtension(const std::filesystem::path& path);

}  // namespace ventral
