#include "trainer/enrollment/job.h"

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <deque>

#include "core/base/current_error.h"
#include "core/base/unnamed_file.h"
#include "core/media/input.h"
#include "core/media/video_reader.h"
#include "proto/cpp/status.h"
#include "trainer/enrollment/draft_maker.h"

namespace ventral {
namespace {

constexpr int kNiceness = 10;         // About a tenth of a core that recognition wants.
constexpr int kMaxVideoMinutes = 15;  // A longer one could hardly be decoded in time.

// Each call fails only where a tighter limit already holds.
void LimitThisProcess() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The server may have died before that, and this would go on with its gallery open.
  pollfd output{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  if (poll(&output, 1, 0) > 0) _exit(1);
  setpriority(PRIO_PROCESS, 0, kNiceness);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;  // Each uploaded file is held open.
  setrlimit(RLIMIT_NOFILE, &files);
}

void LimitMemory([[maybe_unused]] rlim_t bytes) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // These reserve terabytes.
  const rlimit memory{bytes, bytes};
  setrlimit(RLIMIT_DATA, &memory);
#endif
}

void Emit(const v1::JobEvent& event) {
  google::protobuf::util::SerializeDelimitedToFileDescriptor(event, STDOUT_FILENO);
}

struct ReceivedFile {
  v1::EnrollmentFile header;
  UnnamedFile content;
};
using ReceivedFiles = std::deque<ReceivedFile>;

v1::TrainerJob ReadInput(ReceivedFiles& files) {
  using google::protobuf::util::ParseDelimitedFromZeroCopyStream;
  google::protobuf::io::FileInputStream input(STDIN_FILENO);
  v1::TrainerJob job;
  bool whole = ParseDelimitedFromZeroCopyStream(&job, &input, nullptr);
  for (v1::EnrollRequest step; whole && ParseDelimitedFromZeroCopyStream(&step, &input, &whole);
       step.Clear()) {
    if (step.has_file()) files.emplace_back().header = step.file();
    files.at(files.size() - 1).content.Append(step.chunk());
    whole = true;
  }
  if (!whole) throw Error(Error::Code::kInternal, "the trainer cannot read the upload");
  return job;
}

// The client knows its files by its own names. From the last, as one path can start with another.
std::string WithClientNames(std::string text, const ReceivedFiles& files) {
  for (size_t i = files.size(); i-- > 0;) {
    const std::string path = files[i].content.path();
    const size_t at = text.find(path);
    if (at == std::string::npos) continue;
    const std::string& name = files[i].header.name();
    return text.replace(at, path.size(), name.empty() ? "file " + std::to_string(i + 1) : name);
  }
  return text;
}

// A file that cannot be opened is left for the cut-out to report.
double StatedSeconds(const std::string& path) try {
  return IsStill(path) ? 0 : VideoReader(path).stated_seconds();
} catch (const Error&) {
  return 0;
}

void CheckDuration(const std::string& path) {
  if (StatedSeconds(path) <= 60 * kMaxVideoMinutes) return;
  throw Error(Error::Code::kResourceExhausted, path + ": the video is longer than " +
                                                   std::to_string(kMaxVideoMinutes) +
                                                   " minutes; cut it down to a turn or two");
}

v1::Draft DraftJob(const v1::TrainerJob& job, const ReceivedFiles& files) {
  LimitMemory(job.memory_bytes());
  Upload upload;
  upload.settings = job.settings();
  for (const auto& [header, content] : files) {
    CheckDuration(content.path());
    upload.files.push_back({content.path(),
                            header.has_box() ? std::optional(header.box()) : std::nullopt,
                            std::nullopt,
                            header.skip_if_unreadable(),
                            {header.hints().begin(), header.hints().end()}});
  }
  upload.on_progress = [](const v1::EnrollmentProgress& progress) {
    v1::JobEvent event;
    *event.mutable_progress() = progress;
    Emit(event);
  };
  const auto gallery = OpenGallery(job.gallery_location(), GalleryAccess::kReadOnly);
  v1::Draft draft = MakeDraft(upload, Model::Load(job.model_path()), job.dinov2_folder(), *gallery);
  v1::EnrollmentReport& report = *draft.mutable_report();
  for (std::string& advice : *report.mutable_advice()) advice = WithClientNames(advice, files);
  for (v1::ViewOrigin& view : *report.mutable_views())
    view.set_file(WithClientNames(view.file(), files));
  return draft;
}

}  // namespace

void RunJob() {
  LimitThisProcess();
  ReceivedFiles files;
  v1::JobEvent event;
  try {
    *event.mutable_draft() = DraftJob(ReadInput(files), files);
  } catch (...) {
    const Error error = CurrentError();
    const grpc::Status status = ToStatus({error.code(), WithClientNames(error.what(), files)});
    event.mutable_failure()->set_code(status.error_code());
    event.mutable_failure()->set_message(status.error_message());
  }
  Emit(event);
}

}  // namespace ventral
