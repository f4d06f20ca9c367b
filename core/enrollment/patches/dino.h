#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace ventral {

inline constexpr int kDinoPatchPixels = 14;
inline constexpr int kDinoWidth = 384;  // Numbers of a token.
// Tokens are worked on this many at a time. One of a picture's is not a patch's.
inline constexpr int kDinoBatch = 48;

// DINOv2-small (Oquab and others, 2023), a vision transformer. Its linear layers run in 8 bits,
// which is about three times as fast and turns a token by about 6 degrees. Thread-safe.
class Dino {
 public:
  // Reads model.safetensors there. Throws Error if that is missing or another network.
  explicit Dino(const std::filesystem::path& folder);
  ~Dino();

  // A row for each patch of a BGR picture whose sides are multiples of kDinoPatchPixels.
  [[nodiscard]] cv::Mat1f Tokens(const cv::Mat& bgr) const;

 private:
  class Block;

  [[nodiscard]] cv::Mat1f Embed(const cv::Mat& bgr) const;

  cv::Mat1f patch_weights_, patch_biases_, class_token_, positions_;
  std::vector<std::unique_ptr<const Block>> blocks_;
  cv::Mat1f last_gains_, last_biases_;
};

}  // namespace ventral
