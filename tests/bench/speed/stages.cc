#include "tests/bench/speed/stages.h"

#include <benchmark/benchmark.h>
#include <tbb/task_arena.h>

#include <functional>

#include "core/media/image.h"
#include "core/recognition/glance.h"
#include "core/recognition/index_loader.h"
#include "core/recognition/search/detection.h"
#include "tests/support/scenes.h"

namespace ventral::testing {
namespace {

constexpr size_t kStagedFrames = 40;

// What each stage takes in, for one frame.
struct Staged {
  std::string jpeg;
  ImagePyramid picture;
  std::vector<Activity> levels;
  CellPyramid pyramid;
  std::vector<Neighbors> neighbors;
};

CellGrid ReadOut(const RealtimeModel& model, const Activity& level) {
  return IsCheckered({level.v4.width(), level.v4.height()})
             ? model.readout().ReadCheckered(level, 0)
             : model.readout().Read(level);
}

Staged StageFrame(const RealtimeIndex& index, const std::string& jpeg) {
  Staged staged{jpeg, ImagePyramid(DecodeImage(jpeg).bgr), {}, {}, {}};
  const cv::Size frame = staged.pyramid.frame = staged.picture.size();
  for (const cv::Size size : SearchSizes(frame, UsualMinSize(frame))) {
    staged.levels.push_back(index.model().cortex().Respond(staged.picture.Resize(size)));
    staged.pyramid.levels.push_back(ReadOut(index.model(), staged.levels.back()));
  }
  const Examiner examiner(index, staged.picture);
  staged.neighbors = LookUp(examiner, staged.pyramid).neighbors;
  return staged;
}

}  // namespace

void MeasureStages(const Workload& workload) {
  const auto index = std::dynamic_pointer_cast<const RealtimeIndex>(
      LoadIndex(*OpenGallery(workload.Gallery(kUsualObjects)), ShippedModel()));
  std::vector<Staged> frames;
  for (size_t i = 0; i < kStagedFrames; ++i)
    frames.push_back(StageFrame(*index, workload.frames()[i]));
  double cells = 0;
  for (const CellGrid& level : frames[0].pyramid.levels) cells += level.cells.size();
  const double read_share = frames[0].neighbors.size() / cells;
  const auto add = [&](const char* name, double products_per_cell,
                       const std::function<void(const Staged&)>& work) {
    benchmark::RegisterBenchmark(name, [&frames, cells, products_per_cell,
                                        work](benchmark::State& state) {
      for (size_t i = 0; state.KeepRunning(); ++i) work(frames[i % frames.size()]);
      if (products_per_cell == 0) return;
      state.counters["multiply-adds"] = {products_per_cell * cells,
                                         benchmark::Counter::kIsIterationInvariantRate};
    })->Unit(benchmark::kMillisecond);
  };
  const auto add_levels = [&](const char* name, double products_per_cell, const auto& work) {
    add(name, products_per_cell, [work](const Staged& frame) {
      for (const Activity& level : frame.levels) benchmark::DoNotOptimize(work(frame, level));
    });
  };
  const Cortex& cortex = index->model().cortex();
  const Weights& w = index->model().weights();
  add("decode", 0,
      [](const Staged& f) { benchmark::DoNotOptimize(ImagePyramid(DecodeImage(f.jpeg).bgr)); });
  add_levels("resize and V1", 16.0 * V1Filters().weights.size(),
             [&](const Staged& f, const Activity& level) {
               return cortex.v1.Respond(
                   f.picture.Resize(cv::Size(level.v1.width(), level.v1.height()) * kV1Stride));
             });
  add_levels("V2", 4.0 * w.cortex.v2.bottom_up.weights.size(),
             [&](const Staged&, const Activity& level) { return cortex.v2.Respond(level.v1); });
  add_levels("V4", w.cortex.v4.bottom_up.weights.size(),
             [&](const Staged&, const Activity& level) { return cortex.v4.Respond(level.v2); });
  add_levels("readout",
             read_share * (w.readout.hidden.weights.size() + w.readout.output.weights.size()),
             [&](const Staged&, const Activity& level) { return ReadOut(index->model(), level); });
  add("search", 0, [&](const Staged& f) {
    benchmark::DoNotOptimize(LookUp(Examiner(*index, f.picture), f.pyramid));
  });
  add("vote", 0, [&](const Staged& f) {
    benchmark::DoNotOptimize(VoteOnPlaces(Examiner(*index, f.picture), f.pyramid, f.neighbors));
  });
  add("vote and verify", 0, [&](const Staged& f) {
    benchmark::DoNotOptimize(FindMatches(Examiner(*index, f.picture), f.pyramid, f.neighbors));
  });
  tbb::task_arena(1).execute([] { benchmark::RunSpecifiedBenchmarks(); });
}

}  // namespace ventral::testing
