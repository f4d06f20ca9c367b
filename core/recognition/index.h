#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/recognition/index/cell_index.h"
#include "core/recognition/views/known_object.h"

namespace ventral {

// A stored view that cannot be read, and so is not searched for.
struct DamagedView {
  std::string label;
  int64_t id;

  bool operator==(const DamagedView&) const = default;
};

// One version of the gallery, arranged for search. Immutable and thread-safe.
class Index {
 public:
  using Objects = std::vector<std::shared_ptr<const KnownObject>>;

  // A view, by the number that its cells carry.
  struct NumberedView {
    int object;
    const KnownView* view;
    float vote_weight;  // Keeps views with many cells from outvoting slender ones.
  };

  Index(std::shared_ptr<const Model> model, Objects objects, uint64_t gallery_version,
        std::vector<DamagedView> damaged_views = {});

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Objects& objects() const { return objects_; }
  [[nodiscard]] bool Has(const std::string& label) const;
  // The stored label that a caller's means, as the gallery would match it.
  [[nodiscard]] std::optional<std::string> Spell(const std::string& label) const;
  [[nodiscard]] const std::vector<DamagedView>& damaged_views() const { return damaged_views_; }
  [[nodiscard]] uint64_t gallery_version() const { return gallery_version_; }

  [[nodiscard]] const std::vector<NumberedView>& views() const { return views_; }
  [[nodiscard]] const CellIndex& coarse() const { return coarse_; }
  [[nodiscard]] const CellIndex& fine() const { return fine_; }

 private:
  std::shared_ptr<const Model> model_;
  Objects objects_;
  uint64_t gallery_version_;
  std::vector<DamagedView> damaged_views_;
  std::vector<NumberedView> views_;
  CellIndex coarse_;
  CellIndex fine_;
};

}  // namespace ventral
