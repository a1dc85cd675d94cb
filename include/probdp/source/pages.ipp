#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>

#include "probdp/number/build.hpp"
#include "probdp/platform/platform.hpp"
#include "probdp/source/pages.hpp"
#include "probdp/source/pulse.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void touch_pages(void* data, std::size_t bytes) {
  constexpr std::size_t pages_at_once = 1024;
  for (const std::size_t page : paced(bytes / page_bytes)) {
    char* first = static_cast<char*>(data) + page * page_bytes;
    if (page % pages_at_once == 0)
      provide_pages(first, std::min(pages_at_once * page_bytes, bytes - page * page_bytes));
    *first = 0;
  }
}

PROBDP_COMPILED_ONCE void* allocate_zeros(std::size_t bytes, bool dense) {
  void* data = std::calloc(bytes + 1, 1);
  if (data == nullptr) throw std::bad_alloc();
  if (dense) prefer_large_pages(data, bytes);
  return data;
}

PROBDP_COMPILED_ONCE void* reallocate(void* data, std::size_t bytes, bool dense) {
  void* moved = std::realloc(data, bytes);
  if (moved == nullptr) throw std::bad_alloc();
  // Otherwise the last large page is mostly unused, and a good part of a smaller buffer.
  constexpr std::size_t least_bytes_in_large_pages = std::size_t{1} << 23U;
  if (dense || bytes >= least_bytes_in_large_pages) prefer_large_pages(moved, bytes);
  return moved;
}

}  // namespace probdp::detail
