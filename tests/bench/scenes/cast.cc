#include "tests/bench/scenes/cast.h"

#include <tbb/parallel_for.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/enrollment/enrollment.h"
#include "core/learning/synthesis/training_set.h"

namespace ventral {
namespace {

constexpr size_t kEnrolledViews = 18;  // One every 20 degrees, if the turn has twice as many.

Actor ReadActor(const std::vector<std::filesystem::path>& stills, size_t number,
                const Model& model) {
  std::vector<KnownView> known;
  std::vector<Sprite> unseen;
  const size_t views = std::min(2 * kEnrolledViews, stills.size());
  for (size_t i = 0; i < views; ++i) {
    const std::filesystem::path& still = stills[i * stills.size() / views];
    const CutOut view = CutOutViews({{still, std::nullopt}}).views.at(0).cut_out;
    if (i % 2 == 0) {
      known.emplace_back(i, std::nullopt, DescribeView(model, view));
    } else {
      unseen.emplace_back(view);
    }
  }
  return {std::make_shared<const KnownObject>(std::to_string(number), std::move(known)),
          std::move(unseen)};
}

}  // namespace

std::vector<Actor> PickCast(const std::filesystem::path& folder, int count, const Model& model,
                            Random random) {
  auto turns = FindTrainingFiles({folder}).sequences;
  std::erase_if(turns, [](const auto& files) { return files.size() < 2; });
  if (std::ssize(turns) < count) {
    throw Error(Error::Code::kInvalidArgument, folder.string() + " holds " +
                                                   Counted(turns.size(), "turn") +
                                                   " of stills, not " + std::to_string(count));
  }
  for (int i = 0; i < count; ++i) std::swap(turns[i], turns[i + random.Below(turns.size() - i)]);
  std::vector<Actor> cast(count);
  tbb::parallel_for(0, count, [&](int i) { cast[i] = ReadActor(turns[i], i, model); });
  return cast;
}

}  // namespace ventral
