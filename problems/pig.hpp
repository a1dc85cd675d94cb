// Pig: rolling a 1 ends the turn and forfeits its total; any other roll is added to it, and the
// player rolls again or banks. A player wins as soon as score plus turn total reaches the goal.
// Alone: the fewest expected turns. With two: the first player's chance under best play.
#pragma once

#include <cstdint>
#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Pig {
  struct State {
    int player;        // to move: 0 or 1
    int score, other;  // of that player, and of the other
    int turn;
    bool operator==(const State&) const = default;
  };
  enum class Action : std::uint8_t { roll, bank };
  friend std::ostream& operator<<(std::ostream& out, Action action) {
    return out << (action == Action::roll ? "roll" : "bank");
  }
  int goal, players;

  State start() const { return {0, 0, 0, 0}; }
  Box<State> space() const {
    return {start(), {players - 1, goal - 1, players == 1 ? 0 : goal - 1, goal - 1}};
  }
  void actions(State s, auto& offer) const {
    offer(Action::roll);
    if (s.turn > 0) offer(Action::bank);
  }
  Objective objective(State s) const {
    return players == 2 && s.player == 0 ? Objective::maximize : Objective::minimize;
  }
  void transitions(State s, Action action, auto& next) const {
    if (action == Action::bank) return next(end_turn(s, s.turn));
    next(end_turn(s, 0), Ratio{1, 6});
    next.uniform({s.player, s.score, s.other, s.turn + 2}, {s.player, s.score, s.other, s.turn + 6},
                 Ratio{5, 6});
  }
  bool absorbing(State s) const { return s.score + s.turn >= goal; }
  bool payoff(State s) const { return players == 2 && s.player == 0; }
  bool reward(State s) const { return players == 1 && s.turn == 0; }  // counts turns as they begin

  State end_turn(State s, int banked) const {
    if (players == 1) return {0, s.score + banked, 0, 0};
    return {1 - s.player, s.other, s.score + banked, 0};
  }
};

}  // namespace probdp::problems
