#include "server/spool.h"

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "core/error.h"

namespace ventral {
namespace {

constexpr int kMaxFiles = 2000;             // A minute of video, saved as stills.
constexpr uint64_t kMaxBytes = 1ULL << 30;  // Over two minutes of a phone's 4K video.
constexpr size_t kMaxNameBytes = 4096;      // The longest path.

[[noreturn]] void FailToSpool() {
  throw Error(Error::Code::kResourceExhausted,
              "the server cannot hold the upload: " + std::system_category().message(errno));
}

}  // namespace

Spool::Spool(v1::TrainerJob job) : job_(std::move(job)) {
  std::string folder = std::filesystem::temp_directory_path() / "ventral-upload-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) FailToSpool();
  folder_ = folder;
}

Spool::~Spool() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Spool::StartFile(const v1::EnrollmentFile& file) {
  if (job_.files_size() == kMaxFiles) {
    throw Error(Error::Code::kResourceExhausted,
                "the upload has more than " + std::to_string(kMaxFiles) + " files");
  }
  if (file.name().size() > kMaxNameBytes) {
    throw Error(Error::Code::kInvalidArgument, "a file's name is too long");
  }
  v1::SpooledFile& spooled = *job_.add_files();
  *spooled.mutable_file() = file;
  spooled.set_spool_name("upload-" + std::to_string(job_.files_size()) + ".spool");
  Open(spooled.spool_name());
}

void Spool::Append(const std::string& bytes) {
  if (job_.files().empty()) {
    throw Error(Error::Code::kInvalidArgument, "a chunk came before any file");
  }
  bytes_ += bytes.size();
  if (bytes_ > kMaxBytes) {
    throw Error(Error::Code::kResourceExhausted,
                "the upload is larger than " + std::to_string(kMaxBytes >> 20) + " MiB");
  }
  Write(bytes);
}

std::filesystem::path Spool::Finish() {
  if (job_.files().empty()) throw Error(Error::Code::kInvalidArgument, "the upload has no file");
  Open("job");
  Write(job_.SerializeAsString());
  return folder_ / "job";
}

void Spool::Open(const std::string& name) {
  file_ = std::ofstream(folder_ / name, std::ios::binary);
  if (!file_) FailToSpool();
}

void Spool::Write(const std::string& bytes) {
  if (!(file_ << bytes << std::flush)) FailToSpool();
}

}  // namespace ventral
