#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Whole files, with errors that name them.
namespace ventral {

std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

// Throws Error with the cause in errno.
[[noreturn]] void FailOnFile(const std::string& verb, const std::filesystem::path& path);

}  // namespace ventral
