#include "client/terminal/files.h"

#include <cerrno>
#include <fstream>
#include <sstream>

#include "core/error.h"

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

}  // namespace ventral
