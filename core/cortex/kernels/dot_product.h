#pragma once

namespace ventral {

// Whether kernels use the dot-product instructions that Highway has no target for: AVX-VNNI, or
// SDOT on Arm.
bool UsesOptionalDotProduct();

// For tests, which run the kernels both ways.
void AllowOptionalDotProduct(bool allowed);

}  // namespace ventral
