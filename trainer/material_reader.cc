#include "trainer/material_reader.h"

#include "core/enrollment/enrollment.h"
#include "core/learning/parallel.h"
#include "core/media/image.h"
#include "core/media/input.h"

namespace ventral {
namespace {

Turn ReadTurn(const std::vector<std::filesystem::path>& files, Stills stills) {
  Turn turn;
  // One file at a time, so that views that look alike all keep their place in the turn.
  for (const std::filesystem::path& file : files) {
    if (stills == Stills::kWhole && IsStill(file)) {
      turn.push_back({ReadImage(file, kMaxViewSide).bgr, {}});
      continue;
    }
    std::vector<ChosenView> views = CutOutViews({{file, std::nullopt}}).views;
    std::ranges::stable_sort(views, {}, [](const ChosenView& view) {
      return view.turn_degrees.value_or(static_cast<float>(view.frame));
    });
    for (const ChosenView& view : views) turn.push_back(view.cut_out);
  }
  return turn;
}

}  // namespace

Material ReadMaterial(const MaterialFiles& files, Stills stills, const Progress& progress) {
  Material material;
  material.turns.resize(files.sequences.size());
  material.backdrops.resize(files.backdrops.size());
  ForEachSeeded(
      std::ssize(files.sequences), 0, "sequences", progress,
      [&](int i, Random& /*unused*/) { material.turns[i] = ReadTurn(files.sequences[i], stills); });
  ForEachSeeded(
      std::ssize(files.backdrops), 0, "backdrops", progress,
      [&](int i, Random& /*unused*/) { material.backdrops[i] = ReadBackdrop(files.backdrops[i]); });
  return material;
}

}  // namespace ventral
