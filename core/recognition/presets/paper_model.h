#pragma once

#include <memory>
#include <string>

#include "core/model/weights.h"
#include "core/recognition/model.h"

namespace ventral {

// The source paper's model. It classifies a picture by the stored view whose signature is nearest.
std::shared_ptr<const Model> MakePaperModel(PaperWeights weights, std::string hash);

}  // namespace ventral
