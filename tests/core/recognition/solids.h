#pragma once

#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/solid.h"
#include "core/recognition/glance.h"
#include "core/recognition/views/backdrop.h"
#include "core/recognition/views/known_object.h"
#include "tests/support/scenes.h"

// An index of generated objects, and frames to show it.
namespace ventral {

inline constexpr int kSolids = 4;  // Enrolled as "1" to "4".

inline std::shared_ptr<const KnownObject> KnowSolid(const std::string& label, int solid,
                                                    int step_degrees = 30) {
  std::vector<KnownView> views;
  for (int turn = 0; turn < 360; turn += step_degrees) {
    views.emplace_back(turn, turn,
                       DescribeView(*testing::ShippedModel(), Solid(solid).Render(turn, 200)));
  }
  return std::make_shared<const KnownObject>(label, std::move(views));
}

inline const std::shared_ptr<const Index>& SolidsIndex() {
  static const auto index = [] {
    KnownObjects objects;
    for (int i = 1; i <= kSolids; ++i) objects.push_back(KnowSolid(std::to_string(i), i));
    return testing::ShippedModel()->MakeIndex({objects});
  }();
  return index;
}

inline cv::Rect Show(int solid, const Pose& pose, cv::Mat& frame, float turn = 95) {
  return Paste(Sprite(Solid(solid).Render(turn, 220)), pose, frame);
}

inline cv::Mat Room(uint64_t seed = 7) { return GenerateBackdrop({640, 480}, seed); }

Query Asking(const auto& change) {
  Query query;
  change(query);
  return query;
}

}  // namespace ventral
