// Turns each mistake in a model's members into one compile error that says what to write.
#pragma once

#include "probdp/model/trait.hpp"

namespace probdp::detail {

struct TraitNames {
  int start, starts, absorbing, transitions, moves, space, steps, payoff, reward, actions,
      objective, bounds, name;
};

template <class M>
struct WithTraitNames : M, TraitNames {};

// A member of any kind, even a template or a private one, makes its name ambiguous in a class that
// also derives from TraitNames. A final class cannot be derived from, so there we try what we can.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define PROBDP_DETECT(Concept, member)                                                             \
  template <class M>                                                                               \
  concept Concept = !Adapter<M> &&                                                                 \
                    ((!std::is_final_v<M> && !requires { &WithTraitNames<M>::member; }) ||         \
                     requires { &M::member; } || requires(M& m, StateOf<M>& s) { m.member(s); } || \
                     requires(M& m, AnyNext<M>& next) { m.member(next); })
PROBDP_DETECT(NamesStart, start);
PROBDP_DETECT(NamesStarts, starts);
PROBDP_DETECT(NamesTransitions, transitions);
PROBDP_DETECT(NamesMoves, moves);
PROBDP_DETECT(NamesSpace, space);
PROBDP_DETECT(NamesSteps, steps);
PROBDP_DETECT(NamesPayoff, payoff);
PROBDP_DETECT(NamesReward, reward);
PROBDP_DETECT(NamesActions, actions);
PROBDP_DETECT(NamesObjective, objective);
PROBDP_DETECT(NamesBounds, bounds);
PROBDP_DETECT(NamesName, name);
#undef PROBDP_DETECT
// NOLINTEND(bugprone-macro-parentheses)

enum class Flaw : std::uint8_t {
  absent,
  no_state,
  state_kind,
  start,
  starts,
  two_starts,
  absorbing,
  choice,
  transitions,
  choice_transitions,
  two_transitions,
  moves,
  space,
  steps,
  payoff,
  reward,
  two_rewards,
  bounds,
  name,
};

template <class M>
consteval Flaw flaw_in_required_members() {
  if (NamesStart<M> && NamesStarts<M>) return Flaw::two_starts;
  if (NamesStarts<M> && !HasStarts<M>) return Flaw::starts;
  if (!HasStart<M> && !HasStarts<M>) return Flaw::start;
  if (!HasAbsorbing<M>) return Flaw::absorbing;
  const bool chooses = HasAction<M> || NamesActions<M> || NamesObjective<M>;
  if (chooses && !(HasActions<M> && HasObjective<M>)) return Flaw::choice;
  if ((NamesMoves<M> && NamesTransitions<M>) || (Timed<M> && Untimed<M>)) {
    return Flaw::two_transitions;
  }
  if (chooses && !Timed<M> && !Untimed<M>) return Flaw::choice_transitions;
  if (NamesMoves<M> && !HasMoves<M>) return Flaw::moves;
  if (!HasMoves<M> && !Timed<M> && !Untimed<M>) return Flaw::transitions;
  return Flaw::absent;
}

template <class M>
consteval Flaw flaw_in_optional_members() {
  if (NamesSpace<M> && !HasSpace<M>) return Flaw::space;
  if (NamesSteps<M> && !HasSteps<M>) return Flaw::steps;
  if (NamesPayoff<M> && !HasPayoff<M>) return Flaw::payoff;
  if (HasStateReward<M> && HasActionReward<M>) return Flaw::two_rewards;
  if (NamesReward<M> && !HasStateReward<M> && !HasActionReward<M>) return Flaw::reward;
  if (NamesBounds<M> && !HasBounds<M>) return Flaw::bounds;
  if (NamesName<M> && !HasName<M>) return Flaw::name;
  return Flaw::absent;
}

template <class M>
consteval Flaw first_flaw() {
  if constexpr (!HasState<M>) {
    return Flaw::no_state;
  } else if constexpr (!has_equality<StateOf<M>> || !std::copyable<StateOf<M>> ||
                       !hashable<StateOf<M>>()) {
    return Flaw::state_kind;
  } else {
    const Flaw flaw = flaw_in_required_members<M>();
    return flaw != Flaw::absent ? flaw : flaw_in_optional_members<M>();
  }
}

/// Never called. Naming it has a model's own code compiled before any reader is, so that a mistake
/// there is reported with a short trail.
template <class M>
void rehearse(const M& model, const StateOf<M>& state, const ActionOf<M>& action,
              AnyNext<M>& next) {
  if constexpr (!HasMoves<M>) call_transitions(model, state, action, 0, next);
}

/// Entry points guard their bodies with this, so that no further errors follow.
template <class M>
consteval bool check_trait() {
  constexpr Flaw flaw = first_flaw<M>();
  static_assert(flaw != Flaw::no_state, "probdp: a model needs `using State = ...;`");
  static_assert(
      flaw != Flaw::state_kind,
      "probdp: State must be an integer, enum, Point, array, pair, tuple, vector, string, "
      "or a plain struct of those with `bool operator==(const State&) const = default;`. "
      "Any other class also needs std::hash, as does one with a bit-field, a union or a padded C "
      "array");
  static_assert(flaw != Flaw::start,
                "probdp: a model needs `State start() const`, or `void starts(auto& next) const`");
  static_assert(flaw != Flaw::starts, "probdp: write `void starts(auto& next) const`");
  static_assert(flaw != Flaw::two_starts, "probdp: keep either `start` or `starts`, not both");
  static_assert(flaw != Flaw::absorbing, "probdp: a model needs `bool absorbing(State) const`");
  static_assert(flaw != Flaw::choice,
                "probdp: choices need all three of `using Action = ...;`, `void actions(State, "
                "auto& offer) const` and `Objective objective(State) const`");
  static_assert(flaw != Flaw::transitions,
                "probdp: a model needs `void transitions(State, auto& next) const`, or `auto "
                "moves() const`");
  static_assert(flaw != Flaw::choice_transitions,
                "probdp: with choices, write `void transitions(State, Action, auto& next) const`");
  static_assert(flaw != Flaw::two_transitions,
                "probdp: keep just one form of `transitions`, or `moves` alone");
  static_assert(flaw != Flaw::moves,
                "probdp: write `auto moves() const`, returning a range of Move<State>, for a State "
                "made of integers; or rename the member");
  static_assert(flaw != Flaw::space,
                "probdp: write `probdp::Box<State> space() const`, or rename the member");
  static_assert(flaw != Flaw::steps,
                "probdp: write `int steps() const` (any integer type), or rename the member");
  static_assert(
      flaw != Flaw::payoff,
      "probdp: write `auto payoff(State) const`, returning a bool, an integer, a Ratio, a "
      "Rational or a double; or rename the member");
  static_assert(flaw != Flaw::reward,
                "probdp: write `auto reward(State) const` or, with choices, `auto reward(State, "
                "Action) const`, returning a number; or rename the member");
  static_assert(
      flaw != Flaw::two_rewards,
      "probdp: keep either `reward(State)` or `reward(State, Action)`; add them up in the "
      "second");
  static_assert(flaw != Flaw::bounds,
                "probdp: write `std::optional<probdp::Bounds> bounds(State) const`, or rename the "
                "member");
  static_assert(flaw != Flaw::name,
                "probdp: write `std::string name(State) const`, or rename the member");
  if constexpr (flaw == Flaw::absent) static_cast<void>(&rehearse<M>);
  return flaw == Flaw::absent;
}

/// What entry points accept. Its members are checked inside, where the errors can be short.
template <class M>
concept ModelClass = std::is_class_v<M>;

}  // namespace probdp::detail

namespace probdp {

/// Whether a struct meets the trait described in docs/trait.md.
template <class M>
concept Model = detail::ModelClass<M> && detail::first_flaw<M>() == detail::Flaw::absent;

}  // namespace probdp
