#pragma once

#include <array>
#include <filesystem>
#include <memory>

#include "core/recognition/cache/array_file.h"
#include "core/recognition/index.h"
#include "core/recognition/index/cell_table.h"

namespace ventral {

class RealtimeModel;

// The tables that a view's cells are filed in.
enum Table {
  kCoarseTable,  // For the search, at every tilt.
  kGrayTable,    // The same for frames without color.
  kFineTable,    // For ranking labels.
};
inline constexpr std::array kTables{kCoarseTable, kGrayTable, kFineTable};

// Some objects' cells, filed for search. An index is made of a few segments, and a change to the
// gallery leaves most of them as they are. Immutable.
struct Segment {
  std::array<CellTable, kTables.size()> tables;
  SharedArray<CellBlock> gists;  // Of the views, in their order.
  size_t views = 0;
  std::unique_ptr<const ArrayFile> file;  // That holds it, unless memory does.
  std::filesystem::path path;             // The file's name, which it may not have yet or any more.
};

// Files the objects' cells, taking them from their segments where they have one. The views are
// numbered in their order. `store` is BuildCellTable's.
CellTable FileCells(const RealtimeModel& model, const KnownObjects& objects, Table table,
                    const std::function<void(std::span<const SmallBlock>)>& store);

// The same for all tables, in memory.
std::shared_ptr<const Segment> MakeSegment(const RealtimeModel& model, const KnownObjects& objects);

}  // namespace ventral
