// One model, many questions.
#pragma once

#include <algorithm>
#include <utility>

#include "probdp/model/check_trait.hpp"

namespace probdp {
namespace detail {

/// Forwards the members that every adapter keeps.
template <class M>
class Forwarder {
 public:
  using probdp_adapter = void;
  using State = StateOf<M>;
  static constexpr bool probdp_has_discount = HasDiscount<M>;
  static constexpr bool probdp_has_event = HasEvent<M>;

  explicit Forwarder(M model) : model_(std::move(model)) {}

  State start() const
    requires HasStart<M>
  {
    return model_.start();
  }
  void starts(auto& next) const
    requires HasStarts<M>
  {
    model_.starts(next);
  }
  decltype(auto) probdp_starts() const
    requires ListsStarts<M>
  {
    return model_.probdp_starts();
  }
  bool absorbing(const State& state) const { return model_.absorbing(state); }
  auto space() const
    requires HasSpace<M>
  {
    return Box<State>(model_.space());
  }
  auto steps() const
    requires HasSteps<M>
  {
    return model_.steps();
  }
  decltype(auto) moves() const
    requires HasMoves<M>
  {
    return model_.moves();
  }
  std::string name(const State& state) const
    requires HasName<M>
  {
    return state_name(model_, state);
  }

  /// Calls `visit` with each factor.
  void probdp_discounts([[maybe_unused]] const auto& visit) const {
    if constexpr (HasDiscount<M>) model_.probdp_discounts(visit);
  }
  bool probdp_event([[maybe_unused]] const State& state) const {
    if constexpr (HasEvent<M>) return model_.probdp_event(state);
    return true;
  }

 protected:
  const M& inner() const { return model_; }
  M& inner() { return model_; }

 private:
  M model_;
};

template <class M>
class ChoiceForwarder : public Forwarder<M> {
 public:
  using Forwarder<M>::Forwarder;
};

template <HasAction M>
class ChoiceForwarder<M> : public Forwarder<M> {
 public:
  using Forwarder<M>::Forwarder;
  using Action = ActionOf<M>;

  void actions(const StateOf<M>& state, auto& offer) const { this->inner().actions(state, offer); }
  Objective objective(const StateOf<M>& state) const { return this->inner().objective(state); }
};

/// A model less its payoff, its shortcut, the rewards of its states and, unless it `Collects`,
/// those of its transitions.
template <class M, bool Collects = false>
class Dynamics : public ChoiceForwarder<M> {
 public:
  using ChoiceForwarder<M>::ChoiceForwarder;
  using State = StateOf<M>;

  void transitions(const State& state, auto& next) const
    requires(Untimed<M> && !HasAction<M>)
  {
    forward(state, {}, 0, next);
  }
  void transitions(const State& state, std::int64_t step, auto& next) const
    requires(Timed<M> && !HasAction<M>)
  {
    forward(state, {}, step, next);
  }
  void transitions(const State& state, const ActionOf<M>& action, auto& next) const
    requires(Untimed<M> && HasAction<M>)
  {
    forward(state, action, 0, next);
  }
  void transitions(const State& state, const ActionOf<M>& action, std::int64_t step,
                   auto& next) const
    requires(Timed<M> && HasAction<M>)
  {
    forward(state, action, step, next);
  }

 private:
  template <class Outer>
  void forward(const State& state, const ActionOf<M>& action, std::int64_t step,
               Outer& next) const {
    if constexpr (Collects) {
      call_transitions(this->inner(), state, action, step, next);
    } else {
      DropRewards<Outer> sink{next};
      Next<State, DropRewards<Outer>> filtered(sink);
      call_transitions(this->inner(), state, action, step, filtered);
    }
  }
};

template <class F, class... Arguments>
concept GivesAmount = requires(const F& f, const Arguments&... arguments) {
  { f(arguments...) } -> Amount;
};

template <class F, class M>
concept PayoffFor = GivesAmount<F, StateOf<M>>;

template <class F, class M>
concept RewardFor = PayoffFor<F, M> || (HasAction<M> && GivesAmount<F, StateOf<M>, ActionOf<M>>);

template <class M, class F>
class WithPayoff : public Dynamics<M> {
 public:
  WithPayoff(M model, F f) : Dynamics<M>(std::move(model)), f_(std::move(f)) {}

  auto payoff(const StateOf<M>& state) const { return f_(state); }

 private:
  F f_;
};

template <class M, class F>
class WithReward : public Dynamics<M> {
 public:
  WithReward(M model, F f) : Dynamics<M>(std::move(model)), f_(std::move(f)) {}

  auto reward(const StateOf<M>& state) const
    requires GivesAmount<F, StateOf<M>>
  {
    return f_(state);
  }
  auto reward(const StateOf<M>& state, const ActionOf<M>& action) const
    requires(!GivesAmount<F, StateOf<M>>)
  {
    return f_(state, action);
  }

