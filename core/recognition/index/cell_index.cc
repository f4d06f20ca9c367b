#include "core/recognition/index/cell_index.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/numeric/parallel_for.h"

namespace ventral {
namespace {

// More finds slender objects a little more often, and costs time.
constexpr int kBlocksPerProbe = 28;

}  // namespace

CellIndex::CellIndex(const Vocabulary& vocabulary, int outline_bonus,
                     const std::function<void(const File&)>& for_each_cell)
    : vocabulary_(&vocabulary) {
  const size_t subwords = vocabulary.subwords.size() * kSubwords;

  std::vector<int> places(subwords);
  for_each_cell(
      [&](const StoredCell& stored, uint32_t /*view*/) { ++places[stored.subword % subwords]; });
  const auto run = [](int first, int end) {
    return Run{first / kBlockCells,
               first == end ? 0 : (end - 1) / kBlockCells - first / kBlockCells + 1};
  };
  runs_.resize(subwords);
  int end = 0;
  for (size_t subword = 0; subword < subwords;) {
    const int word_start = end;
    for (int i = 0; i < kBlockCells; ++i, ++subword) {
      runs_[subword] = run(end, end + places[subword]);
      end += std::exchange(places[subword], end);
    }
    runs_.push_back(run(word_start, end));
    end = word_start + runs_.back().blocks * kBlockCells;
  }
  blocks_.resize(end / kBlockCells);
  origins_.resize(std::max(end, kBlockCells));  // A lane that found nothing points into block 0.
  for_each_cell([&](const StoredCell& stored, uint32_t view) {
    const int id = places[stored.subword % subwords]++;
    const int handicap = stored.chance - (stored.on_outline != 0 ? outline_bonus : 0);
    blocks_[id / kBlockCells].Set(id % kBlockCells, stored.cell, handicap);
    origins_[id] = {view, stored.x, stored.y, stored.tilt};
  });
}

std::vector<CellIndex::Read> CellIndex::ChooseRuns(std::span<const Cell* const> queries,
                                                   int probes) const {
  const int subwords = std::ssize(vocabulary_->subwords) * kSubwords;
  const std::vector<Neighbors> words = SearchAll(queries, vocabulary_->words);
  std::vector<Read> reads;
  reads.reserve(queries.size() * probes);
  for (int query = 0; query < std::ssize(queries); ++query) {
    const std::array word_lanes = words[query].RankLanes();
    for (const int word_lane : std::span(word_lanes).first(probes)) {
      const int word = words[query].Id(word_lane);
      if (runs_[subwords + word].blocks <= 2 * kBlocksPerProbe) {
        reads.emplace_back(subwords + word, query);
        continue;
      }
      int blocks = 0;
      for (const int lane : vocabulary_->CompareSubwords(queries[query], word).RankLanes()) {
        reads.emplace_back(word * kBlockCells + lane, query);
        blocks += runs_[word * kBlockCells + lane].blocks;
        if (blocks >= kBlocksPerProbe) break;
      }
    }
  }
  return reads;
}

std::vector<Neighbors> CellIndex::ReadRuns(std::span<const Cell* const> queries,
                                           std::span<const Read> reads) const {
  const auto blocks_of = [&](int run) {
    return std::span(blocks_).subspan(runs_[run].first_block, runs_[run].blocks);
  };
  std::vector<Neighbors> neighbors(queries.size());
  std::vector<const Cell*> readers;
  std::vector<Neighbors*> targets;
  for (auto read = reads.begin(); read != reads.end();) {
    const int run = read->first;
    readers.clear();
    targets.clear();
    for (; read != reads.end() && read->first == run; ++read) {
      readers.push_back(queries[read->second]);
      targets.push_back(&neighbors[read->second]);
      __builtin_prefetch(targets.back());
    }
    FindNeighbors(readers, blocks_of(run), runs_[run].first_block, targets,
                  blocks_of(read == reads.end() ? run : read->first));
  }
  return neighbors;
}

std::vector<Neighbors> CellIndex::Search(std::span<const Cell* const> queries, int probes) const {
  const size_t parts = ParallelParts();
  std::vector<std::vector<Read>> chosen(parts);
  ParallelFor(parts, [&](size_t i) {
    const std::span own = PartOf(queries, i, parts);
    chosen[i] = ChooseRuns(own, probes);
    for (auto& [run, query] : chosen[i]) query += own.data() - queries.data();
  });

  std::vector<int> starts(runs_.size() + 1);
  for (const auto& part : chosen) {
    for (const auto& [run, query] : part) ++starts[run + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Read> reads(starts.back());
  for (const auto& part : chosen) {
    for (const Read& read : part) reads[starts[read.first]++] = read;
  }

  std::vector<std::vector<Neighbors>> found(parts);
  ParallelFor(parts, [&](size_t i) {
    found[i] = ReadRuns(queries, PartOf(std::span<const Read>(reads), i, parts));
  });
  for (size_t i = 1; i < parts; ++i) {
    for (size_t query = 0; query < queries.size(); ++query) found[0][query].Merge(found[i][query]);
  }
  return std::move(found[0]);
}

}  // namespace ventral
