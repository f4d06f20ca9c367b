#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/base/geometry/cut_out.h"
#include "core/recognition/index.h"
#include "core/recognition/query.h"

// A probe is a view on generated clutter. It asks the recognizer what it takes that view for.
namespace ventral {

inline constexpr int kProbeMinSize = 112;  // Pixels.

// Every label that a probe is taken for, runners-up too, with its score.
using ProbeReader = std::function<std::vector<LabelScore>(const cv::Mat& probe)>;

ProbeReader ReadWith(std::shared_ptr<const Index> index);

cv::Mat MakeProbe(const CutOut& view, uint64_t seed);

// Each label's best score on a few of the views, if it reaches `least`. Best first.
std::vector<LabelScore> ProbeAround(const std::vector<CutOut>& views, const ProbeReader& read,
                                    float least);

}  // namespace ventral
