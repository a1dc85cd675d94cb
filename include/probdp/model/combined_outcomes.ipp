// Tables of outcomes that a user writes out, or makes from others, and what can be read from one.
#pragma once

#include <algorithm>
#include <map>

#include "probdp/model/point.hpp"
#include "probdp/model/ways.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

/// The ways of each value, out of a total that is kept beside them.
struct Ways {
  Integer least;
  Integer most;  // the same, unless the chances have bounds
};

/// A table with whole numbers for chances, so that combining two takes no gcd for each pair.
class WaysTable {
 public:
  WaysTable() = default;

  /// Chances in floating point become their shares of the sum, as in a row.
  explicit WaysTable(const Outcomes& outcomes) {
    std::vector<Bounds> chances;
    for (const auto& [value, chance] : outcomes) {
      const auto& [lower, upper] = chances.emplace_back(chance.bounds());
      total_ = lcm(lcm(total_, denominator(lower)), denominator(upper));
      floating_ = floating_ || chance.is_floating();
    }
    Ways sum;
    for (auto chance = chances.begin(); const auto& outcome : outcomes) {
      const Ways ways{std::max(scaled(chance->lower), Integer()), scaled(chance->upper)};
      add_product(ways_[outcome.value], ways, {1, 1});
      add_product(sum, ways, {1, 1});
      ++chance;
    }
    if (sum.least == sum.most) {
      total_ = sum.least;
    } else if (sum.least != 0) {
      total_ = sum.least * sum.most;
      for (auto& [value, ways] : ways_) ways = {ways.least * sum.least, ways.most * sum.most};
    }
  }

  /// Adds `inner`, with its values moved by `shift`, as what happens in so many `ways`. Every call
  /// counts them out of the same total, which `finish` is told.
  void add(const Ways& ways, const WaysTable& inner, int shift) {
    if (total_ % inner.total_ != 0) rescale(lcm(total_, inner.total_) / total_);
    const Integer factor = total_ / inner.total_;
    const Ways weight{ways.least * factor, ways.most * factor};
    for (const auto& [value, its_ways] : inner.ways_) {
      int sum = 0;
      require_outcomes(!__builtin_add_overflow(value, shift, &sum), "a sum of outcomes",
                       "it does not fit an int; count in larger units");
      add_product(ways_[sum], weight, its_ways);
    }
    floating_ = floating_ || inner.floating_;
    limit_outcomes("a combination of outcomes", static_cast<double>(ways_.size()),
                   static_cast<double>(mpz_sizeinbase(raw(total_), 2)));
  }

  /// `outer` is the table whose ways were passed to `add`.
  Outcomes finish(const WaysTable& outer) const {
    const Integer total = total_ * outer.total_;
    std::vector<Outcomes::Outcome> all;
    for (const auto& [value, ways] : ways_) {
      if (ways.most == 0) continue;
      all.push_back(
          {value, ways.least == ways.most
                      ? chance_of(ways.least, total, floating_ || outer.floating_)
                      : Chance(Bounds{Rational(ways.least, total), Rational(ways.most, total)})});
    }
    return Outcomes(std::move(all));
  }

  const std::map<int, Ways>& ways() const { return ways_; }

 private:
  static void add_product(Ways& sum, const Ways& a, const Ways& b) {
    mpz_addmul(raw(sum.least), raw(a.least), raw(b.least));
    mpz_addmul(raw(sum.most), raw(a.most), raw(b.most));
  }

  Integer scaled(const Rational& x) const { return numerator(x) * (total_ / denominator(x)); }

  void rescale(const Integer& factor) {
    total_ *= factor;
    for (auto& [value, ways] : ways_) ways = {ways.least * factor, ways.most * factor};
  }

  std::map<int, Ways> ways_;
  Integer total_ = 1;
  bool floating_ = false;
};

PROBDP_COMPILED_ONCE Outcomes mapped(const Outcomes& outcomes,
                                     const std::function<Outcomes(int)>& then) {
  const WaysTable outer(outcomes);
  WaysTable all;
  for (const auto& [value, ways] : outer.ways()) all.add(ways, WaysTable(then(value)), 0);
  return all.finish(outer);
}

