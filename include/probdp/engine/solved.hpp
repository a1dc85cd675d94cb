// The entries of a solution by state, in the caller's number type.
#pragma once

#include <algorithm>

#include "probdp/engine/result.hpp"
#include "probdp/solve/entries.hpp"
#include "probdp/source/state_store.hpp"

namespace probdp::detail {

[[noreturn]] void reject_unknown(const Solution& solution, const std::string& whose,
                                 const Answer& entry);

/// The column that holds a pull's values for `step`. Throws if there is none.
std::size_t column_for(const Solution& solution, std::int64_t step);

/// The same for a push's chances after so many steps.
std::size_t course_column(const Solution& solution, std::int64_t step);

/// Of the values of a state's actions, and one of those with its bounds.
RowSpan action_places(const Solution& solution, std::size_t column, Node state);
Answer action_entry(const Solution& solution, std::size_t column, Node place);

[[noreturn]] void reject_unsolved(const Solution& solution, const std::string& state,
                                  std::int64_t step);
[[noreturn]] void reject_undecided(const Solution& solution, const std::string& state);

/// With its bounds. `no_node` stands for a state with no entry, which has the number 0.
Answer entry_at(const Solution& solution, std::size_t column, Node node, Arithmetic::Kind kind);

Origin origin_of_entries(const Solution& solution);

/// Throws unless the states with no entry are known to have the number 0.
void require_whole_list(const Solution& solution, Arithmetic::Kind kind);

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
  Shared<Solution> solution;
  Shared<StateStore<State>> store;

  /// `no_node` if that column has no entry for the state.
  Node find(const State& state, std::size_t column = 0) const {
    const Node node = store->find(state);
    return node != no_node && solution->columns[column]->has(node) ? node : no_node;
  }

  template <Number T>
  Result<T> entry(const State& state, std::size_t column = 0) const {
    return result_of<T>(entry_at(*solution, column, find(state, column), kind_of<T>()),
                        origin_of_entries(*solution));
  }

  /// Throws unless the bounds show it to be known.
  template <Number T>
  T number(const State& state, std::size_t column = 0) const {
    const Node node = find(state, column);
    if constexpr (std::same_as<T, double>) {
      if (node != no_node) {
        if (const auto known = known_double(*solution, *solution->columns[column], node))
          return *known;
      }
    }
    const Answer found = entry_at(*solution, column, node, kind_of<T>());
    if (!is_known(*solution, found) || overflows<T>(found))
      reject_unknown(*solution, "state " + describe(state), found);
    return to_number<T>(found);
  }

  /// Those of the first column; in order, if State has `<`.
  std::vector<State> states() const {
    std::vector<State> all;
    for (const Node node : listed_states(*solution)) all.push_back(store->state(node));
    if constexpr (std::totally_ordered<State>) std::sort(all.begin(), all.end());
    return all;
  }

  template <Number T>
  std::vector<std::pair<State, T>> numbers() const {
    require_whole_list(*solution, kind_of<T>());
    std::vector<std::pair<State, T>> all;
    for (const auto& state : states()) all.emplace_back(state, number<T>(state));
    return all;
  }
};

}  // namespace probdp::detail
