#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "probdp/source/pulse.hpp"

namespace probdp::detail {

/// The least that a page has.
inline constexpr std::size_t page_bytes = 4096;

/// A hint for memory not yet written. The first write to a page is slow, and large ones are fewer.
/// It covers the whole allocation, since one that is split could no longer grow in place.
inline void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  const std::size_t before = reinterpret_cast<std::uintptr_t>(data) % page_bytes;
  if (bytes >= std::size_t{1} << 22U)
    madvise(static_cast<char*>(data) - before, bytes + before + 8, MADV_HUGEPAGE);
#endif
}

/// Writes to each page of memory whose contents do not matter.
inline void touch_pages(void* data, std::size_t bytes) {
  for (const std::size_t page : paced(bytes / page_bytes))
    static_cast<char*>(data)[page * page_bytes] = 0;
}

/// Starts to bring an item into the cache. Without the empty statement, g++ finds that a function
/// which only prefetches has no effect, and drops the calls to it.
[[gnu::always_inline]] inline void fetch_early(const void* item) {
  __builtin_prefetch(item);
  __asm__ volatile("");
}

/// Memory for `std::free`, whose pages the system provides only when they are written. `dense` asks
/// for large ones, which are wasted if little is written.
inline void* allocate_zeros(std::size_t bytes, bool dense) {
  void* data = std::calloc(bytes + 1, 1);
  if (data == nullptr) throw std::bad_alloc();
  if (dense) prefer_large_pages(data, bytes);
  return data;
}

}  // namespace probdp::detail
