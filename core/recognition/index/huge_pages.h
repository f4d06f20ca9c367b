#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace ventral {

// For large tables that are read all over: with small pages, most reads would first miss the
// processor's cache of addresses. Freeing one gives its memory back to the system at once.
template <typename T>
struct HugePageAllocator {
  using value_type = T;

  static T* allocate(size_t count) {
    void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, count * sizeof(T), MADV_HUGEPAGE);  // Only a wish; small pages work too.
    return static_cast<T*>(memory);
  }

  static void deallocate(T* memory, size_t count) { munmap(memory, count * sizeof(T)); }

  bool operator==(const HugePageAllocator&) const = default;
};

template <typename T>
using HugeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace ventral
