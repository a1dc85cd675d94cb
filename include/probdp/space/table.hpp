#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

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
  T& operator[](Node node) {
    auto& pages = pages_[node >> 31U];
    const std::size_t page = page_of(node);
    if (page >= pages.size() || !pages[page]) [[unlikely]] {
      add_page(pages, page);
    }
    return (*pages[page])[node % page_size];
  }

  /// Null if nothing near `node` was ever written.
  const T* find(Node node) const {
    const auto& pages = pages_[node >> 31U];
    const std::size_t page = page_of(node);
    return page < pages.size() && pages[page] ? &(*pages[page])[node % page_size] : nullptr;
  }

  T get(Node node) const {
    const T* entry = find(node);
    return entry == nullptr ? T{} : *entry;
  }

  /// The states, in order, whose entry is not the default.
  std::vector<Node> states() const {
    std::vector<Node> found;
    for (std::size_t page = 0; page < pages_[0].size(); ++page) {
      for (std::size_t i = 0; pages_[0][page] && i < page_size; ++i) {
        if ((*pages_[0][page])[i] != T{}) found.push_back(static_cast<Node>(page * page_size + i));
      }
    }
    return found;
  }

  std::size_t bytes() const {
    return page_count_ * sizeof(Page) + (pages_[0].size() + pages_[1].size()) * sizeof(void*);
  }

 private:
  static constexpr std::size_t page_size = 256;
  using Page = std::array<T, page_size>;
  using Pages = std::vector<std::unique_ptr<Page>>;

  static std::size_t page_of(Node node) { return (node & ~first_sum_node) / page_size; }

  [[gnu::noinline]] void add_page(Pages& pages, std::size_t page) {
    if (page >= pages.size()) pages.resize(page + 1);
    pages[page] = std::make_unique<Page>();
    ++page_count_;
  }

  std::array<Pages, 2> pages_;
  std::size_t page_count_ = 0;
};

/// Growing a vector briefly holds it twice, so a limit must leave that room.
template <class T>
std::size_t vector_bytes(const std::vector<T>& items) {
  return 2 * items.size() * sizeof(T);
}

}  // namespace probdp::detail
