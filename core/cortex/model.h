#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/cortex/weights.h"

namespace ventral {

// Trained weights, ready to run. Immutable and thread-safe.
class Model {
 public:
  // Throws Error for a file that is missing, damaged, foreign or newer than this program.
  static std::shared_ptr<const Model> Load(const std::filesystem::path& path);

  Model(Weights weights, std::string hash);

  // The file's checksum in hex. Cached view features are keyed by it.
  [[nodiscard]] const std::string& hash() const { return hash_; }
  [[nodiscard]] const std::string& preset() const { return preset_; }

  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] const Cortex& cortex() const { return cortex_; }
  [[nodiscard]] const Readout& readout() const { return readout_; }
  [[nodiscard]] const std::vector<CellBlock>& words() const { return words_; }
  [[nodiscard]] const std::vector<CellBlock>& shades() const { return shades_; }
  [[nodiscard]] const std::vector<CellBlock>& cohort() const { return cohort_; }
  [[nodiscard]] const std::vector<CellBlock>& cohort_sample() const { return cohort_sample_; }

  // The cells of a BGR picture whose sides are multiples of kCellPixels.
  [[nodiscard]] CellGrid See(const cv::Mat& bgr) const {
    return readout_.Read(cortex_.Respond(bgr));
  }

 private:
  Weights weights_;
  std::string hash_;
  std::string preset_ = "realtime";
  Cortex cortex_;
  Readout readout_;
  std::vector<CellBlock> words_;
  std::vector<CellBlock> shades_;  // One block a word.
  std::vector<CellBlock> cohort_;
  std::vector<CellBlock> cohort_sample_;  // Cells far enough apart to show different things.
};

}  // namespace ventral
