#include "core/model/shipped_weights.h"

#include <string_view>

#include "core/model/model_file.h"

asm(".pushsection .rodata\n"
    "ventral_shipped_model: .incbin \"" VENTRAL_SHIPPED_MODEL
    "\"\n"
    "ventral_shipped_model_end:\n"
    ".popsection");

// NOLINTBEGIN(modernize-avoid-c-arrays): labels of the assembler.
extern "C" [[gnu::visibility("hidden")]] const char ventral_shipped_model[];
extern "C" [[gnu::visibility("hidden")]] const char ventral_shipped_model_end[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace ventral {

Weights ShippedWeights() {
  return std::get<Weights>(DecodeModel({ventral_shipped_model, ventral_shipped_model_end}));
}

}  // namespace ventral