inline void require_sum_of_one(std::span<const Outcomes::Outcome> listed) {
  Bounds sum;
  bool floating = false;
  for (const auto& [value, chance] : listed) {
    const auto require = [&](bool valid, const char* rule) {
      if (!valid) throw Error("outcomes: the chance of " + std::to_string(value) + rule);
    };
    require(chance.kind() != Given::Kind::not_finite, " is NaN or infinite; give a finite number");
    require(chance.kind() != Given::Kind::residue, " is a Modular; write it as a Ratio");
    const auto [lower, upper] = chance.bounds();
    require(upper >= 0, " is negative; chances lie between 0 and 1");
    sum = {sum.lower + lower, sum.upper + upper};
    floating = floating || chance.is_floating();
  }
  const Rational slack(floating ? static_cast<double>(listed.size()) * slack_per_chance : 0);
  if (sum.lower <= 1 + slack && sum.upper >= 1 - slack) return;
  throw Error("outcomes: the chances sum to " + with_decimal((sum.lower + sum.upper) / 2) +
              ", not 1. List every outcome once; for weights, divide each by their sum");
}

PROBDP_COMPILED_ONCE Outcomes listed_outcomes(std::vector<Outcomes::Outcome> listed) {
  require_sum_of_one(listed);
  std::erase_if(listed, [](const auto& outcome) { return outcome.chance.is_zero(); });
  std::ranges::sort(listed, {}, &Outcomes::Outcome::value);
  const bool repeats =
      std::ranges::adjacent_find(listed, {}, &Outcomes::Outcome::value) != listed.end();
  const Outcomes all(std::move(listed));
  return repeats ? all + 0 : all;
}

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE Outcomes Outcomes::sure(int value) {
  return Outcomes(std::vector<Outcome>{{value, Ratio(1)}});
}

PROBDP_COMPILED_ONCE Outcomes Outcomes::plus(const Outcomes& other) const {
  constexpr double most_pairs = 1e9;
  if (static_cast<double>(size()) * static_cast<double>(other.size()) > most_pairs)
    throw LimitError("a sum of outcomes has over 10^9 pairs; make each part a step of the model");
  const detail::WaysTable outer(other);
  const detail::WaysTable inner(*this);
  detail::WaysTable all;
  for (const auto& [value, ways] : outer.ways()) all.add(ways, inner, value);
  return all.finish(outer);
}

PROBDP_COMPILED_ONCE Outcomes Outcomes::negated() const {
  std::vector<Outcome> all(std::make_reverse_iterator(end()), std::make_reverse_iterator(begin()));
  for (Outcome& outcome : all) {
    detail::require_outcomes(outcome.value != std::numeric_limits<int>::min(),
                             "a difference of outcomes", "it does not fit an int");
    outcome.value = -outcome.value;
  }
  return Outcomes(std::move(all));
}

PROBDP_COMPILED_ONCE Rational Outcomes::mean_of(const std::function<int(int)>& f) const {
  Rational sum = 0;
  for (const Outcome& outcome : *this) {
    if (outcome.chance.is_floating()) {
      throw Error(
          "this table's chances follow from floating point, so no exact number can be read from "
          "it. Write them as Ratio{1, 10}, 0.1_p or a Rational");
    }
    if (const int factor = f(outcome.value); factor != 0)
      sum += factor * outcome.chance.bounds().lower;
  }
  return sum;
}

PROBDP_COMPILED_ONCE Rational Outcomes::chance(int value) const {
  return mean_of([=](int k) { return k == value; });
}

PROBDP_COMPILED_ONCE Rational Outcomes::at_most(int value) const {
  return mean_of([=](int k) { return k <= value; });
}

PROBDP_COMPILED_ONCE Rational Outcomes::at_least(int value) const {
  return mean_of([=](int k) { return k >= value; });
}

PROBDP_COMPILED_ONCE Rational Outcomes::mean() const {
  return mean_of([](int k) { return k; });
}

PROBDP_COMPILED_ONCE Outcomes outcomes(std::initializer_list<Outcomes::Outcome> listed) {
  return detail::listed_outcomes(listed);
}

}  // namespace probdp
