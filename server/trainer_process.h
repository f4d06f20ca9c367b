#pragma once

#include <filesystem>
#include <functional>

#include "ventral/v1/trainer_job.pb.h"

namespace ventral {

// Runs `program job JOB_FILE` as a child process and returns its draft. Throws Error if the job
// fails, crashes, takes too long or is abandoned; the child is gone by then.
v1::Draft RunTrainerJob(const std::filesystem::path& program, const std::filesystem::path& job_file,
                        const std::function<void(const v1::EnrollmentProgress&)>& on_progress,
                        const std::function<bool()>& abandoned);

}  // namespace ventral
