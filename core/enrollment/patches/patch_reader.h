#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>

#include "core/enrollment/patches/dino.h"

namespace ventral {

inline constexpr int kPatchNumbers = 128;

// What each part of a picture shows. A "map" is a cv::Mat1f with a value for each patch.
struct Patches {
  cv::Mat1f vectors;  // A unit row for each, row by row. Parts of one thing are alike.
  cv::Mat1f person;   // A map of the probability of a hand, an arm or a face.

  [[nodiscard]] cv::Size grid() const { return person.size(); }
  // From a column with a value for each.
  [[nodiscard]] cv::Mat1f AsMap(const cv::Mat& column) const {
    return column.reshape(1, person.rows);
  }
};

// DINOv2's tokens, whitened with what models/patches learned of everyday photos. Thread-safe.
class PatchReader {
 public:
  // Loading takes as long as reading ten pictures, so the last one that was opened is kept. An
  // empty path means the installation's folder.
  static std::shared_ptr<const PatchReader> Open(const std::filesystem::path& dinov2);

  explicit PatchReader(const std::filesystem::path& dinov2);

  // Scales the picture to as many patches as fill `batches` of kDinoBatch.
  [[nodiscard]] Patches Read(const cv::Mat& bgr, int batches) const;

  // Patches of photos of other things.
  [[nodiscard]] const cv::Mat1f& unrelated() const { return unrelated_; }

 private:
  Dino dino_;
  cv::Mat1f mean_, axes_, unrelated_, person_;
};

}  // namespace ventral
