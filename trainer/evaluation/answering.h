#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/recognition/index.h"
#include "trainer/evaluation/trial.h"

namespace ventral {

// Reads each trial's file and fills in its answer, on all cores and at threshold 0 whatever the
// query says. Returns a message for each image that failed; its answer stays empty. `progress` is
// told the share that is done, by one thread at a time.
std::vector<std::string> AnswerTrials(const std::shared_ptr<const Index>& index, Query query,
                                      std::vector<Trial>& trials,
                                      const std::function<void(double)>& progress);

}  // namespace ventral
