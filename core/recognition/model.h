#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "core/model/model_file.h"

namespace ventral {

// Trained weights of either preset, ready to run. Immutable and thread-safe.
class Model {
 public:
  // Throws Error for a file that is missing, damaged, foreign or newer than this program.
  static std::shared_ptr<const Model> Load(const std::filesystem::path& path);

  Model(AnyWeights weights, std::string hash);

  // The file's checksum in hex. Cached view features are keyed by it.
  [[nodiscard]] const std::string& hash() const { return hash_; }
  [[nodiscard]] std::string preset() const { return paper() == nullptr ? "realtime" : "paper"; }

  // Null for `realtime`, which all that follows is for.
  [[nodiscard]] const PaperWeights* paper() const { return std::get_if<PaperWeights>(&weights_); }

  [[nodiscard]] const Weights& weights() const { return std::get<Weights>(weights_); }
  [[nodiscard]] const Cortex& cortex() const { return *cortex_; }
  [[nodiscard]] const Readout& readout() const { return *readout_; }
  [[nodiscard]] const std::vector<CellBlock>& words() const { return words_; }
  [[nodiscard]] const std::vector<CellBlock>& subwords() const { return subwords_; }
  [[nodiscard]] const std::vector<CellBlock>& negatives() const { return cohort_; }
  [[nodiscard]] const std::vector<CellBlock>& cohort_sample() const { return cohort_sample_; }

  // The cells of a BGR picture whose sides are multiples of kCellPixels.
  [[nodiscard]] CellGrid See(const cv::Mat& bgr) const {
    return readout().Read(cortex().Respond(bgr));
  }

 private:
  AnyWeights weights_;
  std::string hash_;
  std::optional<Cortex> cortex_;
  std::optional<Readout> readout_;
  std::vector<CellBlock> words_;
  std::vector<CellBlock> subwords_;  // One block a word.
  std::vector<CellBlock> cohort_;
  std::vector<CellBlock> cohort_sample_;  // Cells far enough apart to show different things.
};

}  // namespace ventral
