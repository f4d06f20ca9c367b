#include "core/recognition/index/segment.h"

#include <map>
#include <numeric>

#include "core/base/numeric/buckets.h"
#include "core/recognition/index/huge_pages.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

// Past so many views, neighbors repeat each other. The search then leaves out a cell that is much
// like the last one filed at its position.
constexpr size_t kDenseViews = 16;

bool IsRepeated(const Cell a, const Cell b) {
  constexpr float kAlike = 0.87F;  // A cosine, for cells of one length.
  int product = 0;
  int squares = 0;
  for (int i = 0; i < kCellNumbers; ++i) {
    product += a[i] * b[i];
    squares += a[i] * a[i] + b[i] * b[i];
  }
  return 2 * product > kAlike * squares;
}

// These call file(cell, view) for the cells of an object that a table holds.
void ChooseForRanking(const KnownObject& object, const auto& file) {
  for (size_t view = 0; view < object.views.size(); ++view) {
    for (const StoredCell& stored : object.views[view].features.fine) file(stored, view);
  }
}

void ChooseForSearch(const KnownObject& object, bool gray, const auto& file) {
  constexpr unsigned kSide = 2 * kCoarseCells;  // More than a pattern's, at any tilt.
  const bool dense = object.views.size() > kDenseViews;
  std::array<const Cell*, size_t{kTilts} * kSide * kSide> lasts{};
  for (size_t view = 0; view < object.views.size(); ++view) {
    const ViewFeatures& own = object.views[view].features;
    for (const Pattern* pattern :
         gray ? std::array{&own.gray, &own.gray_tilted} : std::array{&own.coarse, &own.tilted}) {
      for (const StoredCell& stored : *pattern) {
        const Cell*& last =
            lasts[(stored.tilt * kSide + stored.y % kSide) * kSide + stored.x % kSide];
        if (dense && last != nullptr && IsRepeated(*last, stored.cell)) continue;
        last = &stored.cell;
        file(stored, view);
      }
    }
  }
}

// The cells of the objects that are in no segment yet.
CellSource LooseCells(const RealtimeModel& model, const KnownObjects& objects, Table table) {
  struct Entry {
    const StoredCell* stored;
    uint32_t view, subword;
  };
  const size_t subwords = model.weights().subwords.size();
  std::vector<Entry> entries;
  uint32_t first_number = 0;
  const auto file = [&](const StoredCell& stored, uint32_t view) {
    entries.push_back(
        {&stored, first_number + view, static_cast<uint32_t>(stored.subword % subwords)});
  };
  for (const auto& object : objects) {
    if (!object->segment && table == kFineTable) ChooseForRanking(*object, file);
    if (!object->segment && table != kFineTable)
      ChooseForSearch(*object, table == kGrayTable, file);
    first_number += object->views.size();
  }
  return [sorted = Buckets<Entry>(entries, subwords, std::mem_fn(&Entry::subword)),
          bonus = model.thresholds().outline_bonus](int subword, std::vector<FiledCell>& cells) {
    for (const Entry& entry : sorted[subword]) {
      const StoredCell& stored = *entry.stored;
      cells.push_back({stored.cell,
                       stored.chance - (stored.on_outline != 0 ? bonus : 0),
                       {entry.view, stored.x, stored.y, stored.tilt}});
    }
  };
}

}  // namespace

CellTable FileCells(const RealtimeModel& model, const KnownObjects& objects, Table table,
                    const std::function<void(std::span<const SmallBlock>)>& store) {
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
  sources.push_back(LooseCells(model, objects, table));
  return BuildCellTable(words, sources, store);
}

std::shared_ptr<const Segment> MakeSegment(const RealtimeModel& model,
                                           const KnownObjects& objects) {
  auto segment = std::make_shared<Segment>();
  std::vector<const ViewFeatures*> views;
  for (const auto& object : objects) {
    for (const KnownView& view : object->views) views.push_back(&view.features);
  }
  segment->views = views.size();
  segment->gists = SharedArray(model.gists().File(views));
  for (const Table table : kTables) {
    HugeVector<SmallBlock> blocks;
    segment->tables[table] =
        FileCells(model, objects, table, [&](std::span<const SmallBlock> more) {
          blocks.insert(blocks.end(), more.begin(), more.end());
        });
    segment->tables[table].blocks = SharedArray(std::move(blocks));
  }
  return segment;
}

}  // namespace ventral
