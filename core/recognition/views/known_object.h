#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/geometry/cut_out.h"
#include "core/gallery/properties.h"
#include "core/recognition/model.h"
#include "core/recognition/views/counter_examples.h"
#include "core/recognition/views/view_features.h"

namespace ventral {

struct Segment;

// Raise it when the same model would describe a view differently: old caches are then refilled.
inline constexpr uint32_t kFeaturesVersion = 3;

// The features of one view, as the bytes that the gallery caches under the model's hash.
std::string DescribeView(const Model& model, const CutOut& view);

struct KnownView {
  // Throws Error (kDataLoss) unless `cached` came from this version's DescribeView.
  KnownView(int64_t id, std::optional<float> turn_degrees, std::string_view cached);
  KnownView(int64_t id, std::optional<float> turn_degrees, ViewFeatures features);

  int64_t id;
  std::optional<float> turn_degrees;
  ViewFeatures features;
};

// An enrolled object as recognition holds it. Successive indexes share those that did not change.
struct KnownObject {
  // Neighboring views look alike, so where there are many, each keeps only some steep tilts.
  KnownObject(std::string label, std::vector<KnownView> views);

  std::string label;
  std::vector<KnownView> views;
  float fine_cells = 0;  // In all views.
  int64_t stamp = 0;     // ObjectEntry's.
  // If set, it has filed the views' cells, under numbers from `first_number` on.
  std::shared_ptr<const Segment> segment;
  uint32_t first_number = 0;
  ObjectProperties properties;
  std::vector<CounterExample> counter_examples;
  // For each view, if a counter-example has no color. Or that would win in every such frame.
  std::vector<ViewFeatures> gray_views;
};

}  // namespace ventral
