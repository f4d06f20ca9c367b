#include "core/base/files.h"

#include <cerrno>
#include <fstream>
#include <sstream>

#include "core/base/error.h"

namespace ventral {

void FailOnFile(const std::string& verb, const std::filesystem::path& path) {
  const std::string cause = std::system_category().message(errno);
  throw Error(Error::Code::kInvalidArgument, "cannot " + verb + " " + path.string() + ": " + cause);
}

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) FailOnFile("read", path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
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
