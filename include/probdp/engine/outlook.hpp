// The same process, seen another way: with the future discounted, or given how it ends.
#pragma once

#include "probdp/engine/problems.hpp"

namespace probdp {
namespace detail {

/// A model less its shortcut, which is for the plain value.
template <class M>
class Unchanged : public Dynamics<M, true> {
 public:
  using Dynamics<M, true>::Dynamics;
  using State = StateOf<M>;

  auto payoff(const State& state) const
    requires HasPayoff<M>
  {
    return this->inner().payoff(state);
  }
  auto reward(const State& state) const
    requires HasStateReward<M>
  {
    return this->inner().reward(state);
  }
  auto reward(const State& state, const ActionOf<M>& action) const
    requires HasActionReward<M>
  {
    return this->inner().reward(state, action);
  }
  auto timed_reward(const State& state, std::int64_t step) const
    requires HasTimedReward<M>
  {
    return this->inner().timed_reward(state, step);
  }

  void probdp_fit(RunRules rules)
    requires FitsRules<M>
  {
    this->inner().probdp_fit(rules);
  }
  const StoredRows& stored_rows() const
    requires stores_rows<M>
  {
    return this->inner().stored_rows();
  }
  std::size_t bytes() const
    requires stores_rows<M>
  {
    return this->inner().bytes();
  }
};

/// Throws unless it is from 0 to 1.
Given checked_discount(const Given& factor);

template <class M, class Factor>
class WithDiscount : public Unchanged<M> {
 public:
  static constexpr bool probdp_has_discount = true;

  WithDiscount(M model, const Factor& factor)
      : Unchanged<M>(std::move(model)), factor_(checked_discount(as_given(factor))) {}

  void probdp_discounts(const auto& visit) const {
    Unchanged<M>::probdp_discounts(visit);
    visit(factor_);
  }

 private:
  Given factor_;
};

template <class M, class Event>
class WithEvent : public Unchanged<M> {
 public:
  static constexpr bool probdp_has_event = true;

  WithEvent(M model, Event event) : Unchanged<M>(std::move(model)), event_(std::move(event)) {}

  bool probdp_event(const StateOf<M>& state) const {
    return Unchanged<M>::probdp_event(state) && event_(state);
  }

 private:
  Event event_;
};

template <class M, class Factor>
inline constexpr bool stores_rows<WithDiscount<M, Factor>> = stores_rows<M>;
template <class M, class Event>
inline constexpr bool stores_rows<WithEvent<M, Event>> = stores_rows<M>;

template <class T>
concept DiscountFactor = AmountType<T> && !WithProof<T> && prime_of<T> == 0;

template <class F, class M>
concept EventOf = Gives<F, bool, StateOf<M>>;

}  // namespace detail

/// A copy of `model` in which what is collected or paid after t steps counts `factor`^t. Its runs,
/// and so where and when they stop, are the model's own.
template <detail::ModelClass M, std::copy_constructible Factor>
auto with_discount(M model, Factor factor) {
  constexpr bool valid = detail::check_trait<M>();
  constexpr bool is_factor = detail::DiscountFactor<Factor>;
  static_assert(!valid || is_factor,
                "probdp: with_discount needs a factor from 0 to 1, as a Ratio, a Rational or a "
                "double");
  constexpr bool can_adapt = valid && is_factor;
  return detail::adapt<can_adapt, detail::WithDiscount>(std::move(model), std::move(factor));
}

/// A copy of `model`, given that it stops in a state where `event(state)` holds: absorbed, or as
/// the steps run out. Asking anything of it throws if no run does.
template <detail::ModelClass M, std::copy_constructible F>
auto given(M model, F event) {
  constexpr bool valid = detail::check_chain<M>();
  constexpr bool callable = detail::EventOf<F, M>;
  static_assert(!valid || callable,
                "probdp: given needs a function like [](State s) { return s == 6; }");
  constexpr bool can_adapt = valid && callable;
  return detail::adapt<can_adapt, detail::WithEvent>(std::move(model), std::move(event));
}

}  // namespace probdp
