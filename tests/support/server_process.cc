#include "tests/support/server_process.h"

#include <csignal>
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
  Eventually([this] { return Output().ends_with('\n') || !Running(); });
  const std::string line = Output();
  if (line.empty()) {
    Signal(SIGKILL);
    throw std::runtime_error("the server did not start: " + Wait().err);
  }
  address_ = line.substr(line.rfind(' ') + 1);
  address_.pop_back();
}

}  // namespace ventral::testing
