#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/recognition/search/detection.h"
#include "core/recognition/stream/change.h"

namespace ventral {

// What the search of one frame leaves for a later one of the same source.
struct SearchMemory {
  // A place that was looked at, and what came of it.
  struct Verdict {
    Match match;
    float changed = 0;  // The shares of its box that changed since, added up.
  };

  std::weak_ptr<const Index> index;  // Which the places and neighbors point into.
  bool colorless = false;
  cv::Mat reference;  // For Change.
  CellPyramid pyramid;
  Lookup lookup;
  std::vector<Verdict> verdicts;
  int frames_to_full_search = 0;
};

// The search of a frame that mostly shows what an earlier one did. Only the cells that changed are
// computed and looked up, and only places that are new, changed or in doubt are verified. A sure
// match stands for as long as none of its pixels change.
class PartialSearch {
 public:
  // Nothing if a full search is needed, or due. `sizes` are those of the frame's levels.
  static std::optional<PartialSearch> Plan(std::shared_ptr<const SearchMemory> before,
                                           const Index& index, const ImagePyramid& picture,
                                           std::span<const cv::Size> sizes);

  // The parts of the levels to compute.
  [[nodiscard]] std::vector<Window> Windows() const;

  // The earlier cells, for those parts to be written over.
  [[nodiscard]] const CellPyramid& earlier_cells() const { return before_->pyramid; }

  // Also fills in `after`.
  std::vector<Match> Run(const Examiner& examiner, CellPyramid pyramid, SearchMemory& after) const;

 private:
  PartialSearch(std::shared_ptr<const SearchMemory> before, Change change)
      : before_(std::move(before)), change_(std::move(change)) {}

  std::shared_ptr<const SearchMemory> before_;
  Change change_;
};

// FindMatches, which also fills in `after`.
std::vector<Match> RunFullSearch(const Examiner& examiner, CellPyramid pyramid,
                                 SearchMemory& after);

}  // namespace ventral
