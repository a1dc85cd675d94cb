// Lets a solve be cancelled in the middle of any long pass, without a Monitor in every loop.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <ranges>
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

/// The numbers from 0 to below `count`, for a loop that keeps the pulse.
template <std::integral Index>
auto paced(Index count) {
  return std::views::iota(Index{0}, count) | std::views::transform([](Index turn) {
           Pulse::at(static_cast<std::size_t>(turn));
           return turn;
         });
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
