#pragma once

#include <cstdint>

#include "core/base/unnamed_file.h"
#include "ventral/v1/trainer_job.pb.h"

namespace ventral {

// An upload on disk, as the trainer's input (see trainer_job.proto). The file has no name, so that
// nothing is left of it however the server ends. Throws Error past the limits of an upload.
class Spool {
 public:
  explicit Spool(const v1::TrainerJob& job);

  void StartFile(const v1::EnrollmentFile& file);
  void Append(const std::string& bytes);

  // Returns a descriptor to read it all from, which lasts as long as this.
  int Finish();

 private:
  void Count(uint64_t bytes);
  void Write(const google::protobuf::MessageLite& message);

  UnnamedFile file_;
  int files_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace ventral
