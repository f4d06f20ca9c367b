#pragma once

#include <filesystem>

namespace ventral {

// The child's side of an upload to the server, as trainer_job.proto describes it. Lowers this
// process's priority and limits its memory, so that recognition is not disturbed.
void RunJob(const std::filesystem::path& job_file);

}  // namespace ventral
