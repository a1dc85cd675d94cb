// Pictures of results: heat maps, bars and policy maps.
#pragma once

#include "probdp/model/coordinates.hpp"
#include "probdp/picture/marks.hpp"

namespace probdp {

/// Drawn in time linear in its states. A large one is shrunk, and says how. Print it with `<<`.
class Picture {
 public:
  /// For a terminal, in UTF-8.
  std::string text() const;
  std::string svg() const;
  /// Writes the SVG, whole or not at all.
  void save(const std::string& path) const;

  friend std::ostream& operator<<(std::ostream& out, const Picture& picture) {
    return out << picture.text();
  }

  Picture(std::shared_ptr<const detail::Marks> marks, Labels labels, bool map);
  Picture(std::vector<detail::Mark> marks, Labels labels, bool map);

 private:
  detail::Drawing drawing_;
};

namespace detail {

template <class Pairs>
concept PairRange = requires(const Pairs& pairs) {
  std::ranges::begin(pairs)->first;
  std::ranges::begin(pairs)->second;
};

template <class Pairs>
concept LatticePairs =
    PairRange<Pairs> &&
    Lattice<std::remove_cvref_t<decltype(std::ranges::begin(std::declval<const Pairs&>())->first)>>;

}  // namespace detail

/// A bar for each pair of a key and a number, such as those of a `distribution()`.
template <detail::PairRange Pairs>
Picture bars(const Pairs& pairs, Labels labels = {}) {
  std::vector<detail::Mark> marks;
  if constexpr (std::ranges::sized_range<const Pairs>) marks.reserve(std::ranges::size(pairs));
  for (const auto& [key, x] : pairs)
    marks.push_back({{}, detail::plain_text(key), static_cast<double>(x)});
  return {std::move(marks), std::move(labels), false};
}

/// A cell for each pair of a state made of integers and a number, such as those of `values()`. The
/// first coordinate runs down. Of more than two, it shows the slice that holds the most.
template <detail::LatticePairs Pairs>
Picture heat_map(const Pairs& pairs, Labels labels = {}) {
  std::vector<detail::Mark> marks;
  if constexpr (std::ranges::sized_range<const Pairs>) marks.reserve(std::ranges::size(pairs));
  for (const auto& [state, x] : pairs)
    marks.push_back({detail::position_of(state), {}, static_cast<double>(x)});
  return {std::move(marks), std::move(labels), true};
}

/// The same for pairs of a state and an action, such as those of `policy()`.
template <detail::LatticePairs Pairs>
Picture policy_map(const Pairs& pairs, Labels labels = {}) {
  std::vector<detail::Mark> marks;
  if constexpr (std::ranges::sized_range<const Pairs>) marks.reserve(std::ranges::size(pairs));
  for (const auto& [state, action] : pairs)
    marks.push_back({detail::position_of(state), {}, 0, detail::plain_text(action)});
  return {std::move(marks), std::move(labels), true};
}

}  // namespace probdp
