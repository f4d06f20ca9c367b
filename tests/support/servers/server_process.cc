#include "tests/support/servers/server_process.h"

#include <utility>

namespace ventral::testing {
namespace {

std::vector<std::string> ServerCommand(const std::string& gallery, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"ventral-server", "--gallery", gallery, "--listen", "127.0.0.1:0"});
  return flags;
}

}  // namespace

ServerProcess::ServerProcess(const std::string& gallery, std::vector<std::string> flags)
    : Process(ServerCommand(gallery, std::move(flags))) {
  const std::string line = FirstLine();
  address_ = line.substr(line.rfind(' ') + 1);
}

}  // namespace ventral::testing
