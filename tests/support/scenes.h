#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

#include "core/base/geometry/overlap.h"
#include "core/gallery/gallery.h"
#include "core/recognition/presets/realtime_model.h"

// Generated pictures, videos and enrollments. An object is named by the seed of its Solid.
namespace ventral::testing {

struct SceneOptions {
  uint64_t solid = 0;
  float turn_degrees = 0;
  int size = 150;
  cv::Point center = {170, 120};
  cv::Size frame = {320, 240};
  uint64_t backdrop = 1;
};

struct Scene {
  cv::Mat bgr;
  cv::Rect box;
};

Scene ComposeScene(const SceneOptions& options);

// One whole turn before a still camera, at 30 frames a second.
void WriteTurnVideo(const std::filesystem::path& path, uint64_t solid, int frames = 60,
                    cv::Size size = {320, 240});

// Evenly spaced views with their true outlines, and no features.
Addition TurnOfSolid(const std::string& label, uint64_t solid, int views = 12);

std::shared_ptr<const RealtimeModel> ShippedModel();

}  // namespace ventral::testing
