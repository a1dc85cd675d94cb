// What pull and push add to a Result.
#pragma once

#include <mutex>

#include "probdp/engine/solved.hpp"

namespace probdp {
namespace detail {

/// The actions that each state offers, so that a result need not call the model.
template <class Action>
struct Offers {
  Table<std::size_t> first;  // a state's place in `actions`, from 1
  std::vector<Action> actions;

  /// For those states, which are in order, while it is empty.
  void make_room(std::span<const Node> states) {
    actions.reserve(2 * states.size());
    const bool are_dense = !states.empty() && states.back() / 2 < states.size();
    if (are_dense) first.flatten(states.back() + std::size_t{1}, true);
  }
};

/// Set before main if the program calls `action_value` on such a result: compiling that call
/// instantiates `note_action_values`. A result keeps no model to find them from later, and other
/// programs should not pay for them.
template <class State, class Action, Number T>
inline bool asks_action_values = false;
template <class State, class Action, Number T>
inline const bool note_action_values = (asks_action_values<State, Action, T> = true);

}  // namespace detail

/// Adds the value of each state that was solved.
template <class State, Number T>
class PullResult : public Result<T> {
 public:
  /// The value of starting in `state`, at `step` of a step limit; any step but 0 needs
  /// `Options::keep_steps`. O(1). Throws on a state that was never solved for that step, or whose
  /// bounds are too wide for a bare number.
  T at(const State& state, std::int64_t step = 0) const {
    return solved_.template number<T>(state, column_with(state, step));
  }

  /// The same as a result, with bounds of its own however wide they are.
  Result<T> entry(const State& state, std::int64_t step = 0) const {
    return solved_.template entry<T>(state, column_with(state, step));
  }

  /// Each state that was solved for step 0, with its value; in order, if State has `<`.
  std::vector<std::pair<State, T>> values() const { return solved_.template numbers<T>(); }

  explicit PullResult(const detail::Solved<State>& solved)
      : Result<T>(solved.solution), solved_(solved) {}

 protected:
  const detail::Solved<State>& solved() const { return solved_; }

  /// The column for `step`, which must have an entry for `state`.
  std::size_t column_with(const State& state, std::int64_t step) const {
    const std::size_t column = column_for(*solved_.solution, step);
    if (solved_.find(state, column) == detail::no_node)
      reject_unsolved(*solved_.solution, detail::describe(state), step);
    return column;
  }

 private:
  detail::Solved<State> solved_;
};

/// Adds the best action in each state that was solved.
template <class State, class Action, Number T>
class ChoiceResult : public PullResult<State, T> {
 public:
  /// An action that attains `at(state, step)`; in floating point, to within the bounds. O(1).
  /// Throws where those are too wide to tell a good action from a poor one.
  Action action(const State& state, std::int64_t step = 0) const {
    const detail::Solution& solution = *this->solved().solution;
    const std::size_t column = this->column_with(state, step);
    const detail::Node node = this->solved().find(state, column);
    const detail::Decision decision = solution.policy[column].get(node);
    const bool unproven = decision.doubtful || solution.has_frontier;
    if (unproven && !is_known(solution, *solution.columns[column], node)) {
      reject_unknown(solution, "state " + detail::describe(state),
                     entry_at(solution, column, node, detail::kind_of<T>()));
    }
    if (!decision.made) reject_undecided(solution, detail::describe(state));
    return offers_->actions[offers_->first.get(node) - 1 + decision.action];
  }

  /// The value of taking `action` once, and playing best afterwards. What it loses against
  /// `entry(state, step)` is the cost of that mistake. O(the state's actions).
  Result<T> action_value(const State& state, const Action& action, std::int64_t step = 0) const
    requires std::equality_comparable<Action>
  {
    static_cast<void>(&detail::note_action_values<State, Action, T>);
    const detail::Solution& solution = *this->solved().solution;
    const std::size_t column = this->column_with(state, step);
    const detail::Node node = this->solved().find(state, column);
    if (!solution.policy[column].get(node).made)
      reject_undecided(solution, detail::describe(state));
    const detail::RowSpan places = action_places(solution, column, node);
    const auto first =
        offers_->actions.begin() + static_cast<std::ptrdiff_t>(offers_->first.get(node) - 1);
    const auto last = first + places.size();
    const auto found = std::find(first, last, action);
    if (found == last) {
      throw Error("state " + detail::describe(state) + " does not offer " +
                  detail::describe(action) + ", only " +
                  detail::describe(std::vector<Action>(first, last)));
    }
    const auto place = places.first + static_cast<detail::Node>(found - first);
    return detail::result_of<T>(action_entry(solution, column, place), origin_of_entries(solution));
  }

