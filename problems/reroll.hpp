// Roll a die at most `rolls` times and stop when you like; you are paid the last roll.
// What is that worth?
#pragma once

#include <cstdint>
#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Reroll {
  using State = Point<2>;  // whether the roll is kept, and the face that shows
  enum class Action : std::uint8_t { keep, roll };
  friend std::ostream& operator<<(std::ostream& out, Action action) {
    return out << (action == Action::keep ? "keep" : "roll");
  }
  int rolls, faces;

  void starts(auto& next) const { next.uniform({0, 1}, {0, faces}); }
  int steps() const { return rolls - 1; }
  Box<State> space() const { return {{0, 1}, {1, faces}}; }
  void actions(State /*die*/, auto& offer) const {
    offer(Action::keep);
    offer(Action::roll);
  }
  Objective objective(State /*die*/) const { return Objective::maximize; }
  void transitions(State die, Action action, auto& next) const {
    action == Action::keep ? next({1, die[1]}) : starts(next);
  }
  bool absorbing(State die) const { return die[0] == 1; }
  int payoff(State die) const { return die[1]; }
};

}  // namespace probdp::problems
