#pragma once

namespace ventral {

// What the server runs for an upload, over standard input and output as trainer_job.proto says.
void RunJob();

}  // namespace ventral
