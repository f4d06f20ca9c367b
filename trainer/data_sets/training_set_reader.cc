#include "trainer/data_sets/training_set_reader.h"

#include <iostream>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/enrollment/enrollment.h"
#include "core/learning/parallel.h"
#include "core/media/image.h"
#include "core/media/input.h"

namespace ventral {
namespace {

// One bad file among thousands should not cost a run.
void ReadOrLeaveOut(const auto& read) try { read(); } catch (const Error& error) {
  std::cerr << "Left out: " + Printable(error.what()) + '\n';
}

void AddViews(const std::filesystem::path& file, Stills stills, Turn& turn) {
  if (stills == Stills::kWhole && IsStill(file))
    return turn.push_back({ReadImage(file, kMaxViewSide).bgr, {}});
  std::vector<ChosenView> views = CutOutViews({{file, std::nullopt}}).views;
  std::ranges::stable_sort(views, {}, [](const ChosenView& view) {
    return view.turn_degrees.value_or(static_cast<float>(view.frame));
  });
  for (const ChosenView& view : views) turn.push_back(view.cut_out);
}

// One file at a time, so that views that look alike all keep their place in the turn.
Turn ReadTurn(const std::vector<std::filesystem::path>& files, Stills stills) {
  Turn turn;
  for (const std::filesystem::path& file : files)
    ReadOrLeaveOut([&] { AddViews(file, stills, turn); });
  return turn;
}

}  // namespace

TrainingSet ReadTrainingSet(const TrainingFiles& files, Stills stills, const Progress& progress) {
  TrainingSet training_set;
  training_set.turns.resize(files.sequences.size());
  training_set.backdrops.resize(files.backdrops.size());
  ForEachSeeded(std::ssize(files.sequences), 0, "sequences", progress,
                [&](int i, Random& /*unused*/) {
                  training_set.turns[i] = ReadTurn(files.sequences[i], stills);
                });
  ForEachSeeded(
      std::ssize(files.backdrops), 0, "backdrops", progress, [&](int i, Random& /*unused*/) {
        ReadOrLeaveOut([&] { training_set.backdrops[i] = ReadBackdrop(files.backdrops[i]); });
      });
  std::erase_if(training_set.turns, std::mem_fn(&Turn::empty));
  std::erase_if(training_set.backdrops, std::mem_fn(&cv::Mat::empty));
  if (training_set.turns.empty() && training_set.backdrops.empty())
    throw Error(Error::Code::kInvalidArgument, "none of the input can be read");
  return training_set;
}

}  // namespace ventral
