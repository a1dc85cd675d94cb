#pragma once

#include "probdp/model/coordinates.hpp"
#include "probdp/model/outcomes.hpp"

namespace probdp::detail {

struct NoReward {};

/// The `next` that a model's `transitions` and `starts` receive. It checks the types of what it is
/// given and passes it to an engine's Sink.
template <class State, class Sink>
class Next {
 public:
  explicit Next(Sink& sink) : sink_(sink) {}
  Next(const Next&) = delete;
  Next& operator=(const Next&) = delete;
  ~Next() = default;

  void operator()(const State& state) const { sink_.edge(state, Ratio(1), NoReward{}); }

  template <class P>
  void operator()(const State& state, const P& chance) const {
    if constexpr (check_chance<P>()) sink_.edge(state, chance, NoReward{});
  }

  template <class P, class R>
  void operator()(const State& state, const P& chance, const R& reward) const {
    if constexpr (check_chance<P>() && check_reward<R>()) sink_.edge(state, chance, reward);
  }

  void otherwise(const State& state) const { sink_.rest(state, NoReward{}); }

  template <class R>
  void otherwise(const State& state, const R& reward) const {
    if constexpr (check_reward<R>()) sink_.rest(state, reward);
  }

  template <class P = Ratio>
  void uniform(const State& first, const State& last, const P& total = Ratio(1)) const {
    static_assert(Lattice<State>,
                  "probdp: next.uniform needs a State made of integers, such as int or Point<N>. "
                  "Call next(state, Ratio{1, count}) for each state instead");
    if constexpr (Lattice<State> && check_chance<P>()) sink_.range(first, last, total);
  }

  template <class F>
  void draw(const Outcomes& outcomes, const F& to_state) const {
    constexpr bool callable = requires { (*this)(to_state(0)); };
    static_assert(callable,
                  "probdp: next.draw needs a function from the outcome, an int, to a State");
    if constexpr (callable) {
      for (const auto& [value, chance] : outcomes) {
        chance.kind() == Given::Kind::ratio ? (*this)(to_state(value), chance.ratio())
                                            : (*this)(to_state(value), chance);
      }
    }
  }

 private:
  Sink& sink_;
};

/// Passes everything on to another `next`, less the rewards.
template <class Outer>
struct DropRewards {
  Outer& next;

  void edge(const auto& state, const auto& chance, const auto& /*reward*/) { next(state, chance); }
  void rest(const auto& state, const auto& /*reward*/) { next.otherwise(state); }
  void range(const auto& first, const auto& last, const auto& total) {
    next.uniform(first, last, total);
  }
};

struct IgnoreAll {
  void edge(const auto&... /*all*/) {}
  void rest(const auto&... /*all*/) {}
  void range(const auto&... /*all*/) {}
};

}  // namespace probdp::detail
