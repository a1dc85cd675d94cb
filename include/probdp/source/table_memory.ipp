#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/table_memory.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE TableMemory::TableMemory(TableMemory&& other) noexcept { swap(other); }

PROBDP_COMPILED_ONCE TableMemory& TableMemory::operator=(TableMemory&& other) noexcept {
  TableMemory taken(std::move(other));
  swap(taken);
  return *this;
}

PROBDP_COMPILED_ONCE TableMemory::~TableMemory() {
  std::free(flat);
  for (const Buffer<void*>& half : pages) {
    for (void* page : half) {
      if (page != nullptr) free_page_(page);
    }
  }
}

PROBDP_COMPILED_ONCE void TableMemory::add_page(Buffer<void*>& half, std::size_t page,
                                                PageKind kind) {
  if (page >= half.size()) half.resize(page + 1);
  free_page_ = kind.free;
  half[page] = kind.make();
  ++page_count;
}

inline void TableMemory::swap(TableMemory& other) noexcept {
  std::swap(flat, other.flat);
  std::swap(flat_size, other.flat_size);
  std::swap(pages, other.pages);
  std::swap(page_count, other.page_count);
  std::swap(free_page_, other.free_page_);
}

}  // namespace probdp::detail
