#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/enrollment/enrollment.h"
#include "core/recognition/index.h"
#include "core/recognition/query.h"

namespace ventral {

// The objects of `index`, other than `label`, that the recognizer reports when it is shown a few of
// these views. Most alike first.
std::vector<LabelScore> FindLookAlikes(const std::string& label,
                                       const std::vector<ChosenView>& views,
                                       const std::shared_ptr<const Model>& model,
                                       const Index& index);

}  // namespace ventral
