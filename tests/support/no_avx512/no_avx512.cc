// Preloaded, this keeps Highway to AVX2. The other libraries have variables for that.

#include <hwy/targets.h>

[[maybe_unused]] const bool kDisabled =
    (hwy::DisableTargets(HWY_AVX2 - 1), true);  // All better ones.
