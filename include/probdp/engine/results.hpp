#pragma once

#include <algorithm>
#include <mutex>

#include "probdp/io/decimal.hpp"
#include "probdp/solve/solution.hpp"
#include "probdp/space/state_store.hpp"

namespace probdp {
namespace detail {

template <Number T>
T number_at(const Column& column, Node state) {
  if constexpr (std::same_as<T, double>) {
    return column.nearest(state);
  } else {
    return to_number<T>(column.at(state));
  }
}

inline void require_value(bool has_value) {
  if (has_value) return;
  throw Error(
      "the model has no payoff and no reward, so it has no value. Give it payoff(State) or "
      "reward(State), or ask with_payoff(model, f) or expected_steps(model)");
}

/// A solution with the states that its nodes stand for.
template <class State>
struct Solved {
  Solution solution;
  std::shared_ptr<const StateStore<State>> store;
};

/// The nodes of the first column; in the order of their states, if State has `<`.
template <class State>
std::vector<std::pair<State, Node>> in_order(const Solved<State>& solved) {
  std::vector<std::pair<State, Node>> all;
  for (const Node node : solved.solution.columns[0]->states()) {
    all.emplace_back(solved.store->state(node), node);
  }
  if constexpr (std::totally_ordered<State>) std::sort(all.begin(), all.end());
  return all;
}

template <Number T, class State>
std::vector<std::pair<State, T>> list_numbers(const Solved<State>& solved) {
  std::vector<std::pair<State, T>> all;
  for (auto& [state, node] : in_order(solved)) {
    all.emplace_back(std::move(state), number_at<T>(*solved.solution.columns[0], node));
  }
  return all;
}

inline Answer zero_in(Arithmetic::Kind kind) {
  if (kind == Arithmetic::Kind::floating) return Estimate{};
  return kind == Arithmetic::Kind::exact ? Answer(Rational()) : Residue{};
}

/// The actions that each state offers, so that a result need not call the model.
template <class Action>
struct Offers {
  Table<std::size_t> first;  // a state's place in `actions`, from 1
  std::vector<Action> actions;
};

}  // namespace detail

/// What every engine returns. Owns all it needs, and is cheap to copy and safe to share.
template <Number T>
class Result {
 public:
  /// E[rewards + payoff]. Throws if the model has neither, or if it is infinite and T is exact.
  T value() const { return read(MPFR_RNDN); }
  /// The true value is at least this, rounding included.
  T lower() const
    requires detail::FloatingNumber<T>
  {
    return read(MPFR_RNDD);
  }
  /// The true value is at most this, rounding included.
  T upper() const
    requires detail::FloatingNumber<T>
  {
    return read(MPFR_RNDU);
  }
  /// At most the chance that `Options::negligible` left unexplored.
  T dropped() const
    requires detail::FloatingNumber<T>
  {
    return detail::to_number<T>(solution_->dropped, MPFR_RNDU);
  }
  /// -1 or +1 if the value is infinite, else 0.
  int infinite() const { return detail::infinite_sign(solution_->value); }
  /// Whether the bounds meet `Options::tolerance`. Always true in exact types.
  bool tight() const {
    return solution_->tight && !(detail::FloatingNumber<T> && detail::fast_math_in_program);
  }
  /// The method that ran, in words for people.
  const std::string& method() const { return solution_->method; }
  /// How many states it ran on.
  std::uint64_t states() const { return solution_->states; }

  /// The value and, in floating point, its bounds.
  friend std::ostream& operator<<(std::ostream& out, const Result& result) {
    detail::require_value(result.solution_->has_value);
    const long digits = detail::is_big_float<T> ? std::numeric_limits<T>::digits10 : 0;
    const auto [value, lower, upper] = detail::answer_text(result.solution_->value, digits, false);
    return lower.empty() || detail::fast_math_in_program
               ? out << value
               : out << value << " in [" << lower << ", " << upper << ']';
  }

  explicit Result(std::shared_ptr<const detail::Solution> solution)
      : solution_(std::move(solution)) {}

 private:
  T read(mpfr_rnd_t mode) const {
    detail::require_value(solution_->has_value);
    if (mode != MPFR_RNDN) detail::require_ieee_arithmetic();
    return detail::to_number<T>(solution_->value, mode);
  }

  std::shared_ptr<const detail::Solution> solution_;
};

namespace detail {

/// One entry of a table, which is never negative, as a result of its own.
template <Number T>
Result<T> result_of(Answer answer, std::string method, std::uint64_t states, double tolerance) {
  auto solution = std::make_shared<Solution>();
  if constexpr (FloatingNumber<T>) {
    if (auto* x = std::get_if<Estimate>(&answer)) x->lower = std::max(x->lower, Wide());
    const Estimate rounded{
        {}, to_wide(to_number<T>(answer, MPFR_RNDD)), to_wide(to_number<T>(answer, MPFR_RNDU))};
    solution->tight =
        infinite_sign(answer) != 0 || rounded.width() <= rounded.least_size() * tolerance;
  }
  solution->value = std::move(answer);
  solution->method = std::move(method);
  solution->states = states;
  return Result<T>(std::move(solution));
}

}  // namespace detail

/// Adds the value of each state that was solved.
template <class State, Number T>
class PullResult : public Result<T> {
 public:
  /// The value of starting in `state`, at `step` of a step limit; any step but 0 needs
  /// `Options::keep_steps`. O(1). Throws on a state that was never solved for that step.
  T at(const State& state, std::int64_t step = 0) const {
    const detail::Node node = solved_node(state, step);
    return detail::number_at<T>(*solved_->solution.columns[layer(step)], node);
  }

