#include "trainer/evaluation/answering.h"

#include <tbb/parallel_for.h>

#include <mutex>

#include "core/base/current_error.h"
#include "core/media/image.h"
#include "core/pipeline/frame_in_flight.h"

namespace ventral {

std::vector<std::string> AnswerTrials(const std::shared_ptr<const Index>& index, Query query,
                                      std::vector<Trial>& trials,
                                      const std::function<void(double)>& progress) {
  query.also_from = 0;
  query.candidates = true;
  std::vector<std::string> failures(trials.size());
  std::mutex mutex;
  double done = 0;
  tbb::parallel_for(size_t{0}, trials.size(), [&](size_t i) {
    const std::string file = trials[i].file;
    try {
      trials[i].answer = AnswerPicture(index, ReadStillFile(file), query);
    } catch (...) {
      const std::string cause = CurrentError().what();
      failures[i] = cause.find(file) == std::string::npos ? file + ": " + cause : cause;
    }
    const std::scoped_lock lock(mutex);
    progress(++done / trials.size());
  });
  std::erase(failures, "");
  return failures;
}

}  // namespace ventral
