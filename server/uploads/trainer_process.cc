#include "server/uploads/trainer_process.h"

#include <fcntl.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

#include "proto/cpp/status.h"

namespace ventral {
namespace {

constexpr int kGiveUpCheckMs = 50;  // How soon an abandoned job stops costing work.

// A running trainer, read as the stream of its standard output.
class TrainerOutput final : public google::protobuf::io::CopyingInputStream {
 public:
  TrainerOutput(std::string program, int input, std::function<bool()> give_up)
      : give_up_(std::move(give_up)) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) FailToStart(errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string command = "job";
    const std::array<char*, 3> argv = {program.data(), command.data(), nullptr};
    const int error = posix_spawn(&child_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    output_ = ends[0];
    if (error != 0) {
      close(output_);
      FailToStart(error);
    }
  }

  ~TrainerOutput() override {
    kill(child_, SIGKILL);
    while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
    }
    close(output_);
  }

  int Read(void* buffer, int size) override {
    pollfd readable{.fd = output_, .events = POLLIN, .revents = 0};
    while (!give_up_()) {
      if (poll(&readable, 1, kGiveUpCheckMs) > 0) {
        return static_cast<int>(read(output_, buffer, size));
      }
    }
    return -1;
  }

 private:
  [[noreturn]] static void FailToStart(int error) {
    throw Error(Error::Code::kInternal, "the server cannot start ventral-trainer: " +
                                            std::system_category().message(error));
  }

  std::function<bool()> give_up_;
  pid_t child_ = 0;
  int output_ = -1;
};

}  // namespace

v1::Draft RunTrainerJob(const std::filesystem::path& program, int input,
                        std::chrono::seconds time_limit,
                        const std::function<void(const v1::EnrollmentProgress&)>& on_progress,
                        const std::function<bool()>& abandoned) {
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  const auto overdue = [&] { return std::chrono::steady_clock::now() > deadline; };
  TrainerOutput output(program, input, [&] { return abandoned() || overdue(); });
  google::protobuf::io::CopyingInputStreamAdaptor events(&output);

  for (v1::JobEvent event;
       google::protobuf::util::ParseDelimitedFromZeroCopyStream(&event, &events, nullptr);
       event.Clear()) {
    if (event.has_draft()) return std::move(*event.mutable_draft());
    if (event.has_failure()) {
      throw ToError(
          {static_cast<grpc::StatusCode>(event.failure().code()), event.failure().message()});
    }
    on_progress(event.progress());
  }
  if (abandoned()) throw Error(Error::Code::kCancelled, "the enrollment was cancelled");
  if (overdue()) {
    throw Error(Error::Code::kResourceExhausted, "the enrollment took more than " +
                                                     std::to_string(time_limit.count()) +
                                                     " seconds; send a shorter video");
  }
  throw Error(Error::Code::kInternal, "the trainer crashed or was killed; nothing was stored");
}

}  // namespace ventral
