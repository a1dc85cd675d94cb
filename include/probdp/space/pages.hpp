#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace probdp::detail {

/// A hint for memory not yet written. The first write to a page is slow, and large ones are fewer.
inline void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t large = std::size_t{1} << 21U;
  const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(data)) % large;
  if (bytes < skipped + large) return;
  madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / large * large, MADV_HUGEPAGE);
#endif
}

}  // namespace probdp::detail
