// Tables as a model on the trait, in each form that the trait allows.
#pragma once

#include <memory>

#include "tables.hpp"

namespace net {

/// What a model declares, beyond its State.
struct Form {
  bool box = false;
  bool choices = false;
  bool timed = false;
  bool moves = false;
  bool shortcuts = false;
  bool given = false;
  bool discounted = false;
  bool proven = false;  // its payoffs and rewards have only bounds
};

__extension__ using Huge = __int128;

template <class State>
inline constexpr std::size_t axes_of = 1;
template <std::size_t N>
inline constexpr std::size_t axes_of<Point<N>> = N;

/// Huge states lie around 2^64.
template <class State>
State state_from(const Cell& at, bool is_offset = false) {
  if constexpr (std::same_as<State, int>) {
    return at[2];
  } else if constexpr (std::same_as<State, Huge>) {
    return (is_offset ? 0 : Huge{1} << 64U) + at[2];
  } else {
    State state;
    for (std::size_t i = 0; i < axes_of<State>; ++i) state[i] = at.at(3 - axes_of<State> + i);
    return state;
  }
}

template <class State>
State state_at(const Grid& grid, Cell at) {
  for (std::size_t i = 0; i < 3; ++i) at.at(i) += grid.origin.at(i);
  return state_from<State>(at);
}

template <class State>
State state_of(const Grid& grid, int number) {
  return state_at<State>(grid, grid.cell(number));
}

template <class State>
int number_of(const Grid& grid, const State& state) {
  Cell at = grid.origin;
  if constexpr (axes_of<State> == 1) {
    at[2] = static_cast<int>(state - state_from<State>({}));
  } else {
    for (std::size_t i = 0; i < axes_of<State>; ++i) at.at(3 - axes_of<State> + i) = state[i];
  }
  for (std::size_t i = 0; i < 3; ++i) {
    at.at(i) -= grid.origin.at(i);
    if (at.at(i) < 0 || at.at(i) >= grid.extent.at(i))
      throw std::logic_error("a state off the grid");
  }
  return grid.number(at);
}

/// Calls `use` with the chance of an arc, in the type that it is written in.
void with_chance(const Arc& arc, auto use) {
  switch (arc.written) {
    case Written::ratio: return use(arc.as_ratio);
    case Written::rational: return use(arc.chance);
    case Written::proven: return use(arc.as_proven);
    case Written::single: return use(static_cast<float>(arc.as_real));
    case Written::real: return use(arc.as_real);
    case Written::extended: return use(static_cast<long double>(arc.as_real));
    case Written::big_float: return use(BigFloat<30>(arc.as_real));
  }
}

template <class S, Form Has>
class Modelled {
 public:
  using State = S;

