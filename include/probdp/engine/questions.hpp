// Questions beyond the mean that have one number, or one for each state.
#pragma once

#include <functional>
#include <map>

#include "probdp/engine/engines.hpp"

namespace probdp {

/// A number for each state; 0 for one that is never reached. Owns all it needs.
template <class State, Number T>
class StateTable {
 public:
  /// O(1). Throws if the number is infinite and T is exact.
  T at(const State& state) const { return solved_.template number<T>(state); }

  /// The same with `infinite()` and, in floating point, bounds.
  Result<T> entry(const State& state) const { return solved_.template entry<T>(state); }

  /// The states whose number is not 0; in order, if State has `<`.
  std::vector<State> states() const { return solved_.states(); }

  /// The same states, each with its number.
  std::vector<std::pair<State, T>> values() const { return solved_.template numbers<T>(); }

  /// For each value of `key(state)`, the sum of those states' numbers. Throws if one is infinite.
  template <std::invocable<const State&> KeyOf>
  auto sum_by(KeyOf key) const {
    std::map<std::remove_cvref_t<std::invoke_result_t<KeyOf, const State&>>, Proven<T>> sums;
    for (const State& state : states()) sums[std::invoke(key, state)] += entry(state);
    return sums;
  }

  explicit StateTable(detail::Solved<State> solved) : solved_(std::move(solved)) {}

 private:
  detail::Solved<State> solved_;
};

namespace detail {

template <class T, class M>
auto tabulate(const M& model, const Options& options, Goal goal) {
  if constexpr (check_number<T>() && check_chain<M>()) {
    return StateTable<StateOf<M>, T>(solve_model<T, Engine::push>(model, options, goal));
  } else {
    return tabulate<NumberOr<T>>(Placeholder{}, options, goal);
  }
}

}  // namespace detail

/// The variance of the total, rewards plus payoff. Costs two pulls.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto variance(const M& model, const Options& options = {}) {
  if constexpr (detail::check_number<T>() && detail::check_chain<M>()) {
    return Result<T>(
        detail::solve_model<T, detail::Engine::pull>(model, options, detail::Goal::variance)
            .solution);
  } else {
    return variance<detail::NumberOr<T>>(detail::Placeholder{});
  }
}

/// The expected number of times that the process is in each state, the first and the last included.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto expected_visits(const M& model, const Options& options = {}) {
  return detail::tabulate<T>(model, options, detail::Goal::visits);
}

/// The share of its time that the process spends in each state in the long run, from its start.
/// An absorbing state keeps what it gets. Ignores any step limit.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto stationary(const M& model, const Options& options = {}) {
  return detail::tabulate<T>(model, options, detail::Goal::long_run);
}

}  // namespace probdp
