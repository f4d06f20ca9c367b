#pragma once

#include <memory>
#include <vector>

#include "core/recognition/query.h"

namespace ventral {

class Index;

// What a preset does with one picture, in the steps of the pipeline. Call the areas once each, in
// order, from any thread. The rest can then be asked about any index of the same model that is not
// empty.
class Analysis {
 public:
  virtual ~Analysis() = default;

  virtual void RunV1() = 0;
  virtual void RunV2() = 0;
  virtual void RunV4() = 0;

  // Best first, at any score. A search fills in the detections, and any candidates.
  [[nodiscard]] virtual Answer Search(const Index& index) const = 0;
  [[nodiscard]] virtual std::vector<LabelScore> Classify(const Index& index) const = 0;
  // For display. Null if there is nothing to show.
  [[nodiscard]] virtual std::shared_ptr<const Activity> Show() const = 0;
};

inline void RunAreas(Analysis& analysis) {
  analysis.RunV1();
  analysis.RunV2();
  analysis.RunV4();
}

}  // namespace ventral
