#pragma once

#include <cstdint>

namespace ventral {

// c (m x n) = a (m x k) times b (k x n), all row-major. A transposed operand is stored the other
// way around. Uses the calling thread only.
void MultiplyMatrices(const float* a, bool transpose_a, const float* b, bool transpose_b, float* c,
                      int64_t m, int64_t n, int64_t k);

}  // namespace ventral
