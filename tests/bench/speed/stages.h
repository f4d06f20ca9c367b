#pragma once

#include "tests/bench/speed/workload.h"

namespace ventral::testing {

// Times each stage of a frame on one thread, in Google Benchmark.
void MeasureStages(const Workload& workload);

}  // namespace ventral::testing
