#include "server/uploads/spool.h"

#include <google/protobuf/util/delimited_message_util.h>

#include <sstream>

#include "ventral/v1/gallery.pb.h"

namespace ventral {
namespace {

constexpr int kMaxFiles = 2000;             // A minute of video, saved as stills.
constexpr uint64_t kMaxBytes = 1ULL << 30;  // Over two minutes of a phone's 4K video.
constexpr size_t kMaxNameBytes = 4096;      // The longest path.

}  // namespace

Spool::Spool(const v1::TrainerJob& job) { Write(job); }

void Spool::StartFile(const v1::EnrollmentFile& file) {
  if (++files_ > kMaxFiles) {
    throw Error(Error::Code::kResourceExhausted,
                "the upload has more than " + std::to_string(kMaxFiles) + " files");
  }
  if (file.name().size() > kMaxNameBytes)
    throw Error(Error::Code::kInvalidArgument, "a file's name is too long");
  Count(file.ByteSizeLong());
  v1::EnrollRequest step;
  *step.mutable_file() = file;
  Write(step);
}

void Spool::Append(const std::string& bytes) {
  if (files_ == 0) throw Error(Error::Code::kInvalidArgument, "a chunk came before any file");
  if (bytes.empty()) return;
  Count(bytes.size());
  v1::EnrollRequest step;
  step.set_chunk(bytes);
  Write(step);
}

int Spool::Finish() {
  if (files_ == 0) throw Error(Error::Code::kInvalidArgument, "the upload has no file");
  lseek(file_.descriptor(), 0, SEEK_SET);
  return file_.descriptor();
}

void Spool::Count(uint64_t bytes) {
  bytes_ += bytes;
  if (bytes_ > kMaxBytes) {
    throw Error(Error::Code::kResourceExhausted,
                "the upload is larger than " + std::to_string(kMaxBytes >> 20) + " MiB");
  }
}

void Spool::Write(const google::protobuf::MessageLite& message) {
  std::ostringstream bytes;
  google::protobuf::util::SerializeDelimitedToOstream(message, &bytes);
  file_.Append(bytes.view());
}

}  // namespace ventral
