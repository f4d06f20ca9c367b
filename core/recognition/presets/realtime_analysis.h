#pragma once

#include <optional>
#include <vector>

#include "core/base/geometry/image_pyramid.h"
#include "core/recognition/analysis.h"
#include "core/recognition/classify/ranking.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/search/cell_pyramid.h"
#include "core/recognition/stream/search_memory.h"

namespace ventral {

// Reads a picture at each size that its task needs.
class RealtimeAnalysis final : public Analysis {
 public:
  RealtimeAnalysis(const RealtimeIndex& index, const cv::Mat& bgr, const Query& query);

  void RunV1() override;
  void RunV2() override;
  void RunV4() override;
  [[nodiscard]] Answer Search(const Index& index) const override;
  [[nodiscard]] std::vector<LabelScore> Classify(const Index& index) const override;
  [[nodiscard]] std::shared_ptr<const Activity> Show() const override;

  // What those work from. Ready after RunV4.
  [[nodiscard]] const ImagePyramid& picture() const { return picture_; }
  [[nodiscard]] CellPyramid ReadOut() const;
  [[nodiscard]] Ranking RankLabels(const RealtimeIndex& index) const;

 private:
  [[nodiscard]] std::optional<Ranking> RankUpright(const RealtimeIndex& index) const;

  const RealtimeModel& model_;
  Query query_;
  ImagePyramid picture_;
  std::vector<cv::Size> sizes_;
  std::optional<PartialSearch> partial_;
  std::vector<Window> windows_;     // Each level whole, unless the search is partial.
  std::vector<Activity> activity_;  // For each window.
};

}  // namespace ventral
