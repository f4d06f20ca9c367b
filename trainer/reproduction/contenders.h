#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>

#include "core/base/geometry/cut_out.h"
#include "core/enrollment/enrollment.h"
#include "core/recognition/index.h"
#include "trainer/reproduction/splits.h"

namespace ventral {

struct Marks {
  int right = 0;
  int tested = 0;
};
using MarksByLabel = std::map<std::string, Marks>;

// The share that is right, over all labels but those in `except`.
double Accuracy(const MarksByLabel& marks, std::span<const std::string> except = {});

using ViewsByLabel = std::map<std::string, std::vector<CutOut>>;

// As `ventral-trainer enroll` would.
ViewsByLabel CutOutAll(const PicturesByLabel& pictures);

using InputsByLabel = std::map<std::string, std::vector<EnrollmentInput>>;
ViewsByLabel CutOutInputs(const InputsByLabel& inputs);

// As the source paper would: each picture is a view.
ViewsByLabel ReadWhole(const PicturesByLabel& pictures);

enum class Color { kKept, kRemoved };

std::shared_ptr<const Index> IndexViews(const std::shared_ptr<const Model>& model,
                                        const ViewsByLabel& views, Color color);

// Classifies each split's test pictures with the index in the same place.
std::vector<MarksByLabel> MarkModel(std::span<const std::shared_ptr<const Index>> indexes,
                                    std::span<const Split> splits, Color color);

enum class Baseline {
  kPixels,     // RGB at 32 x 32, by Euclidean distance.
  kHistogram,  // 12 x 12 x 12 RGB bins, by Hellinger distance.
};

// Classifies by the nearest enrolled picture.
MarksByLabel MarkBaseline(Baseline baseline, const Split& split);

}  // namespace ventral
