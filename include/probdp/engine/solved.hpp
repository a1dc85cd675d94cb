// The entries of a solution by state, in the caller's number type.
#pragma once

#include <algorithm>

#include "probdp/engine/result.hpp"
#include "probdp/solve/entries.hpp"
#include "probdp/source/state_store.hpp"

namespace probdp::detail {

[[noreturn]] inline void reject_unknown(const Solution& solution, const std::string& whose,
                                        const Answer& entry) {
  const auto [value, lower, upper] = answer_text(entry, 3, true);
  const bool truncated = solution.has_frontier || solution.accuracy.missing > most_flushed();
  throw Error("the number of " + whose + " is only known to lie from " + lower + " to " + upper +
              (truncated ? ", as truncation leaves it open" : "") +
              ". Take it with its bounds from entry(state), or " +
              (truncated ? "lower negligible, raise max_states or give value_range"
                         : "solve in a wider type, such as long double"));
}

/// A bare infinity would pass for a true one.
template <Number T>
bool overflows([[maybe_unused]] const Answer& entry) {
  if constexpr (FloatingNumber<T>)
    return infinite_sign(entry) == 0 && !to_wide(to_number<T>(entry)).finite();
  return false;
}

/// A solution with the states that its nodes stand for.
template <class State>
struct Solved {
  Solution solution;
  std::shared_ptr<const StateStore<State>> store;

  /// `no_node` if that column has no entry for the state.
  Node find(const State& state, std::size_t column = 0) const {
    const Node node = store->find(state);
    return node != no_node && solution.columns[column]->has(node) ? node : no_node;
  }

  /// A state with no entry has the number 0.
  template <Number T>
  Answer answer(const State& state, std::size_t column = 0) const {
    const Node node = find(state, column);
    return bounded(solution,
                   node == no_node ? zero_in(kind_of<T>()) : solution.columns[column]->at(node));
  }

  template <Number T>
  Result<T> entry(const State& state, std::size_t column = 0) const {
    // A pull knows only how often the frontier is reached from the start.
    Answer dropped = solution.has_frontier ? Estimate{1.0, 0.0, 1.0} : solution.dropped;
    return result_of<T>(
        answer<T>(state, column),
        {solution.method, solution.states, solution.accuracy.tolerance, std::move(dropped)});
  }

  /// Throws unless the bounds show it to be known.
  template <Number T>
  T number(const State& state, std::size_t column = 0) const {
    if constexpr (std::same_as<T, double>) {
      if (const Node node = find(state, column); node != no_node) {
        if (const auto known = known_double(solution, *solution.columns[column], node))
          return *known;
      }
    }
    const Answer found = answer<T>(state, column);
    if (!is_known(solution, found) || overflows<T>(found))
      reject_unknown(solution, "state " + describe(state), found);
    return to_number<T>(found);
  }

  /// Those of the first column; in order, if State has `<`.
  std::vector<State> states() const {
    std::vector<State> all;
    for (const Node node : listed_states(solution)) all.push_back(store->state(node));
    if constexpr (std::totally_ordered<State>) std::sort(all.begin(), all.end());
    return all;
  }

  template <Number T>
  std::vector<std::pair<State, T>> numbers() const {
    const Answer unlisted = bounded(solution, zero_in(kind_of<T>()));
    if (!is_known(solution, unlisted)) reject_unknown(solution, "each state left out", unlisted);
    std::vector<std::pair<State, T>> all;
    for (const auto& state : states()) all.emplace_back(state, number<T>(state));
    return all;
  }
};

}  // namespace probdp::detail
