#include "core/cortex/kernels/matrix_product.h"

#include <omp.h>
#include <oneapi/dnnl/dnnl.h>

#include "core/base/error.h"

namespace ventral {

void MultiplyMatrices(const float* a, bool transpose_a, const float* b, bool transpose_b, float* c,
                      int64_t m, int64_t n, int64_t k) {
  omp_set_num_threads(1);  // TBB spreads the work. OpenMP's limit is per thread.
  if (dnnl_sgemm(transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', m, n, k, 1, a,
                 transpose_a ? m : k, b, transpose_b ? k : n, 0, c, n) != dnnl_success) {
    throw Error(Error::Code::kInternal, "a matrix product failed");
  }
}

}  // namespace ventral
