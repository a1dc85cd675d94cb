// Lets a solve be cancelled in the middle of any long pass, without a Monitor in every loop.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace probdp::detail {

/// While it lives, the long loops of this thread call its listener now and then, which may throw.
class Pulse {
 public:
  /// `listener` may be empty. An outer pulse is silent meanwhile.
  explicit Pulse(std::function<void()> listener);
  Pulse(const Pulse&) = delete;
  Pulse& operator=(const Pulse&) = delete;
  ~Pulse();

  /// Under a millisecond of most loops, and too many for a beat to add to their cost.
  static constexpr std::size_t turns_between_beats = 1U << 14U;

  static bool is_heard();
  [[gnu::cold]] static void beat();

  /// For each turn of a loop that counts up or down.
  static void at(std::size_t turn) {
    if ((turn + 1) % turns_between_beats == 0) [[unlikely]] {
      beat();
    }
  }

 private:
  static inline thread_local const Pulse* current_ = nullptr;

  std::function<void()> listener_;
  const Pulse* outer_;
};

/// The numbers from 0 to below a count, for a loop that keeps the pulse. A std::views::transform
/// would add a twentieth to the time that every model takes to compile.
template <std::integral Index>
struct Paced {
  struct Iterator {
    using value_type = Index;
    using difference_type = std::ptrdiff_t;

    Index turn = 0;

    Index operator*() const {
      Pulse::at(static_cast<std::size_t>(turn));
      return turn;
    }
    Iterator& operator++() {
      ++turn;
      return *this;
    }
    Iterator operator++(int) { return {turn++}; }
    bool operator==(const Iterator&) const = default;
  };

  Index count;

  Iterator begin() const { return {}; }
  Iterator end() const { return {count}; }
};

template <std::integral Index>
Paced<Index> paced(Index count) {
  return {count};
}

/// For a vector that may be so large that it takes seconds to fill.
template <std::default_initializable T>
void resize_paced(std::vector<T>& items, std::size_t count) {
  items.reserve(count);
  while (items.size() + Pulse::turns_between_beats < count) {
    items.resize(items.size() + Pulse::turns_between_beats);
    Pulse::beat();
  }
  items.resize(count);
}

}  // namespace probdp::detail
