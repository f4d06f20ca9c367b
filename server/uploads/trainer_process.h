#pragma once

#include <chrono>
#include <filesystem>
#include <functional>

#include "ventral/v1/trainer_job.pb.h"

namespace ventral {

// Runs `program job` as a child process that reads `input`, and returns its draft.
// Throws Error if the job
// fails, crashes, takes too long or is abandoned; the child is gone by then.
v1::Draft RunTrainerJob(const std::filesystem::path& program, int input,
                        std::chrono::seconds time_limit,
                        const std::function<void(const v1::EnrollmentProgress&)>& on_progress,
                        const std::function<bool()>& abandoned);

}  // namespace ventral
