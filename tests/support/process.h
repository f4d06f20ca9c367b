#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace ventral::testing {

struct Outcome {
  int status = 0;  // As a shell gives it: 128 plus the signal for a program that was killed.
  std::string out;
  std::string err;
};

// One of Ventral's programs, or another by its whole path, running with no display. Its working,
// temporary and data folders are all `folder()`, so it touches nothing of the user's. Killed when
// this goes.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command);
  ~Process();

  [[nodiscard]] const ScratchFolder& folder() const { return folder_; }
  [[nodiscard]] std::string Output() const { return folder_.Read("stdout"); }
  [[nodiscard]] pid_t id() const { return id_; }
  // Waits for it. Throws if the program ends first.
  std::string FirstLine();
  // A number from /proc/ID/status, such as "Threads".
  [[nodiscard]] int Status(const std::string& field) const;
  [[nodiscard]] int Megabytes(const std::string& field) const {
    return static_cast<int>(Status(field) * 1.024e-3);
  }
  [[nodiscard]] std::vector<pid_t> Children() const;
  // What each of its descriptors leads to.
  [[nodiscard]] std::vector<std::string> OpenFiles() const;
  // Sets the soft limit.
  void Limit(decltype(RLIMIT_DATA) resource, rlim_t value) const;
  bool Running();
  void Signal(int signal);
  // Throws if the program does not end.
  Outcome Wait();

 private:
  void Reap(int flags);

  ScratchFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

Outcome RunToEnd(const std::vector<std::string>& command);

std::string ProgramFile(const std::string& name);
std::string SourceFile(const std::string& name);

// Polls until `holds`. False only after a wait so long that something must be stuck.
[[nodiscard]] bool Eventually(const std::function<bool()>& holds);
// The same, but throws, naming `what` it waited for.
void Await(const std::string& what, const std::function<bool()>& holds);

}  // namespace ventral::testing
