#pragma once

#include <array>

#include "probdp/source/buffer.hpp"

namespace probdp::detail {

/// What a Table owns, with no type, so that the code to grow, move and free it is compiled once.
class TableMemory {
 public:
  /// How to make and to free a page.
  struct PageKind {
    void* (*make)();
    void (*free)(void*);
  };

  TableMemory() = default;
  TableMemory(TableMemory&& other) noexcept;
  TableMemory& operator=(TableMemory&& other) noexcept;
  ~TableMemory();

  /// `half` is one of `pages`. All the pages of a table are of one kind.
  [[gnu::cold]] void add_page(Buffer<void*>& half, std::size_t page, PageKind kind);

  /// From `allocate_zeros`, with so many items.
  void* flat = nullptr;
  std::size_t flat_size = 0;
  /// For states, and for sum nodes. A page that was never written is null.
  std::array<Buffer<void*>, 2> pages;
  std::size_t page_count = 0;

 private:
  void swap(TableMemory& other) noexcept;

  void (*free_page_)(void*) = nullptr;
};

}  // namespace probdp::detail
