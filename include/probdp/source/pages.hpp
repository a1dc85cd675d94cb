#pragma once

#include <cstddef>

namespace probdp::detail {

/// The least that a page has.
inline constexpr std::size_t page_bytes = 4096;

/// Writes to each page of memory whose contents do not matter.
void touch_pages(void* data, std::size_t bytes);

/// Starts to bring an item into the cache. Without the empty statement, g++ finds that a function
/// which only prefetches has no effect, and drops the calls to it.
[[gnu::always_inline]] inline void fetch_early(const void* item) {
  __builtin_prefetch(item);
  __asm__ volatile("");
}

/// Memory for `std::free`, whose pages the system provides only when they are written. `dense` asks
/// for large ones, which are wasted if little is written.
void* allocate_zeros(std::size_t bytes, bool dense);

/// Resizes memory for `std::free`, in place where the system can move pages. `dense` says that all
/// of it is to be written.
void* reallocate(void* data, std::size_t bytes, bool dense);

}  // namespace probdp::detail
