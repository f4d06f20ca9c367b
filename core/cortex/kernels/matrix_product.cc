#include "core/cortex/kernels/matrix_product.h"

// oneDNN picks its instructions at run time, but has fast ones only for x86.
#ifdef __x86_64__
#include <omp.h>
#include <oneapi/dnnl/dnnl.h>
#else
#include <Eigen/Core>
#endif

#include "core/base/error.h"

namespace ventral {

void MultiplyMatrices(const float* a, bool transpose_a, const float* b, bool transpose_b, float* c,
                      int64_t m, int64_t n, int64_t k) {
#ifdef __x86_64__
  omp_set_num_threads(1);  // TBB spreads the work. OpenMP's limit is per thread.
  if (dnnl_sgemm(transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', m, n, k, 1, a,
                 transpose_a ? m : k, b, transpose_b ? k : n, 0, c, n) != dnnl_success) {
    throw Error(Error::Code::kInternal, "a matrix product failed");
  }
#else
  using ByRows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto with = [](const float* data, bool transposed, int64_t rows, int64_t columns,
                       const auto& use) {
    transposed ? use(Eigen::MatrixXf::Map(data, rows, columns))
               : use(ByRows::Map(data, rows, columns));
  };
  with(a, transpose_a, m, k, [&](const auto& left) {
    with(b, transpose_b, k, n,
         [&](const auto& right) { ByRows::Map(c, m, n).noalias() = left * right; });
  });
#endif
}

}  // namespace ventral
