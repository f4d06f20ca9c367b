// Learns the areas from generated clips with and without the trace, and prints how steady their
// responses are along other clips.
#include <fmt/core.h>

#include "core/learning/areas/cortex_learning.h"
#include "tests/support/steadiness.h"

int main() {
  using namespace ventral;
  const Progress quiet = [](std::string_view, double) {};
  const std::vector<Clip> clips = FilmClips({}, 1000, 1, quiet);
  const std::vector<Clip> unseen = FilmClips({}, 300, 2, quiet);
  for (const float eta : {TraceOptions().eta, 0.0F}) {
    const Cortex cortex(LearnCortex(clips, {.eta = eta}, 1, quiet));
    fmt::print("eta {}: V2 {:.3f}, V4 {:.3f}\n", eta, Steadiness(cortex, unseen, &Activity::v2),
               Steadiness(cortex, unseen, &Activity::v4));
  }
}
