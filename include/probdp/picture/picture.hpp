// Pictures of results: bars, lines, heat maps and policy maps.
#pragma once

#include <ostream>

#include "probdp/model/trait.hpp"
#include "probdp/picture/marks.hpp"

namespace probdp {
namespace detail {

enum class Chart : std::uint8_t { bars, map, lines };

}  // namespace detail

/// Drawn in time linear in its states. A large one is shrunk, and says how. Print it with `<<`.
class Picture {
 public:
  /// In UTF-8, no wider than the terminal: `COLUMNS`, or that of standard output, or else 80.
  std::string text() const;
  /// The same for so many columns, which count as 40 at least.
  std::string text(std::size_t columns) const;
  std::string svg() const;
  /// Writes the SVG, whole or not at all.
  void save(const std::string& path) const;

  friend std::ostream& operator<<(std::ostream& out, const Picture& picture) {
    return out << picture.text();
  }

  Picture(std::shared_ptr<const detail::Marks> marks, Labels labels, detail::Chart chart);
  Picture(std::vector<detail::Mark> marks, Labels labels, detail::Chart chart);
  Picture(std::vector<detail::Curve> curves, Labels labels);

 private:
  detail::Chart chart_;
  Labels labels_;
  // The chart says which one it has.
  detail::Shared<detail::Marks> marks_;
  detail::Shared<std::vector<detail::Curve>> curves_;
};

namespace detail {

template <class Pairs>
concept PairRange = requires(const Pairs& pairs) {
  std::ranges::begin(pairs)->first;
  std::ranges::begin(pairs)->second;
};

template <PairRange Pairs>
using KeyOf =
    std::remove_cvref_t<decltype(std::ranges::begin(std::declval<const Pairs&>())->first)>;

template <class Pairs>
concept LatticePairs = PairRange<Pairs> && Lattice<KeyOf<Pairs>>;

/// NaN, which is left out, for a number that has no bounds on either side.
template <class T>
double drawn_number(const T& x) {
  if constexpr (WithProof<T>) {
    if constexpr (requires { x.lower(); }) {
      constexpr double infinity = std::numeric_limits<double>::infinity();
      if (x.lower() == -infinity && x.upper() == infinity)
        return std::numeric_limits<double>::quiet_NaN();
    }
    return static_cast<double>(x.value());
  } else {
    return static_cast<double>(x);
  }
}

/// A letter loses its quotes, as a map has room for only a few characters.
template <class T>
std::string drawn_name(const T& x) {
  const std::string text = plain_text(x);
  return std::same_as<T, char> && text.starts_with('\'') ? text.substr(1, 1) : text;
}

/// Stands in for a model that names no state.
struct NoNames {};

/// `mark_of(second)` gives the value or the action.
template <class M, PairRange Pairs>
Picture picture_of_pairs([[maybe_unused]] const M& model, const Pairs& pairs, Labels labels,
                         Chart chart, auto mark_of) {
  std::vector<Mark> marks;
  if constexpr (std::ranges::sized_range<const Pairs>) marks.reserve(std::ranges::size(pairs));
  for (const auto& [key, second] : pairs) {
    Mark& mark = marks.emplace_back(mark_of(second));
    mark.position = position_of(key);
    if constexpr (HasName<M>) {
      mark.name = state_name(model, key);
    } else if (chart == Chart::bars) {
      mark.name = drawn_name(key);
    }
  }
  return {std::move(marks), std::move(labels), chart};
}

inline constexpr auto mark_of_number = [](const auto& x) { return Mark{{}, {}, drawn_number(x)}; };
inline constexpr auto mark_of_action = [](const auto& x) { return Mark{{}, {}, 0, drawn_name(x)}; };

}  // namespace detail

/// A bar for each pair of a key and a number, such as those of a `distribution()`. Whole keys keep
/// their gaps.
template <detail::PairRange Pairs>
Picture bars(const Pairs& pairs, Labels labels = {}) {
  return picture_of_pairs(detail::NoNames(), pairs, std::move(labels), detail::Chart::bars,
                          detail::mark_of_number);
}

/// A cell for each pair of a state made of integers and a number, such as those of `values()`. The
/// first coordinate runs down. Of more than two, it shows the slice that holds the most.
template <detail::LatticePairs Pairs>
Picture heat_map(const Pairs& pairs, Labels labels = {}) {
  return picture_of_pairs(detail::NoNames(), pairs, std::move(labels), detail::Chart::map,
                          detail::mark_of_number);
}

/// The same for pairs of a state and an action, such as those of `policy()`.
template <detail::LatticePairs Pairs>
Picture policy_map(const Pairs& pairs, Labels labels = {}) {
  return picture_of_pairs(detail::NoNames(), pairs, std::move(labels), detail::Chart::map,
                          detail::mark_of_action);
}

/// The same three, with states called as the model's `name` has them.
template <detail::HasState M, detail::PairRange Pairs>
Picture bars(const M& model, const Pairs& pairs, Labels labels = {}) {
  return picture_of_pairs(model, pairs, std::move(labels), detail::Chart::bars,
                          detail::mark_of_number);
}
template <detail::HasState M, detail::LatticePairs Pairs>
Picture heat_map(const M& model, const Pairs& pairs, Labels labels = {}) {
  return picture_of_pairs(model, pairs, std::move(labels), detail::Chart::map,
                          detail::mark_of_number);
}
template <detail::HasState M, detail::LatticePairs Pairs>
Picture policy_map(const M& model, const Pairs& pairs, Labels labels = {}) {
  return picture_of_pairs(model, pairs, std::move(labels), detail::Chart::map,
                          detail::mark_of_action);
}

/// One line of a picture: its name, and pairs of two numbers, which are joined in their order.
class Series {
 public:
  template <detail::PairRange Pairs = std::initializer_list<std::pair<double, double>>>
  Series(std::string name, const Pairs& pairs) : curve_{std::move(name), {}} {
    for (const auto& [x, y] : pairs)
      curve_.points.emplace_back(detail::drawn_number(x), detail::drawn_number(y));
  }

 private:
  friend Picture lines(const std::vector<Series>& series, Labels labels);

  detail::Curve curve_;
};

/// `lines({{"sword", first}, {"axe", second}})`, for sweeps, time courses and at-least curves.
Picture lines(const std::vector<Series>& series, Labels labels = {});

/// The same from a map of names to pairs; or one line with no name, from pairs of numbers.
template <detail::PairRange Pairs>
Picture lines(const Pairs& pairs, Labels labels = {}) {
  std::vector<Series> series;
  if constexpr (detail::PairRange<decltype(std::ranges::begin(pairs)->second)>) {
    for (const auto& [name, own] : pairs) series.emplace_back(detail::drawn_name(name), own);
  } else {
    series.emplace_back("", pairs);
  }
  return lines(series, std::move(labels));
}

}  // namespace probdp
