// The members that a model may have, one concept each, and calls that hide which form it chose.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>

#include "probdp/model/box.hpp"
#include "probdp/model/next.hpp"

namespace probdp {

/// What the player who moves in a state wants of the value.
enum class Objective : std::uint8_t { maximize, minimize };

namespace detail {

template <class M>
using StateOf = typename M::State;
template <class M>
using AnyNext = Next<StateOf<M>, IgnoreAll>;

struct NoAction {};

template <class M>
concept HasAction = requires { typename M::Action; };

template <class M>
struct ActionType : std::type_identity<NoAction> {};
template <HasAction M>
struct ActionType<M> : std::type_identity<typename M::Action> {};
template <class M>
using ActionOf = typename ActionType<M>::type;

/// The `offer` that a model's `actions` receives.
template <class Action>
class Offer {
 public:
  explicit Offer(std::vector<Action>& offered) : offered_(offered) {}
  void operator()(const Action& action) const { offered_.push_back(action); }

 private:
  std::vector<Action>& offered_;
};

template <class T>
concept Amount = AmountType<std::remove_cvref_t<T>>;

template <class T>
concept Count = std::integral<std::remove_cvref_t<T>>;

template <class M>
concept HasState = requires { typename M::State; };

template <class M>
concept HasStart = requires(const M& m) {
  { m.start() } -> std::convertible_to<StateOf<M>>;
};

template <class M>
concept HasStarts = requires(const M& m, AnyNext<M>& next) { m.starts(next); };

/// Only when a file is loaded is it known how many starts it has. Several replace `start`.
template <class M>
concept ListsStarts = requires(const M& m) { m.probdp_starts(); };

template <class M>
concept HasAbsorbing = requires(const M& m, const StateOf<M>& s) {
  { m.absorbing(s) } -> std::convertible_to<bool>;
};

template <class M, class... Between>
concept TransitionsWith = requires(const M& m, const StateOf<M>& s, const Between&... between,
                                   AnyNext<M>& next) { m.transitions(s, between..., next); };

template <class M>
concept Untimed =
    (HasAction<M> && TransitionsWith<M, ActionOf<M>>) || (!HasAction<M> && TransitionsWith<M>);

template <class M>
concept Timed = (HasAction<M> && TransitionsWith<M, ActionOf<M>, std::int64_t>) ||
                (!HasAction<M> && TransitionsWith<M, std::int64_t>);

template <class M>
concept HasMoves = Lattice<StateOf<M>> && requires(const M& m) {
  { m.moves() } -> std::ranges::range;
  requires std::same_as<std::ranges::range_value_t<decltype(m.moves())>, Move<StateOf<M>>>;
};

template <class M>
concept HasSpace = requires(const M& m) {
  { m.space() } -> std::convertible_to<Box<StateOf<M>>>;
};

template <class M>
concept HasSteps = requires(const M& m) {
  { m.steps() } -> Count;
};

template <class M>
concept HasPayoff = requires(const M& m, const StateOf<M>& s) {
  { m.payoff(s) } -> Amount;
};

template <class M>
concept HasStateReward = requires(const M& m, const StateOf<M>& s) {
  { m.reward(s) } -> Amount;
};

template <class M>
concept HasActionReward =
    HasAction<M> && requires(const M& m, const StateOf<M>& s, const ActionOf<M>& a) {
      { m.reward(s, a) } -> Amount;
    };

/// Adapters declare every member and switch off those that do not apply.
template <class M>
concept Adapter = requires { typename M::probdp_adapter; };

/// The reward of an action that a policy picks by the step.
template <class M>
concept HasTimedReward =
    Adapter<M> && requires(const M& m, const StateOf<M>& s) { m.timed_reward(s, 0); };

template <class M>
concept HasReward = HasStateReward<M> || HasActionReward<M> || HasTimedReward<M>;

/// What a solve is asked, as far as a loaded model must know it.
struct RunRules {
  bool has_step_limit = false;
  bool must_stop = false;
  bool discounts = false;
};

template <class M>
concept HasDiscount = Adapter<M> && M::probdp_has_discount;

template <class M>
concept HasEvent = Adapter<M> && M::probdp_has_event;

/// A file does not say whether a state that only loops ends the run. That follows from the
/// question.
template <class M>
concept FitsRules = std::copy_constructible<M> && requires(M& m) { m.probdp_fit(RunRules{}); };

template <class M>
concept HasActions = HasAction<M> && requires(const M& m, const StateOf<M>& s,
                                              Offer<ActionOf<M>>& offer) { m.actions(s, offer); };

template <class M>
concept HasObjective = requires(const M& m, const StateOf<M>& s) {
  { m.objective(s) } -> std::convertible_to<Objective>;
};

template <class M>
concept HasBounds = requires(const M& m, const StateOf<M>& s) {
  { m.bounds(s) } -> std::convertible_to<std::optional<Bounds>>;
};

template <class M>
concept HasName = requires(const M& m, const StateOf<M>& s) { std::string(m.name(s)); };

template <class M>
std::string state_name(const M& model, const StateOf<M>& state) {
  if constexpr (HasName<M>) {
    return std::string(model.name(state));
  } else {
    return describe(state);
  }
}

template <class M>
void call_transitions(const M& model, const StateOf<M>& state, const ActionOf<M>& action,
                      std::int64_t step, auto& next) {
  if constexpr (HasAction<M> && Timed<M>) {
    model.transitions(state, action, step, next);
  } else if constexpr (HasAction<M>) {
    model.transitions(state, action, next);
  } else if constexpr (Timed<M>) {
    model.transitions(state, step, next);
  } else {
    model.transitions(state, next);
  }
}

template <class M>
auto call_reward(const M& model, const StateOf<M>& state, const ActionOf<M>& action,
                 [[maybe_unused]] std::int64_t step) {
  if constexpr (HasTimedReward<M>) {
    return model.timed_reward(state, step);
  } else if constexpr (HasActionReward<M>) {
    return model.reward(state, action);
  } else if constexpr (HasStateReward<M>) {
    return model.reward(state);
  } else {
    return NoReward{};
  }
}

}  // namespace detail
}  // namespace probdp
