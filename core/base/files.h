#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Whole files, with errors that name them.
namespace ventral {

// An error gives `name` in place of the path, if there is one.
std::string ReadFile(const std::filesystem::path& path, const std::string& name = "");
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

// Whether both name one file, by any link, or would once it is made.
bool IsSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

// Throws Error, naming `flag`, if `output` is one of the files that the command reads.
void RefuseToOverwrite(const std::string& flag, const std::filesystem::path& output,
                       const std::vector<std::filesystem::path>& inputs);

// Throws Error with the cause in errno.
[[noreturn]] void FailOnFile(const std::string& verb, const std::filesystem::path& path);

}  // namespace ventral