  explicit Modelled(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

  void starts(auto& next) const { write<false>(tables_->starts, next); }
  bool absorbing(State s) const { return tables_->absorbing(number(s)); }
  auto payoff(State s) const { return amount(tables_->payoffs[number(s)]); }
  std::string name(State s) const { return std::to_string(number(s)); }

 protected:
  const Tables& tables() const { return *tables_; }
  int number(State s) const { return number_of(tables_->grid, s); }
  State state(int number) const { return state_of<State>(tables_->grid, number); }

  using Amount = std::conditional_t<Has.proven, Proven<>, Ratio>;

  Amount amount(Ratio x) const {
    if constexpr (Has.proven) {
      return x == 0 ? 0 : blurred(x, tables_->lost_bits);
    } else {
      return x;
    }
  }

  Amount step_reward(State s, int action) const {
    return amount(tables_->rows[0][number(s)][action].reward);
  }

  void follow(State s, int action, std::int64_t step, auto& next) const {
    if (!tables_->may_expand[number(s)])
      throw std::logic_error("state " + name(s) + " was expanded, but cannot be reached");
    write<true>(tables_->rows[Has.timed ? static_cast<int>(step % 2) : 0][number(s)][action], next);
  }

 private:
  /// otherwise() comes second, since its place in the row is free. Inlining seven types of chance
  /// into every loop would take minutes to compile.
  template <bool Rewards>
  [[gnu::noinline]] void write(const Row& row, auto& next) const {
    for (int i = 0; i <= row.arcs.count(); ++i) {
      if (row.otherwise && i == std::min(1, row.arcs.count())) {
        const Arc& rest = *row.otherwise;
        Rewards&& rest.reward != 0 ? next.otherwise(state(rest.first), amount(rest.reward))
                                   : next.otherwise(state(rest.first));
      }
      if (i == row.arcs.count()) break;
      const Arc& arc = row.arcs[i];
      with_chance(arc, [&](const auto& chance) {
        if (arc.first != arc.last) return next.uniform(state(arc.first), state(arc.last), chance);
        if constexpr (Rewards) return next(state(arc.first), chance, amount(arc.reward));
        next(state(arc.first), chance);
      });
    }
  }

  std::shared_ptr<const Tables> tables_;
};

template <class State, Form Has>
struct Stepping : Modelled<State, Has> {
  using Modelled<State, Has>::Modelled;
  auto reward(State s) const { return this->step_reward(s, 0); }
  void transitions(State s, auto& next) const
    requires(!Has.timed)
  {
    this->follow(s, 0, 0, next);
  }
  void transitions(State s, std::int64_t step, auto& next) const
    requires(Has.timed)
  {
    this->follow(s, 0, step, next);
  }
};

template <class State, Form Has>
struct Choosing : Modelled<State, Has> {
  using Modelled<State, Has>::Modelled;
  using Action = int;
  void actions(State s, auto& offer) const {
    for (Action a = 0; a < this->tables().rows[0][this->number(s)].count(); ++a) offer(a);
  }
  Objective objective(State s) const { return this->tables().wants[this->number(s)]; }
  auto reward(State s, Action a) const { return this->step_reward(s, a); }
  void transitions(State s, Action a, auto& next) const
    requires(!Has.timed)
  {
    this->follow(s, a, 0, next);
  }
  void transitions(State s, Action a, std::int64_t step, auto& next) const
    requires(Has.timed)
  {
    this->follow(s, a, step, next);
  }
};

template <class State, Form Has>
struct Moving : Modelled<State, Has> {
  using Modelled<State, Has>::Modelled;
  Ratio reward(State s) const { return this->absorbing(s) ? Ratio() : this->step_reward(s, 0); }
  std::vector<Move<State>> moves() const {
    std::vector<Move<State>> all;
    for (int i = 0; i < this->tables().offsets.count(); ++i) {
      with_chance(this->tables().moves.arcs[i], [&](const auto& chance) {
        all.push_back({state_from<State>(this->tables().offsets[i], true), chance});
      });
    }
    return all;
  }
};

template <class M>
struct Boxed : M {
  using M::M;
  using State = typename M::State;
  Box<State> space() const {
    const Grid& grid = this->tables().grid;
    return {state_at<State>(grid, grid.box_first), state_at<State>(grid, grid.box_last)};
  }
};

template <class M>
struct Bounded : M {
  using M::M;
  std::optional<Bounds> bounds(typename M::State s) const {
    return this->tables().shortcuts[this->number(s)];
  }
};

template <class State, Form Has>
using Unboxed =
    std::conditional_t<Has.choices, Choosing<State, Has>,
                       std::conditional_t<Has.moves, Moving<State, Has>, Stepping<State, Has>>>;

template <class State, Form Has>
using Unbounded = std::conditional_t<Has.box, Boxed<Unboxed<State, Has>>, Unboxed<State, Has>>;

template <class State, Form Has>
using ModelOf =
    std::conditional_t<Has.shortcuts, Bounded<Unbounded<State, Has>>, Unbounded<State, Has>>;

/// With its adapters.
template <class State, Form Has>
auto model_of(const std::shared_ptr<const Tables>& tables) {
  const auto discounted = [&] {
    if constexpr (Has.discounted) {
      return with_discount(ModelOf<State, Has>(tables), tables->discount);
    } else {
      return ModelOf<State, Has>(tables);
    }
  };
  if constexpr (Has.given) {
    return given(discounted(),
                 [tables](const State& s) { return tables->event[number_of(tables->grid, s)]; });
  } else {
    return discounted();
  }
}

}  // namespace net
