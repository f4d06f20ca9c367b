#include "core/model/shipped_weights.h"

#include <string_view>

#include "core/base/embedded_file.h"
#include "core/model/model_file.h"

VENTRAL_EMBED_FILE(ventral_shipped_model, VENTRAL_SHIPPED_MODEL);

namespace ventral {

Weights ShippedWeights() {
  return std::get<Weights>(DecodeModel({ventral_shipped_model, ventral_shipped_model_end}));
}

}  // namespace ventral
