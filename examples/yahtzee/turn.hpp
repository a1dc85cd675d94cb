// A turn of Yahtzee is a small model whose payoffs are the values of the cards that it can lead to,
// so the bounds of each solve go into the next.
#pragma once

#include <probdp/probdp.hpp>

#include "game.hpp"

namespace yahtzee {

using probdp::Proven;

/// After the first roll, dice are picked up and rolled one at a time, which takes far fewer edges
/// than all at once.
template <class T>
struct Turn {
  /// In each of three rounds, dice are rolled until five lie on the table, and then some are picked
  /// up. States are numbered so that every step leads to a higher one.
  using State = int;
  static constexpr int round_size = first_roll + last_hand + 1;
  static State rolling(int round, int hand) { return round * round_size + hand; }
  static State picking(int round, int hand) { return (round + 1) * round_size - 1 - hand; }
  static bool is_picking(State s) { return s % round_size >= first_roll; }
  static int hand_of(State s) {
    return is_picking(s) ? picking(s / round_size, s) : s % round_size;
  }

  /// The hand that is left after picking up one die, or else to roll the rest.
  using Action = int;
  static constexpr Action roll = -1;

  const Hands& hands;
  const std::vector<Proven<T>>& worth;  // of each roll, in its best box

  State start() const { return picking(0, last_hand) - 1; }
  probdp::Box<State> space() const { return {start(), picking(2, first_roll)}; }
  bool absorbing(State s) const { return s >= picking(2, last_hand); }
  const Proven<T>& payoff(State s) const { return worth[hand_of(s) - first_roll]; }
  probdp::Objective objective(State /*s*/) const { return probdp::Objective::maximize; }

  void actions(State s, auto& offer) const {
    offer(roll);
    if (!is_picking(s)) return;
    for (const int fewer : hands.smaller(hand_of(s))) offer(fewer);
  }

  void transitions(State s, Action action, auto& next) const {
    const int round = s / round_size;
    if (action != roll) return next(picking(round, action));
    if (s == start()) {
      for (int hand = first_roll; hand <= last_hand; ++hand)
        next(picking(0, hand), probdp::Ratio{hands.ways(hand), ways_to_roll});
      return;
    }
    const int hand = hand_of(s);
    if (is_picking(s)) return next(hand < first_roll ? rolling(round + 1, hand) : picking(2, hand));
    for (const int more : hands.larger(hand)) {
      next(more < first_roll ? rolling(round, more) : picking(round, more),
           probdp::Ratio{1, faces});
    }
  }
};

/// From an empty card that has the boxes in `open`, under best play.
template <class T = double>
Proven<T> best_score(Boxes open) {
  const Hands hands;
  const auto play = [&](const std::vector<Proven<T>>& worth) {
    // Every state of a turn can be reached, so this spares the search for them.
    return probdp::pull<T>(Turn<T>{hands, worth}, {.every_state = true});
  };
  return Game<Proven<T>>(hands, play).value({open});
}

}  // namespace yahtzee
