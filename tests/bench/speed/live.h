#pragma once

#include "tests/bench/speed/workload.h"

namespace ventral::testing {

// Prints how old results get under a flood of five times `capacity` frames a second, how evenly
// cameras share the server, how soon a camera is back after a fault, and how soon replicas follow.
void MeasureLive(const Workload& workload, double capacity);

}  // namespace ventral::testing
