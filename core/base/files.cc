#include "core/base/files.h"

#include <array>
#include <cerrno>
#include <fstream>

#include "core/base/error.h"

namespace ventral {

void FailOnFile(const std::string& verb, const std::filesystem::path& path) {
  const int cause = errno;
  throw Error(
      cause == ENOENT ? Error::Code::kNotFound : Error::Code::kInvalidArgument,
      "cannot " + verb + " " + path.string() + ": " + std::system_category().message(cause));
}

std::string ReadFile(const std::filesystem::path& path, const std::string& name) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (file) bytes.append(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
  if (!file.eof()) FailOnFile("read", name.empty() ? path.string() : name);
  return bytes;
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) FailOnFile("write", path);
}

bool IsSameFile(const std::filesystem::path& a, const std::filesystem::path& b) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (a.empty() || b.empty()) return false;
  if (fs::exists(a, absent)) return fs::equivalent(a, b, absent);
  const fs::path planned = fs::weakly_canonical(fs::absolute(a), absent);
  return !absent && a.filename() == b.filename() &&
         planned == fs::weakly_canonical(fs::absolute(b), absent);
}

void RefuseToOverwrite(const std::string& flag, const std::filesystem::path& output,
                       const std::vector<std::filesystem::path>& inputs) {
  for (const std::filesystem::path& input : inputs) {
    if (IsSameFile(output, input))
      throw Error(Error::Code::kInvalidArgument, flag + " would overwrite " + input.string());
  }
}

}  // namespace ventral
