#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/base/geometry/sprite.h"
#include "core/learning/random.h"
#include "core/recognition/views/known_object.h"

namespace ventral {

// An object to paste into scenes.
struct Actor {
  std::shared_ptr<const KnownObject> enrolled;
  std::vector<Sprite> unseen;  // Views halfway between the enrolled ones.
};

// Picks `count` of the turns of stills that FindTrainingFiles finds in `folder`. Stills without an
// alpha mask are cut out as for enrollment. Throws Error if there are too few.
std::vector<Actor> PickCast(const std::filesystem::path& folder, int count, const Model& model,
                            Random random);

}  // namespace ventral
