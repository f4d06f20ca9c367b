#include "client/web/browser.h"

#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string_view>

namespace ventral {
namespace {

// Empty on failure, which is no error: the address is printed too.
std::string WriteRedirect(const std::string& url) {
  constexpr std::string_view kSuffix = ".html";
  std::error_code failure;
  std::string path = std::filesystem::temp_directory_path(failure) / "ventral-web-XXXXXX";
  path += kSuffix;
  const int file = failure ? -1 : mkstemps(path.data(), kSuffix.size());  // For its owner only.
  if (file < 0) return "";
  const std::string page =
      R"(<!doctype html><meta http-equiv="refresh" content="0;url=)" + url + "\">\n";
  const bool written = write(file, page.data(), page.size()) == std::ssize(page);
  close(file);
  if (written) return path;
  unlink(path.c_str());
  return "";
}

}  // namespace

std::filesystem::path OpenBrowser(const std::string& url) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return {};
  std::string redirect = WriteRedirect(url);
  if (redirect.empty()) return {};
  std::string program = "xdg-open";
  const std::array<char*, 3> argv = {program.data(), redirect.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnp(nullptr, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return redirect;
}

}  // namespace ventral
