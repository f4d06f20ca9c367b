#include "core/recognition/index/segment.h"

#include <map>
#include <numeric>

#include "core/recognition/index/huge_pages.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

// Past this many views, neighbors repeat each other, and each files only every second fine cell.
constexpr size_t kDenseViews = 32;

void ForEachCellToFile(const KnownObject& object, size_t view, Table table, const auto& file) {
  const ViewFeatures& features = object.views[view].features;
  if (table == kFineTable) {
    const bool dense = object.views.size() > kDenseViews;
    for (const StoredCell& stored : features.fine) {
      if (!dense || (view + stored.x + stored.y) % 2 == 0) file(stored);
    }
    return;
  }
  const bool gray = table == kGrayTable;
  for (const StoredCell& stored : gray ? features.gray : features.coarse) file(stored);
  for (const StoredCell& stored : gray ? features.gray_tilted : features.tilted) file(stored);
}

// The cells of the objects that are in no segment yet, sorted by subword.
class LooseCells {
 public:
  LooseCells(const RealtimeModel& model, const KnownObjects& objects, Table table)
      : outline_bonus_(model.thresholds().outline_bonus),
        starts_(model.weights().subwords.size() + 1) {
    const size_t subwords = starts_.size() - 1;
    const auto for_each = [&](const auto& take) {
      uint32_t number = 0;
      for (const auto& object : objects) {
        for (size_t view = 0; view < object->views.size(); ++view, ++number) {
          if (object->segment) continue;
          ForEachCellToFile(*object, view, table,
                            [&](const StoredCell& stored) { take(stored, number); });
        }
      }
    };
    for_each([&](const StoredCell& stored, uint32_t) { ++starts_[stored.subword % subwords + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    cells_.resize(starts_.back());
    std::vector<int> next = starts_;
    for_each([&](const StoredCell& stored, uint32_t view) {
      cells_[next[stored.subword % subwords]++] = {&stored, view};
    });
  }

  void operator()(int subword, std::vector<FiledCell>& cells) const {
    constexpr size_t kAhead = 8;
    for (int i = starts_[subword]; i < starts_[subword + 1]; ++i) {
      __builtin_prefetch(cells_[std::min(i + kAhead, cells_.size() - 1)].first);
      const auto& [stored, view] = cells_[i];
      cells.push_back({stored->cell,
                       stored->chance - (stored->on_outline != 0 ? outline_bonus_ : 0),
                       {view, stored->x, stored->y, stored->tilt}});
    }
  }

 private:
  int outline_bonus_;
  std::vector<int> starts_;
  std::vector<std::pair<const StoredCell*, uint32_t>> cells_;
};

}  // namespace

CellTable FileCells(const RealtimeModel& model, const KnownObjects& objects, Table table,
                    const std::function<void(std::span<const CellBlock>)>& store) {
  const int words = std::ssize(model.weights().words);
  std::map<const Segment*, std::vector<uint32_t>> new_numbers;
  std::vector<CellSource> sources;
  uint32_t number = 0;
  for (const auto& object : objects) {
    if (const Segment* segment = object->segment.get()) {
      const auto [own, is_new] = new_numbers.try_emplace(segment, segment->views, kRetiredView);
      if (is_new) sources.push_back(SourceOf(segment->tables[table], words, own->second));
      const auto first = own->second.begin() + object->first_number;
      std::iota(first, first + object->views.size(), number);
    }
    number += object->views.size();
  }
  sources.emplace_back(LooseCells(model, objects, table));
  return BuildCellTable(words, sources, store);
}

std::shared_ptr<const Segment> MakeSegment(const RealtimeModel& model,
                                           const KnownObjects& objects) {
  auto segment = std::make_shared<Segment>();
  for (const auto& object : objects) segment->views += object->views.size();
  for (const Table table : kTables) {
    HugeVector<CellBlock> blocks;
    segment->tables[table] = FileCells(model, objects, table, [&](std::span<const CellBlock> more) {
      blocks.insert(blocks.end(), more.begin(), more.end());
    });
    segment->tables[table].blocks = SharedArray(std::move(blocks));
  }
  return segment;
}

}  // namespace ventral
