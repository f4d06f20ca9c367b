#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/recognition/known_object.h"

namespace ventral {

// One version of the gallery, arranged for search. Immutable and thread-safe.
class Index {
 public:
  using Objects = std::vector<std::shared_ptr<const KnownObject>>;

  Index(std::shared_ptr<const Model> model, Objects objects, uint64_t gallery_version);

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Objects& objects() const;
  [[nodiscard]] uint64_t gallery_version() const;
};

}  // namespace ventral
