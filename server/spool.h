#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "ventral/v1/trainer_job.pb.h"

namespace ventral {

// An upload on disk, in a private temporary folder that goes when this does. Files are numbered:
// the client's names never reach the file system. Throws Error past the limits of an upload.
class Spool {
 public:
  explicit Spool(v1::TrainerJob job);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  void StartFile(const v1::EnrollmentFile& file);
  void Append(const std::string& bytes);

  // Writes the job, with the files added to it, beside them. Returns its path.
  std::filesystem::path Finish();

 private:
  void Open(const std::string& name);
  void Write(const std::string& bytes);

  v1::TrainerJob job_;
  std::filesystem::path folder_;
  std::ofstream file_;
  uint64_t bytes_ = 0;
};

}  // namespace ventral
