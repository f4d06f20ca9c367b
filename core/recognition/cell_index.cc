#include "core/recognition/cell_index.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ventral {
namespace {

// A cell on the outline is half background and never matches fully, and a slender object has no
// others. In the units of kSameCell.
constexpr int kOutlineBonus = 400;
constexpr int kBlocksPerProbe =
    28;  // More finds slender objects a little more often, and costs time.

// Calls visit(lane) for the lanes from best to worst, until it returns false.
void InOrder(Neighbors neighbors, const auto& visit) {
  for (int i = 0; i < kBlockCells; ++i) {
    const int lane = neighbors.BestLane();
    if (!visit(lane)) return;
    neighbors.similarities[lane] = kNoCell - 1;
  }
}

// Runs are short and far apart, so the processor would notice each too late.
void Prefetch(std::span<const CellBlock> blocks) {
  constexpr size_t kLineBytes = 64;
  constexpr size_t kMostBytes = 1024;
  const std::span bytes = std::as_bytes(blocks);
  for (size_t i = 0; i < std::min(bytes.size(), kMostBytes); i += kLineBytes)
    __builtin_prefetch(&bytes[i]);
}

}  // namespace

CellIndex::CellIndex(const Model& model, const std::function<void(const File&)>& for_each_cell) {
  const size_t shades = model.weights().shades.size();

  std::vector<int> places(shades);
  for_each_cell(
      [&](const StoredCell& stored, uint32_t /*view*/) { ++places[stored.shade % shades]; });
  const auto run = [](int first, int end) {
    return Run{first / kBlockCells,
               first == end ? 0 : (end - 1) / kBlockCells - first / kBlockCells + 1};
  };
  runs_.resize(shades);
  int end = 0;
  for (size_t shade = 0; shade < shades;) {
    const int word_start = end;
    for (int i = 0; i < kBlockCells; ++i, ++shade) {
      runs_[shade] = run(end, end + places[shade]);
      end += std::exchange(places[shade], end);
    }
    runs_.push_back(run(word_start, end));
    end = word_start + runs_.back().blocks * kBlockCells;
  }
  blocks_.resize(end / kBlockCells);
  origins_.resize(std::max(end, kBlockCells));  // A lane that found nothing points into block 0.
  for_each_cell([&](const StoredCell& stored, uint32_t view) {
    const int id = places[stored.shade % shades]++;
    const int handicap = stored.chance - (stored.on_outline != 0 ? kOutlineBonus : 0);
    blocks_[id / kBlockCells].Set(id % kBlockCells, stored.cell, handicap);
    origins_[id] = {view, stored.x, stored.y, stored.tilt};
  });
}

std::vector<Neighbors> CellIndex::Search(const Model& model, std::span<const Cell* const> queries,
                                         int probes) const {
  const int shades = std::ssize(model.weights().shades);
  const std::vector<Neighbors> words = SearchAll(queries, model.words());
  std::vector<std::pair<int, int>> reads;  // A run and a query.
  for (int query = 0; query < std::ssize(queries); ++query) {
    int probed = 0;
    InOrder(words[query], [&](int word_lane) {
      const int word = words[query].Id(word_lane);
      if (runs_[shades + word].blocks <= 2 * kBlocksPerProbe) {
        reads.emplace_back(shades + word, query);
      } else {
        Neighbors nearest;
        CompareCells(queries.subspan(query, 1), {&model.shades()[word], 1},
                     nearest.similarities.data());
        int blocks = 0;
        InOrder(nearest, [&](int lane) {
          reads.emplace_back(word * kBlockCells + lane, query);
          blocks += runs_[word * kBlockCells + lane].blocks;
          return blocks < kBlocksPerProbe;
        });
      }
      return ++probed < probes;
    });
  }

  // Queries are grouped by run, so that each comes from memory once.
  std::vector<int> ends(runs_.size() + 1);
  for (const auto& [run, query] : reads) ++ends[run + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Neighbors> neighbors(queries.size());
  std::vector<const Cell*> grouped(reads.size());
  std::vector<Neighbors*> targets(reads.size());
  for (const auto& [run, query] : reads) {
    grouped[ends[run]] = queries[query];
    targets[ends[run]++] = &neighbors[query];
  }
  const auto blocks_of = [&](size_t run) {
    return std::span(blocks_).subspan(runs_[run].first_block, runs_[run].blocks);
  };
  std::vector<size_t> wanted;
  for (size_t run = 0, start = 0; run < runs_.size(); start = ends[run++]) {
    if (std::cmp_greater(ends[run], start)) wanted.push_back(run);
  }
  for (size_t i = 0, start = 0; i < wanted.size(); start = ends[wanted[i++]]) {
    if (i + 1 < wanted.size()) Prefetch(blocks_of(wanted[i + 1]));
    const size_t count = ends[wanted[i]] - start;
    FindNeighbors(std::span(grouped).subspan(start, count), blocks_of(wanted[i]),
                  runs_[wanted[i]].first_block, std::span(targets).subspan(start, count));
  }
  return neighbors;
}

}  // namespace ventral
