#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "probdp/source/table_memory.hpp"

namespace probdp::detail {

/// Names a state or, with the top bit set, a sum of neighbouring states (see sum_nodes.hpp).
using Node = std::uint32_t;

inline constexpr Node first_sum_node = Node{1} << 31U;
inline constexpr Node no_node = ~Node{0};

constexpr bool is_sum(Node node) { return node >= first_sum_node; }

/// An array by Node whose pages appear when first written, so a box costs only what is reached.
/// References stay valid as it grows.
template <class T>
class Table {
 public:
  /// Holds the first `count` nodes in one array, which is quicker. `dense` says that most will be
  /// written. For a table that is still empty; it does nothing unless T is plain data.
  void flatten([[maybe_unused]] std::size_t count, [[maybe_unused]] bool dense = false) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::free(std::exchange(memory_.flat, allocate_zeros(count * sizeof(T), dense)));
      memory_.flat_size = count;
    }
  }

  /// The same table, for a loop that can keep this in registers.
  class Access {
   public:
    explicit Access(Table& table) : table_(&table), flat_(table.flat(), table.memory_.flat_size) {}

    T& operator[](Node node) const {
      if (node >= flat_.size()) [[unlikely]] {
        return table_->paged(node);
      }
      return flat_[node];
    }
    const T* find(Node node) const {
      if (node >= flat_.size()) [[unlikely]] {
        return table_->find_paged(node);
      }
      if (flat_.data() == nullptr) __builtin_unreachable();
      return &flat_[node];
    }

   private:
    Table* table_;
    std::span<T> flat_;
  };
  Access access() { return Access(*this); }

  T& operator[](Node node) { return node < memory_.flat_size ? flat()[node] : paged(node); }

  /// Null if nothing near `node` was ever written.
  const T* find(Node node) const {
    return node < memory_.flat_size ? flat() + node : find_paged(node);
  }

  T get(Node node) const {
    const T* entry = find(node);
    return entry == nullptr ? T{} : *entry;
  }

  /// The states, in order, whose entry is `wanted`, which the default is not.
  std::vector<Node> states(std::predicate<const T&> auto wanted) const {
    std::size_t count = 0;
    for_each([&](Node /*state*/, const T& entry) { count += wanted(entry) ? 1U : 0U; });
    std::vector<Node> found;
    if (count == 0) return found;
    found.reserve(count);  // growing would hold it twice
    for_each([&](Node state, const T& entry) {
      if (wanted(entry)) found.push_back(state);
    });
    return found;
  }

  /// Those whose entry is not the default.
  std::vector<Node> states() const {
    return states([](const T& entry) { return entry != T{}; });
  }

  std::size_t bytes() const {
    return memory_.flat_size * sizeof(T) + memory_.page_count * sizeof(Page) +
           memory_.pages[0].bytes() + memory_.pages[1].bytes();
  }

 private:
  static constexpr std::size_t page_size = 256;
  struct Page {
    T entries[page_size];  // NOLINT(*-c-arrays): std::array is slow to compile for every T
  };
  static void* make_page() { return new Page(); }
  static void free_page(void* page) { delete static_cast<Page*>(page); }
  static T* entries_of(void* page) { return static_cast<Page*>(page)->entries; }

  T* flat() const { return static_cast<T*>(memory_.flat); }

  /// Calls `visit(state, entry)` for each that may have been written.
  void for_each(auto visit) const {
    for (Node state = 0; const T& entry : std::span(flat(), memory_.flat_size))
      visit(state++, entry);
    const Buffer<void*>& pages = memory_.pages[0];
    for (std::size_t page = 0; page < pages.size(); ++page) {
      for (std::size_t i = 0; pages[page] != nullptr && i < page_size; ++i)
        visit(static_cast<Node>(page * page_size + i), entries_of(pages[page])[i]);
    }
  }

  static std::size_t page_of(Node node) { return (node & ~first_sum_node) / page_size; }

  T& paged(Node node) {
    Buffer<void*>& pages = memory_.pages[node >> 31U];
    const std::size_t page = page_of(node);
    if (page >= pages.size() || pages[page] == nullptr) [[unlikely]] {
      memory_.add_page(pages, page, {make_page, free_page});
    }
    return entries_of(pages[page])[node % page_size];
  }

  const T* find_paged(Node node) const {
    const Buffer<void*>& pages = memory_.pages[node >> 31U];
    const std::size_t page = page_of(node);
    if (page >= pages.size() || pages[page] == nullptr) return nullptr;
    return entries_of(pages[page]) + node % page_size;
  }

  TableMemory memory_;
};

/// Growing a vector briefly holds it twice, so a limit must leave that room.
template <class T>
std::size_t vector_bytes(const std::vector<T>& items) {
  return 2 * items.size() * sizeof(T);
}

}  // namespace probdp::detail