 private:
  F f_;
};

template <class F, class Result, class... Arguments>
concept Gives = requires(const F& f, const Arguments&... arguments) {
  { f(arguments...) } -> std::convertible_to<Result>;
};

template <class F, class M>
concept SteadyPolicy = Gives<F, ActionOf<M>, StateOf<M>>;

template <class F, class M>
concept PolicyFor =
    HasAction<M> && (SteadyPolicy<F, M> || Gives<F, ActionOf<M>, StateOf<M>, std::int64_t>);

template <class M, class F>
class WithPolicy : public Forwarder<M> {
 public:
  using State = StateOf<M>;

  WithPolicy(M model, F f) : Forwarder<M>(std::move(model)), f_(std::move(f)) {}

  void transitions(const State& state, auto& next) const
    requires(Untimed<M> && SteadyPolicy<F, M>)
  {
    call_transitions(this->inner(), state, offered(state, 0), 0, next);
  }
  void transitions(const State& state, std::int64_t step, auto& next) const
    requires(Timed<M> || !SteadyPolicy<F, M>)
  {
    call_transitions(this->inner(), state, offered(state, step), step, next);
  }
  auto payoff(const State& state) const
    requires HasPayoff<M>
  {
    return this->inner().payoff(state);
  }
  auto reward(const State& state) const
    requires(HasReward<M> && SteadyPolicy<F, M>)
  {
    return call_reward(this->inner(), state, choose(state, 0), 0);
  }
  auto timed_reward(const State& state, std::int64_t step) const
    requires(HasReward<M> && !SteadyPolicy<F, M>)
  {
    return call_reward(this->inner(), state, choose(state, step), step);
  }

  void probdp_fit(RunRules rules)
    requires FitsRules<M>
  {
    this->inner().probdp_fit(rules);
  }

 private:
  ActionOf<M> choose(const State& state, [[maybe_unused]] std::int64_t step) const {
    if constexpr (SteadyPolicy<F, M>) {
      return f_(state);
    } else {
      return f_(state, step);
    }
  }

  ActionOf<M> offered(const State& state, std::int64_t step) const {
    ActionOf<M> action = choose(state, step);
    if constexpr (std::equality_comparable<ActionOf<M>>) {
      std::vector<ActionOf<M>> all;
      Offer offer(all);
      this->inner().actions(state, offer);
      if (std::find(all.begin(), all.end(), action) == all.end()) {
        throw Error("state " + state_name(this->inner(), state) + ": the policy picks " +
                    describe(action) + ", but actions() offers only " + describe(all));
      }
    }
    return action;
  }

  F f_;
};

/// Stands in for an adapted model that was already reported as wrong, so that nothing else is.
struct Placeholder {
  using State = int;
  static State start() { return 0; }
  static bool absorbing(State /*state*/) { return true; }
  static void transitions(State /*state*/, auto& /*next*/) {}
};

template <bool Valid, template <class, class> class Adapted, class M, class F>
auto adapt([[maybe_unused]] M model, [[maybe_unused]] F f) {
  if constexpr (Valid) {
    return Adapted<M, F>(std::move(model), std::move(f));
  } else {
    return Placeholder{};
  }
}

}  // namespace detail

/// A state as messages and tables show it: by the model's `name`, or else field by field.
template <detail::HasState M>
std::string name_of(const M& model, const typename M::State& state) {
  return detail::state_name(model, state);
}

/// A copy of `model` that pays `f(state)` where it stops, and has no other payoff or reward.
template <detail::ModelClass M, std::copy_constructible F>
auto with_payoff(M model, F f) {
  constexpr bool valid = detail::check_trait<M>();
  constexpr bool callable = detail::PayoffFor<F, M>;
  static_assert(!valid || callable,
                "probdp: with_payoff needs a function like [](State s) { return 1; }");
  return detail::adapt < valid && callable, detail::WithPayoff > (std::move(model), std::move(f));
}

/// A copy of `model` that collects `f(state)` or `f(state, action)` on each step, and nothing else.
template <detail::ModelClass M, std::copy_constructible F>
auto with_reward(M model, F f) {
  constexpr bool valid = detail::check_trait<M>();
  constexpr bool callable = detail::RewardFor<F, M>;
  static_assert(!valid || callable,
                "probdp: with_reward needs a function like [](State s) { return 1; }");
  return detail::adapt < valid && callable, detail::WithReward > (std::move(model), std::move(f));
}

/// A copy of `model` with no choices left: it takes the action `f(state)` or `f(state, step)`.
template <detail::ModelClass M, std::copy_constructible F>
auto with_policy(M model, F f) {
  constexpr bool valid = detail::check_trait<M>();
  constexpr bool callable = detail::PolicyFor<F, M>;
  static_assert(!valid || callable,
                "probdp: with_policy needs a model with choices, and a function from a State, or a "
                "State and a step, to an Action");
  return detail::adapt < valid && callable, detail::WithPolicy > (std::move(model), std::move(f));
}

/// A copy of `model` whose value is the expected number of steps.
template <detail::ModelClass M>
auto expected_steps(M model) {
  return with_reward(std::move(model), [](const auto& /*state*/) { return 1; });
}

}  // namespace probdp
