#include "trainer/job.h"

#include <google/protobuf/util/delimited_message_util.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "client/terminal.h"
#include "core/current_error.h"
#include "proto/status.h"
#include "trainer/draft_maker.h"

namespace ventral {
namespace {

constexpr int kNiceness = 10;                // About a tenth of a core that recognition wants.
constexpr rlim_t kMemoryBytes = 4ULL << 30;  // Several times what the largest photo or video needs.

// Each call fails only where a tighter limit already holds.
void LimitThisProcess() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpriority(PRIO_PROCESS, 0, kNiceness);
  const rlimit memory{kMemoryBytes, kMemoryBytes};
  setrlimit(RLIMIT_DATA, &memory);
}

void Emit(const v1::JobEvent& event) {
  google::protobuf::util::SerializeDelimitedToFileDescriptor(event, STDOUT_FILENO);
}

// The client knows its files by its own names.
std::string WithClientNames(std::string text, const v1::TrainerJob& job) {
  for (const v1::SpooledFile& spooled : job.files()) {
    const size_t at = text.find(spooled.spool_name());
    if (at != std::string::npos && !spooled.file().name().empty()) {
      text.replace(at, spooled.spool_name().size(), spooled.file().name());
    }
  }
  return text;
}

v1::Draft DraftJob(const v1::TrainerJob& job) {
  Upload upload;
  upload.settings = job.settings();
  for (const v1::SpooledFile& spooled : job.files()) {
    upload.files.push_back({spooled.spool_name(), std::nullopt});
    if (spooled.file().has_box()) upload.files.back().box = spooled.file().box();
  }
  upload.on_progress = [](const v1::EnrollmentProgress& progress) {
    v1::JobEvent event;
    *event.mutable_progress() = progress;
    Emit(event);
  };
  const auto gallery = OpenGallery(job.gallery_location(), GalleryAccess::kReadOnly);
  v1::Draft draft = MakeDraft(upload, Model::Load(job.model_path()), *gallery);
  v1::EnrollmentReport& report = *draft.mutable_report();
  for (std::string& advice : *report.mutable_advice()) advice = WithClientNames(advice, job);
  for (v1::ViewOrigin& view : *report.mutable_views()) {
    view.set_file(WithClientNames(view.file(), job));
  }
  return draft;
}

}  // namespace

void RunJob(const std::filesystem::path& job_file) {
  LimitThisProcess();
  v1::TrainerJob job;
  if (!job.ParseFromString(ReadFile(job_file))) {
    throw Error(Error::Code::kInvalidArgument, job_file.string() + " is not a job");
  }
  std::filesystem::current_path(job_file.parent_path());
  v1::JobEvent event;
  try {
    *event.mutable_draft() = DraftJob(job);
  } catch (...) {
    const Error error = CurrentError();
    const grpc::Status status = ToStatus({error.code(), WithClientNames(error.what(), job)});
    event.mutable_failure()->set_code(status.error_code());
    event.mutable_failure()->set_message(status.error_message());
  }
  Emit(event);
}

}  // namespace ventral
