#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "probdp/source/buffer.hpp"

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
      flat_.reset(static_cast<T*>(allocate_zeros(count * sizeof(T), dense)));
      flat_size_ = count;
    }
  }

  /// The same table, for a loop that can keep this in registers.
  class Access {
   public:
    explicit Access(Table& table) : table_(&table), flat_(table.flat_.get(), table.flat_size_) {}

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

  T& operator[](Node node) { return node < flat_size_ ? flat_.get()[node] : paged(node); }

  /// Null if nothing near `node` was ever written.
  const T* find(Node node) const {
    return node < flat_size_ ? flat_.get() + node : find_paged(node);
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
    return flat_size_ * sizeof(T) + page_count_ * sizeof(Page) +
           (pages_[0].size() + pages_[1].size()) * sizeof(void*);
  }

 private:
  static constexpr std::size_t page_size = 256;
  using Page = std::array<T, page_size>;
  using Pages = std::vector<std::unique_ptr<Page>>;
  struct Free {
    void operator()(T* data) const { std::free(static_cast<void*>(data)); }
  };

  /// Calls `visit(state, entry)` for each that may have been written.
  void for_each(auto visit) const {
    for (Node state = 0; state < flat_size_; ++state) visit(state, flat_.get()[state]);
    for (std::size_t page = 0; page < pages_[0].size(); ++page) {
      for (std::size_t i = 0; pages_[0][page] && i < page_size; ++i)
        visit(static_cast<Node>(page * page_size + i), (*pages_[0][page])[i]);
    }
  }

  static std::size_t page_of(Node node) { return (node & ~first_sum_node) / page_size; }

  T& paged(Node node) {
    auto& pages = pages_[node >> 31U];
    const std::size_t page = page_of(node);
    if (page >= pages.size() || !pages[page]) [[unlikely]] {
      add_page(pages, page);
    }
    return (*pages[page])[node % page_size];
  }

  const T* find_paged(Node node) const {
    const auto& pages = pages_[node >> 31U];
    const std::size_t page = page_of(node);
    return page < pages.size() && pages[page] ? &(*pages[page])[node % page_size] : nullptr;
  }

  [[gnu::noinline, gnu::cold]] void add_page(Pages& pages, std::size_t page) {
    if (page >= pages.size()) pages.resize(page + 1);
    pages[page] = std::make_unique<Page>();
    ++page_count_;
  }

  std::unique_ptr<T, Free> flat_;
  std::size_t flat_size_ = 0;
  std::array<Pages, 2> pages_;
  std::size_t page_count_ = 0;
};

/// Growing a vector briefly holds it twice, so a limit must leave that room.
template <class T>
std::size_t vector_bytes(const std::vector<T>& items) {
  return 2 * items.size() * sizeof(T);
}

}  // namespace probdp::detail
