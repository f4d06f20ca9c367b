#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "core/cortex/kernels/dot_product.h"

namespace ventral::testing {

// Runs `check` once for each instruction set that Highway can use on this processor.
void ForEveryTarget(const auto& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const bool optional : {false, true}) {
      AllowOptionalDotProduct(optional);
      if (!optional || UsesOptionalDotProduct()) check();
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace ventral::testing