  /// Each state that was solved for step 0, with its value; in order, if State has `<`.
  std::vector<std::pair<State, T>> values() const { return detail::list_numbers<T>(*solved_); }

  explicit PullResult(const std::shared_ptr<const detail::Solved<State>>& solved)
      : Result<T>({solved, &solved->solution}), solved_(solved) {}

 protected:
  const detail::Solved<State>& solved() const { return *solved_; }

  std::size_t layer(std::int64_t step) const {
    const detail::Solution& solution = solved_->solution;
    if (step != 0 && !solution.steps) throw Error("there is no step limit, so leave out the step");
    if (step < 0 || step > solution.steps.value_or(0)) {
      throw Error("step " + std::to_string(step) + " is not between 0 and the step limit");
    }
    if (step != 0 && !solution.kept_steps) {
      throw Error("only step 0 was kept; set Options::keep_steps");
    }
    return std::min(static_cast<std::size_t>(step), solution.columns.size() - 1);
  }

  detail::Node solved_node(const State& state, std::int64_t step) const {
    const detail::Node node = solved_->store->find(state);
    const detail::Column& column = *solved_->solution.columns[layer(step)];
    if (node == detail::no_node || !column.has(node)) {
      throw Error("state " + detail::describe(state) + " was never solved" +
                  (solved_->solution.steps ? " for step " + std::to_string(step) : "") +
                  ": the value does not depend on it, or truncation leaves it open. Start there, "
                  "or list it in starts()");
    }
    return node;
  }

 private:
  std::shared_ptr<const detail::Solved<State>> solved_;
};

/// Adds the best action in each state that was solved.
template <class State, class Action, Number T>
class ChoiceResult : public PullResult<State, T> {
 public:
  /// An action that attains `at(state, step)`; in floating point, to within the bounds. O(1).
  Action action(const State& state, std::int64_t step = 0) const {
    const detail::Node node = this->solved_node(state, step);
    const detail::Decision decision = (*policy_)[this->layer(step)].get(node);
    if (!decision.made) {
      throw Error("the solve stopped at state " + detail::describe(state) +
                  ", so it takes no action there" +
                  (cut_short_ ? ". If bounds() stood for it, solve from there without them" : ""));
    }
    return offers_->actions[offers_->first.get(node) - 1 + decision.action];
  }

  /// Each state that takes an action at step 0, with that action; in order, if State has `<`.
  std::vector<std::pair<State, Action>> policy() const {
    std::vector<std::pair<State, Action>> all;
    for (const auto& [state, node] : detail::in_order(this->solved())) {
      if (policy_->front().get(node).made) all.emplace_back(state, action(state));
    }
    return all;
  }

  ChoiceResult(const std::shared_ptr<const detail::Solved<State>>& solved,
               std::shared_ptr<const detail::Offers<Action>> offers)
      : PullResult<State, T>(solved),
        policy_(&solved->solution.policy),
        offers_(std::move(offers)),
        cut_short_(solved->solution.cut_short) {}

 private:
  const detail::Policy* policy_;  // owned by the base
  std::shared_ptr<const detail::Offers<Action>> offers_;
  bool cut_short_;
};

/// Adds where the process stopped.
template <class State, Number T>
class PushResult : public Result<T> {
 public:
  using Distribution = std::vector<std::pair<State, T>>;

  /// The chance of stopping in `state`, absorbed or at the step limit. O(1).
  T chance(const State& state) const {
    const detail::Solved<State>& solved = whole();
    const detail::Node node = solved.store->find(state);
    const detail::Column& column = *solved.solution.columns[0];
    return node != detail::no_node && column.has(node) ? detail::number_at<T>(column, node) : T(0);
  }

  /// Each state where the process can stop, with its chance; in order, if State has `<`.
  const Distribution& distribution() const& {
    const detail::Solved<State>& solved = whole();
    std::call_once(shared_->listed,
                   [&] { shared_->distribution = detail::list_numbers<T>(solved); });
    return shared_->distribution;
  }
  Distribution distribution() const&& { return detail::list_numbers<T>(whole()); }

  /// The chance that the step limit came before absorption.
  T unfinished() const { return detail::to_number<T>(shared_->solved.solution.unfinished); }

  /// `again` solves without the model's shortcut, which knows values but not where runs end.
  PushResult(detail::Solved<State> solved, std::function<detail::Solved<State>()> again)
      : PushResult(std::make_shared<Shared>(std::move(solved), std::move(again))) {}

 private:
  struct Shared {
    Shared(detail::Solved<State> first, std::function<detail::Solved<State>()> second)
        : solved(std::move(first)), again(std::move(second)) {}

    detail::Solved<State> solved;
    std::function<detail::Solved<State>()> again;
    std::mutex redoing;
    std::optional<detail::Solved<State>> redone;
    std::once_flag listed;
    Distribution distribution;
  };

  explicit PushResult(const std::shared_ptr<Shared>& shared)
      : Result<T>({shared, &shared->solved.solution}), shared_(shared) {}

  const detail::Solved<State>& whole() const {
    if (!shared_->solved.solution.cut_short) return shared_->solved;
    const std::scoped_lock lock(shared_->redoing);
    if (!shared_->redone) shared_->redone = shared_->again();
    return *shared_->redone;
  }

  std::shared_ptr<Shared> shared_;
};

}  // namespace probdp
