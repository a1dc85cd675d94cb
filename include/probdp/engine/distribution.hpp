#pragma once

#include <mutex>

#include "probdp/engine/totals.hpp"
#include "probdp/io/decimal.hpp"

namespace probdp {
namespace detail {

/// 0.95 means 95/100 here: a level is a number that someone typed.
template <class P>
Rational level_of(const P& q) {
  if constexpr (std::floating_point<P>) {
    return parse_rational(shortest_decimal(static_cast<double>(q)));
  } else {
    return q;
  }
}

}  // namespace detail

/// The distribution of a quantity. A run that never stops counts as above every value.
///
/// Iterating gives each value with its chance, in order. A stopping time or a total with values
/// without end is listed until under 1e-13 is left, or in exact types for a while; `rest()` is what
/// is left, and a question about a later value solves again. It holds a copy of the model for that.
template <std::totally_ordered Key, Number T>
class Distribution {
 public:
  auto begin() const {
    if (!held_->first.bins_are_known) {
      throw LimitError(
          "some chances are too small to be listed within the limits, or are blurred by Proven "
          "numbers; take each with its bounds from chance(value), or raise max_bytes");
    }
    return held_->listed.begin();
  }

  auto end() const { return held_->listed.end(); }
  std::size_t size() const { return held_->listed.size(); }

  /// P(X = key).
  Result<T> chance(const Key& key) const {
    return sum(key, false, [&](const Key& other) { return other == key; });
  }
  /// P(X <= key).
  Result<T> at_most(const Key& key) const {
    return sum(key, false, [&](const Key& other) { return other <= key; });
  }
  /// P(X >= key), summed directly so that a small tail keeps its digits.
  Result<T> at_least(const Key& key) const {
    return sum(key, true, [&](const Key& other) { return other >= key; });
  }
  /// The chance of all that is not listed.
  Result<T> rest() const {
    return result(held_->first, [](const Key& /*any*/) { return false; }, true);
  }

  /// The least value with P(X <= value) >= q, proven; nothing if too few runs stop for any to have
  /// it.
  template <class P>
    requires(detail::prime_of<T> == 0 &&
             (std::is_arithmetic_v<P> || std::convertible_to<P, Rational>))
  std::optional<Key> quantile(const P& q) const {
    detail::Histogram<Key> all = held_->first;
    return detail::find_quantile(all, held_->source, detail::level_of(q));
  }

  Distribution(detail::HistogramSource<Key> source, const Options& options)
      : held_(detail::share<Held>(std::move(source), options)) {}

 private:
  struct Held {
    Held(detail::HistogramSource<Key> its_source, const Options& options)
        : source(std::move(its_source)),
          first(source({})),
          tolerance(options.tolerance),
          truncates(options.negligible > 0) {
      for (const auto& [key, chance] : first.bins) {
        listed.emplace_back(key, detail::to_number<T>(first.allowing_unknown(chance)));
      }
    }

    detail::HistogramSource<Key> source;
    detail::Histogram<Key> first;
    std::vector<std::pair<Key, T>> listed;
    double tolerance;
    bool truncates;

    mutable std::mutex solving;
    mutable detail::HistogramLadder<Key> ladder;
  };

  Result<T> result(const detail::Histogram<Key>& all, auto wanted, bool with_later) const {
    return detail::result_of<T>(all.total(wanted, with_later),
                                {all.method, all.states, held_->tolerance, all.unknown});
  }

  /// Whether rounding, underflow or an unlisted tail has cost a chance digits that T could hold.
  bool could_be_closer([[maybe_unused]] const Result<T>& chance) const {
    if constexpr (detail::FloatingNumber<T>) {
      if (chance.tight() || held_->truncates || detail::fast_math_in_program) return false;
      return chance.upper() > std::numeric_limits<T>::denorm_min();
    }
    return false;
  }

  Result<T> sum(const Key& key, bool with_later, auto wanted) const {
    const std::scoped_lock lock(held_->solving);
    const auto is_loose = [&](const detail::Histogram<Key>& all) {
      return could_be_closer(result(all, wanted, with_later));
    };
    return result(held_->ladder.covering(key, held_->first, held_->source, is_loose), wanted,
                  with_later);
  }

  detail::Shared<Held> held_;
};

namespace detail {

/// The histogram for a problem, with at least the keys up to a reach, if one is given.
template <class Key>
using HistogramOf = std::function<Histogram<Key>(const Problem&, const std::optional<Key>& reach)>;

/// On a fresh source, and following the best policy if there are choices.
Problem problem_for_effort(const AnyModel& model, const Problem& problem, const Care& care);

template <class Key>
HistogramSource<Key> histogram_source(const AnyModel& model, const Problem& problem,
                                      const HistogramOf<Key>& histogram) {
  return [=](const Effort<Key>& effort) {
    const Problem fresh = problem_for_effort(model, problem, effort);
    Histogram<Key> all = histogram(fresh, effort.reach);
    all.policy_is_proven = fresh.policy_is_proven;
    return all;
  };
}

template <class Key, Number T, class M>
Distribution<Key, T> distribution_from(const M& model, const Options& options,
                                       const HistogramOf<Key>& histogram) {
  const AnyModel copy =
      any_model<readers_for<T, M>(Engine::push)>(std::make_shared<const M>(model));
  return {histogram_source<Key>(copy, pose(nullptr, options, Engine::pull, arithmetic_of<T>()),
                                histogram),
          options};
}

}  // namespace detail

/// The distribution of `f(state)` where the process stops. Costs one push.
template <detail::NumberArgument T = double, detail::ModelClass M, std::copy_constructible F>
auto distribution_of(const M& model, F f, const Options& options = {}) {
  if constexpr (detail::check_number<T>() && detail::check_chain<M>()) {
    using State = detail::StateOf<M>;
    using Key = std::remove_cvref_t<std::invoke_result_t<const F&, const State&>>;
    return detail::distribution_from<Key, T>(
        model, options, [f](const detail::Problem& problem, const std::optional<Key>& /*reach*/) {
          return detail::group_states<Key, M>(
              problem, [&](const State& s) { return std::optional<Key>(f(s)); });
        });
  } else {
    return distribution_of<detail::NumberOr<T>>(detail::Placeholder{}, [](int s) { return s; });
  }
}

/// The distribution of the number of steps taken. Costs a push of as many steps as are listed.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto stopping_time(const M& model, const Options& options = {}) {
  if constexpr (detail::check_number<T>() && detail::check_chain<M>()) {
    return detail::distribution_from<std::int64_t, T>(model, options, detail::time_histogram);
  } else {
    return stopping_time<detail::NumberOr<T>>(detail::Placeholder{});
  }
}

/// The distribution of the sum of the rewards, which must be whole numbers; the payoff is left out.
/// Costs a push over the pairs of a state and a total.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto total_reward(const M& model, const Options& options = {}) {
  if constexpr (detail::check_number<T>() && detail::check_chain<M>()) {
    return detail::distribution_from<std::int64_t, T>(model, options, detail::reward_histogram);
  } else {
    return total_reward<detail::NumberOr<T>>(detail::Placeholder{});
  }
}

}  // namespace probdp
