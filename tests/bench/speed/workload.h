#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ventral::testing {

inline constexpr int kUsualObjects = 100;
inline constexpr int kManyObjects = 1000;
inline constexpr int kMostObjects = 10'000;  // Those beyond the usual have few views.
inline constexpr int kCameraRate = 15;

// What the benchmark runs on. Galleries take minutes to make, so they are kept in `folder`.
class Workload {
 public:
  // With a turntable set, its objects and frames; the other objects are generated solids. Also
  // writes frames/ and views/ for the peers.
  Workload(std::filesystem::path folder, const std::optional<std::filesystem::path>& turntable);

  // With its features and its index cached.
  [[nodiscard]] std::string Gallery(int objects) const;

  // Different 640 x 480 JPEGs.
  [[nodiscard]] const std::vector<std::string>& frames() const { return frames_; }

  // The first `count` of them at another size.
  [[nodiscard]] std::vector<std::string> Resized(cv::Size size, int count) const;

  // 128 x 128 JPEGs of enrolled objects.
  [[nodiscard]] static std::vector<std::string> CloseUps();

  [[nodiscard]] std::filesystem::path TenSecondVideo() const;

  // 640 x 480 at kCameraRate: one of the frames, with noise, in a tenth of which another one pans.
  [[nodiscard]] std::filesystem::path StillCamera(int number) const;

 private:
  void WriteForPeers() const;

  std::filesystem::path folder_;
  std::optional<std::filesystem::path> turntable_;
  std::vector<std::string> frames_;
};

}  // namespace ventral::testing