  /// Each state that takes an action at step 0, with that action; in order, if State has `<`.
  std::vector<std::pair<State, Action>> policy() const {
    const detail::Solved<State>& solved = this->solved();
    std::vector<std::pair<State, Action>> all;
    for (const auto& state : solved.states()) {
      if (solved.solution->policy[0].get(solved.find(state)).made)
        all.emplace_back(state, action(state));
    }
    return all;
  }

  ChoiceResult(const detail::Solved<State>& solved,
               const detail::Shared<detail::Offers<Action>>& offers)
      : PullResult<State, T>(solved), offers_(offers) {}

 private:
  detail::Shared<detail::Offers<Action>> offers_;
};

/// Adds where the process stopped.
template <class State, Number T>
class PushResult : public Result<T> {
 public:
  using Distribution = std::vector<std::pair<State, T>>;

  /// The chance of stopping in `state`, absorbed or at the step limit. O(1). Throws if its bounds
  /// are too wide for a bare number.
  T chance(const State& state) const { return whole().template number<T>(state); }

  /// The same as a result, with bounds of its own however wide they are.
  Result<T> entry(const State& state) const { return whole().template entry<T>(state); }

  /// The chance of being in `state` after `step` steps, runs that stopped there before included.
  /// Needs `Options::keep_steps`.
  T chance(const State& state, std::int64_t step) const {
    return whole().template number<T>(state, course_column(*whole().solution, step));
  }
  Result<T> entry(const State& state, std::int64_t step) const {
    return whole().template entry<T>(state, course_column(*whole().solution, step));
  }

  /// Each state where the process can stop, with its chance; in order, if State has `<`.
  const Distribution& distribution() const& {
    const detail::Solved<State>& solved = whole();
    const std::scoped_lock lock(pushed_->filling);
    if (!pushed_->distribution) pushed_->distribution = solved.template numbers<T>();
    return *pushed_->distribution;
  }

  Distribution distribution() const&& { return whole().template numbers<T>(); }

  /// The chance that the step limit came before absorption.
  T unfinished() const {
    const detail::Solution& solution = *pushed_->solved.solution;
    const detail::Answer chance = bounded(solution, solution.unfinished);
    if (solution.met_bounds && !is_known(solution, chance))
      reject_unknown(solution, "the unfinished runs", chance);
    return detail::to_number<T>(chance);
  }

  /// `again` solves without the model's shortcut, which knows values but not where runs end.
  PushResult(detail::Solved<State> solved, std::function<detail::Solved<State>()> again)
      : PushResult(detail::share<Pushed>(std::move(solved), std::move(again))) {}

 private:
  struct Pushed {
    Pushed(detail::Solved<State> first, std::function<detail::Solved<State>()> second)
        : solved(std::move(first)), again(std::move(second)) {}

    detail::Solved<State> solved;
    std::function<detail::Solved<State>()> again;
    mutable std::mutex filling;  // the two below, when they are first needed
    mutable std::optional<detail::Solved<State>> redone;
    mutable std::optional<Distribution> distribution;
  };

  explicit PushResult(const detail::Shared<Pushed>& pushed)
      : Result<T>(pushed->solved.solution), pushed_(pushed) {}

  const detail::Solved<State>& whole() const {
    if (!pushed_->solved.solution->cut_short) return pushed_->solved;
    const std::scoped_lock lock(pushed_->filling);
    if (!pushed_->redone) pushed_->redone = pushed_->again();
    return *pushed_->redone;
  }

  detail::Shared<Pushed> pushed_;
};

}  // namespace probdp
