#pragma once

#include <map>

#include "tests/bench/speed/workload.h"

namespace ventral::testing {

// Measures the real server over loopback gRPC, with the callers on the same cores, and prints a
// table. Returns frames a second at full load, by the server's thread count.
std::map<int, double> MeasureServing(const Workload& workload);

}  // namespace ventral::testing
