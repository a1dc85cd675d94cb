// Dice and cards, for next.draw.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "probdp/model/chance.hpp"
#include "probdp/number/shared.hpp"

namespace probdp {

class Outcomes;

namespace detail {

Outcomes mapped(const Outcomes& outcomes, const std::function<Outcomes(int)>& then);

template <class T>
concept WholeOutcome = std::integral<T> || std::is_enum_v<T>;

[[noreturn]] void reject_large_outcome();

struct Roll {
  std::vector<int> value;  ///< The faces, lowest first.
  Chance chance;
};

template <WholeOutcome T>
int outcome_from(T value) {
  if constexpr (std::is_enum_v<T>) {
    return outcome_from(static_cast<std::underlying_type_t<T>>(value));
  } else {
    if (!std::in_range<int>(+value)) reject_large_outcome();
    return static_cast<int>(value);
  }
}

}  // namespace detail

/// Whole numbers with exact chances of any size. An engine rounds each chance once, to its own
/// type, and its bounds cover that. Cheap to copy.
class Outcomes {
 public:
  struct Outcome {
    int value;
    detail::Chance chance;
  };

  /// One that is sure.
  Outcomes(std::integral auto value) : Outcomes(sure(detail::outcome_from(value))) {}

  auto begin() const { return all_->begin(); }
  auto end() const { return all_->end(); }
  std::size_t size() const { return all_->size(); }

  /// O(size) each. They throw if the chances follow from floating point, and so are not exact.
  Rational chance(int value) const;
  Rational at_most(int value) const;
  Rational at_least(int value) const;
  Rational mean() const;

  /// Each outcome k becomes `f(k)`: a whole number, or more Outcomes that are drawn afresh.
  template <class F>
  Outcomes map(F f) const {
    constexpr bool gives_outcomes = std::is_invocable_r_v<Outcomes, F&, int>;
    static_assert(gives_outcomes,
                  "probdp: map needs a function from the outcome, an int, to an integer or to "
                  "Outcomes");
    if constexpr (gives_outcomes) return detail::mapped(*this, std::ref(f));
    return *this;
  }

  /// The two are drawn independently, even if they are the same table. O(the pairs).
  friend Outcomes operator+(const Outcomes& a, const Outcomes& b) { return a.plus(b); }
  friend Outcomes operator-(const Outcomes& a, const Outcomes& b) { return a.plus(b.negated()); }
  friend Outcomes operator-(const Outcomes& a) { return a.negated(); }

  explicit Outcomes(std::vector<Outcome> all);

 private:
  static Outcomes sure(int value);
  Outcomes plus(const Outcomes& other) const;
  Outcomes negated() const;
  Rational mean_of(const std::function<int(int)>& f) const;

  detail::Shared<std::vector<Outcome>> all_;
};

/// Each sorted roll of some dice, with its chance. Cheap to copy.
class Rolls {
 public:
  auto begin() const { return all_->begin(); }
  auto end() const { return all_->end(); }
  std::size_t size() const { return all_->size(); }

  /// Each roll becomes `f(faces)`: a whole number, or Outcomes that are drawn afresh.
  template <class F>
  Outcomes map(F f) const {
    constexpr bool gives_outcomes = std::is_invocable_r_v<Outcomes, F&, const std::vector<int>&>;
    static_assert(gives_outcomes,
                  "probdp: map needs a function from the roll, a std::vector<int>, to an integer "
                  "or to Outcomes");
    if constexpr (gives_outcomes)
      return places().map([&](int place) { return f(begin()[place].value); });
    return places();
  }

  explicit Rolls(const detail::Shared<std::vector<detail::Roll>>& all) : all_(all) {}

 private:
  /// The place of each roll in the list, with its chance.
  Outcomes places() const;

  detail::Shared<std::vector<detail::Roll>> all_;
};

namespace detail {

Outcomes listed_outcomes(std::vector<Outcomes::Outcome> listed);

Outcomes binomial_of(int trials, Ratio p);
Outcomes binomial_of(int trials, const Rational& p);
Outcomes binomial_of(int trials, double p);

}  // namespace detail

/// A table of your own: `outcomes({{0, Ratio{1, 4}}, {3, Ratio{3, 4}}})`. Repeats add up, and the
/// chances must sum to 1 as those of a row do.
Outcomes outcomes(std::initializer_list<Outcomes::Outcome> listed);

/// The same from a map, or any other pairs of a whole number and a chance.
template <std::ranges::input_range Pairs>
Outcomes outcomes(const Pairs& pairs) {
  std::vector<Outcomes::Outcome> listed;
  if constexpr (std::ranges::sized_range<const Pairs>) listed.reserve(std::ranges::size(pairs));
  for (const auto& [value, chance] : pairs) listed.push_back({detail::outcome_from(value), chance});
  return detail::listed_outcomes(std::move(listed));
}

/// The sum of `count` dice, each showing 1 to `faces`. O(count^2 faces) the first time.
Outcomes dice(int count, int faces);

/// The sum of the `kept` highest of those dice. O(kept^2 faces^2) the first time.
Outcomes keep_highest(int count, int faces, int kept);
Outcomes keep_lowest(int count, int faces, int kept);

/// For a rule that looks at the dice themselves. Linear in the sorted rolls the first time.
Rolls rolls(int count, int faces);

/// The successes in `trials` independent trials of chance `p`: a Ratio, a Rational or a double.
template <detail::NumberArgument P>
Outcomes binomial(int trials, const P& p) {
  if constexpr (std::same_as<P, Ratio> || std::same_as<P, Rational> || std::same_as<P, double>) {
    return detail::binomial_of(trials, p);
  } else {
    static_assert(detail::never<P>,
                  "probdp: give binomial its chance as a Ratio, a Rational or a double. Write "
                  "Ratio{1, 6}, since 1/6 is 0 in C++");
    return dice(0, 1);
  }
}

/// The marked cards in a hand of `drawn`, dealt from a deck of `cards` of which `marked` are.
Outcomes hypergeometric(int cards, int marked, int drawn);

}  // namespace probdp
