#include "trainer/material_reader.h"

#include <iostream>

#include "core/enrollment/enrollment.h"
#include "core/error.h"
#include "core/learning/parallel.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "core/text.h"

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

Material ReadMaterial(const MaterialFiles& files, Stills stills, const Progress& progress) {
  Material material;
  material.turns.resize(files.sequences.size());
  material.backdrops.resize(files.backdrops.size());
  ForEachSeeded(
      std::ssize(files.sequences), 0, "sequences", progress,
      [&](int i, Random& /*unused*/) { material.turns[i] = ReadTurn(files.sequences[i], stills); });
  ForEachSeeded(std::ssize(files.backdrops), 0, "backdrops", progress,
                [&](int i, Random& /*unused*/) {
                  ReadOrLeaveOut([&] { material.backdrops[i] = ReadBackdrop(files.backdrops[i]); });
                });
  std::erase_if(material.turns, std::mem_fn(&Turn::empty));
  std::erase_if(material.backdrops, std::mem_fn(&cv::Mat::empty));
  if (material.turns.empty() && material.backdrops.empty())
    throw Error(Error::Code::kInvalidArgument, "none of the input can be read");
  return material;
}

}  // namespace ventral
