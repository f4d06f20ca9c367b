// ventral-bench FOLDER [TURNTABLE]: Ventral's half of `./run bench`. Takes Google Benchmark's
// flags.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <opencv2/core/utility.hpp>

#include "client/terminal/terminal.h"
#include "core/base/files.h"
#include "tests/bench/speed/live.h"
#include "tests/bench/speed/serving.h"
#include "tests/bench/speed/stages.h"

int main(int argc, char** argv) {
  using namespace ventral::testing;
  benchmark::Initialize(&argc, argv);
  if (argc != 2 && argc != 3) {
    fmt::print(stderr, "usage: ventral-bench FOLDER [TURNTABLE]\n");
    return 2;
  }
  return ventral::RunProgram([&] {
    cv::setNumThreads(0);
    const std::filesystem::path folder = std::filesystem::absolute(argv[1]);
    setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1);  // For the replicas' index.
    const Workload workload(
        folder, argc == 3 ? std::optional(std::filesystem::absolute(argv[2])) : std::nullopt);
    MeasureStages(workload);
    const std::map<int, double> rates = MeasureServing(workload);
    ventral::WriteFile(folder / "ventral.json",
                       fmt::format(R"({{"1": {}, "2": {}}})", rates.at(1), rates.at(2)));
    MeasureLive(workload, rates.at(2));
    return 0;
  });
}
