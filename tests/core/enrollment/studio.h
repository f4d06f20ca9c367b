#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/enrollment/enrollment.h"

// Generated scenes in which the object's true outline is known.
namespace ventral {

inline const cv::Size kSceneSize(320, 240);

struct Take {
  cv::Mat bgr;
  cv::Mat truth;  // The object's mask.
};

// Overlapping boxes in muted colors.
cv::Mat Room(uint64_t seed, cv::Size size = kSceneSize);

// A can with stripes of changing width around it and a handle, turned about its upright axis.
struct Mug {
  cv::Scalar body = {190, 70, 20};
  cv::Scalar stripes = {40, 220, 240};
  cv::Point middle = {160, 120};
  int radius = 32;

  [[nodiscard]] Take Before(const cv::Mat& backdrop, double degrees) const;
};

// Intersection over union of the view's mask, put back in its frame, and the true one.
double MaskOverlap(const ChosenView& view, const cv::Mat& truth);

inline auto IsRefusedWith(const std::string& words) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(words));
}

// Gives each test a folder of its own, to film and photograph into.
class StudioTest : public ::testing::Test {
 protected:
  StudioTest();
  ~StudioTest() override;

  // Writes a video with a little sensor noise. A view's truth is then found by its frame.
  std::filesystem::path Film(int frames, const std::function<Take(int)>& shoot);

  // Writes a still. A view's truth is then found by its source.
  std::filesystem::path Photograph(const Take& shot);

  [[nodiscard]] double WorstOverlap(const Enrollment& enrollment) const;

  std::filesystem::path folder_;

 private:
  std::vector<cv::Mat> truths_;
};

}  // namespace ventral
