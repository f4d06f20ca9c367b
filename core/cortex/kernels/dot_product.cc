#include "core/cortex/kernels/dot_product.h"

#include <atomic>

#ifdef __x86_64__
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace ventral {
namespace {

bool ProcessorHasIt() {
#ifdef __x86_64__
  unsigned features = 0;
  unsigned unused = 0;
  return __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) != 0 &&
         (features & bit_AVXVNNI) != 0;
#elif defined(__aarch64__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

std::atomic<bool> used = ProcessorHasIt();

}  // namespace

bool UsesOptionalDotProduct() { return used.load(std::memory_order_relaxed); }

void AllowOptionalDotProduct(bool allowed) { used = allowed && ProcessorHasIt(); }

}  // namespace ventral
