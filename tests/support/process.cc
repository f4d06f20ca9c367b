#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace ventral::testing {

Process::Process(const std::vector<std::string>& command) {
  std::vector<std::string> words = {"env", "--unset=DISPLAY", "TMPDIR=" + folder_.path(),
                                    "XDG_DATA_HOME=" + folder_.path(), ProgramFile(command[0])};
  words.insert(words.end(), command.begin() + 1, command.end());
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::system_category(), command[0]);
}

Process::~Process() {
  Signal(SIGKILL);
  Reap(0);
}

std::string Process::FirstLine() {
  Await("a line", [this] { return Output().find('\n') != std::string::npos || !Running(); });
  const std::string output = Output();
  if (!output.empty()) return output.substr(0, output.find('\n'));
  Signal(SIGKILL);
  throw std::runtime_error("the program did not start: " + Wait().err);
}

int Process::Status(const std::string& field) const {
  std::ifstream status("/proc/" + std::to_string(id_) + "/status");
  int number = 0;
  for (std::string word; status >> word;) {
    if (word == field + ":") status >> number;
  }
  return number;
}

std::vector<pid_t> Process::Children() const {
  std::vector<pid_t> children;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::string line;
    std::getline(std::ifstream(process.path() / "stat"), line);  // "ID (NAME) STATE PARENT ..."
    if (!line.empty() && std::atoi(&line[line.rfind(')') + 4]) == id_)
      children.push_back(std::stoi(line));
  }
  return children;
}

std::vector<std::string> Process::OpenFiles() const {
  std::vector<std::string> files;
  for (const auto& link :
       std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/fd")) {
    std::error_code closed;
    files.push_back(std::filesystem::read_symlink(link, closed));
  }
  return files;
}

void Process::Limit(decltype(RLIMIT_DATA) resource, rlim_t value) const {
  rlimit limit{};
  prlimit(id_, resource, nullptr, &limit);
  limit.rlim_cur = value;
  if (prlimit(id_, resource, &limit, nullptr) != 0)
    throw std::system_error(errno, std::system_category(), "prlimit");
}

bool Process::Running() {
  Reap(WNOHANG);
  return !status_;
}

void Process::Signal(int signal) {
  if (Running()) kill(id_, signal);
}

Outcome Process::Wait() {
  Await("a program to end", [this] { return !Running(); });
  return {status_.value(), Output(), folder_.Read("stderr")};
}

void Process::Reap(int flags) {
  int status = 0;
  if (status_ || waitpid(id_, &status, flags) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Outcome RunToEnd(const std::vector<std::string>& command) { return Process(command).Wait(); }

std::string ProgramFile(const std::string& name) {
  return std::filesystem::path(VENTRAL_PROGRAM_DIR) / name;
}

std::string SourceFile(const std::string& name) { return VENTRAL_SOURCE_DIR "/" + name; }

bool Eventually(const std::function<bool()>& holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void Await(const std::string& what, const std::function<bool()>& holds) {
  if (!Eventually(holds)) throw std::runtime_error("gave up waiting for " + what);
}

}  // namespace ventral::testing
