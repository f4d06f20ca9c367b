#pragma once

#include <string>

#include "core/model/weights.h"
#include "core/recognition/index/vocabulary.h"
#include "core/recognition/model.h"
#include "core/recognition/skim/gist.h"
#include "core/recognition/views/negatives.h"

namespace ventral {

class RealtimeModel final : public Model {
 public:
  RealtimeModel(Weights weights, std::string hash);

  [[nodiscard]] std::string preset() const override { return "realtime"; }
  [[nodiscard]] bool can_search() const override { return true; }
  [[nodiscard]] ViewFeatures Describe(const CutOut& view) const override;
  [[nodiscard]] std::shared_ptr<const Index> MakeIndex(IndexContents contents) const override;

  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] const CellThresholds& thresholds() const { return weights_.thresholds; }
  [[nodiscard]] const Cortex& cortex() const { return cortex_; }
  [[nodiscard]] const Readout& readout() const { return readout_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }
  [[nodiscard]] const Negatives& negatives() const { return negatives_; }
  [[nodiscard]] const Negatives& it_negatives() const { return it_negatives_; }
  [[nodiscard]] const GistReader& gists() const { return gists_; }

  // The cells of a BGR picture whose sides are multiples of kCellPixels.
  [[nodiscard]] CellGrid See(const cv::Mat& bgr) const {
    return readout_.Read(cortex_.Respond(bgr));
  }

  // IT's cells, of one whose sides are multiples of kItCellPixels.
  [[nodiscard]] CellGrid SeeWithIt(const cv::Mat& bgr) const {
    return it_.Respond(cortex_.v1.SimpleCells(bgr));
  }

 private:
  Weights weights_;
  Cortex cortex_;
  Readout readout_;
  Vocabulary vocabulary_;
  Negatives negatives_;
  It it_;
  Negatives it_negatives_;
  GistReader gists_;
};

}  // namespace ventral
