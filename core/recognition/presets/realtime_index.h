#pragma once

#include <memory>
#include <vector>

#include "core/recognition/index.h"
#include "core/recognition/index/cell_index.h"
#include "core/recognition/index/segment.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/known_object.h"

namespace ventral {

// Every view's cells, filed under the model's words.
class RealtimeIndex final : public Index {
 public:
  // A view, by the number that its cells carry.
  struct NumberedView {
    const KnownView* view;  // Null for one that a segment still holds, and the gallery does not.
    int object;
    float vote_weight;  // Keeps views with many cells from outvoting slender ones.
  };

  struct NumberedGists {
    SharedArray<CellBlock> blocks;
    uint32_t first_view;
  };

  RealtimeIndex(std::shared_ptr<const RealtimeModel> model, IndexContents contents);

  [[nodiscard]] const RealtimeModel& model() const override { return *model_; }
  [[nodiscard]] std::unique_ptr<Analysis> Analyze(const cv::Mat& bgr,
                                                  const Query& query) const override;

  [[nodiscard]] const std::vector<NumberedView>& views() const { return views_; }
  [[nodiscard]] const CellIndex& coarse() const { return cells_[kCoarseTable]; }
  [[nodiscard]] const CellIndex& gray() const { return cells_[kGrayTable]; }
  [[nodiscard]] const CellIndex& fine() const { return cells_[kFineTable]; }
  [[nodiscard]] const std::vector<NumberedGists>& gists() const { return gists_; }

 private:
  std::shared_ptr<const RealtimeModel> model_;
  std::vector<NumberedView> views_;
  std::vector<CellIndex> cells_;  // For each Table.
  std::vector<NumberedGists> gists_;
};

}  // namespace ventral
