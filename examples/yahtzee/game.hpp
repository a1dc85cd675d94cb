// The score card of Yahtzee, in plain C++. How a turn is played is left to the caller.
#pragma once

#include <algorithm>
#include <bitset>
#include <functional>
#include <optional>

#include "hands.hpp"

namespace yahtzee {

/// The six boxes of the upper section come first.
enum : std::uint8_t {
  three_alike = faces,
  four_alike,
  full_house,
  small_straight,
  large_straight,
  five_alike,
  chance,
  box_count
};
using Boxes = std::bitset<box_count>;

inline constexpr int upper_target = 63;
inline constexpr int upper_bonus = 35;
inline constexpr int yahtzee_points = 50;
inline constexpr int yahtzee_bonus = 100;

/// A joker counts as a full house and as either straight.
inline int score(const Counts& counts, int box, bool is_joker = false) {
  const int most = std::ranges::max(counts);
  int sum = 0;
  int run = 0;
  int longest_run = 0;
  for (int face = 0; face < faces; ++face) {
    sum += counts[face] * (face + 1);
    run = counts[face] > 0 ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  switch (box) {
    case three_alike: return most >= 3 ? sum : 0;
    case four_alike: return most >= 4 ? sum : 0;
    case full_house: return is_joker || (most == 3 && std::ranges::count(counts, 2) == 1) ? 25 : 0;
    case small_straight: return is_joker || longest_run >= 4 ? 30 : 0;
    case large_straight: return is_joker || longest_run == 5 ? 40 : 0;
    case five_alike: return most == dice ? yahtzee_points : 0;
    case chance: return sum;
    default: return counts[box] * (box + 1);
  }
}

/// All that the rest of a game depends on.
struct Card {
  Boxes open;
  int needed = upper_target;  // for the upper bonus; 0 if that is won or out of reach
  bool has_yahtzee = false;   // 50 stands in its box
};

/// The points to come from each card that a game can reach.
template <class Value>
class Game {
 public:
  /// Gives the value of a turn, from what each of the 252 rolls is worth at its end.
  using Play = std::function<Value(const std::vector<Value>&)>;

  Game(const Hands& hands, Play play) : hands_(hands), play_(std::move(play)) {
    for (int box = 0; box < box_count; ++box) {
      for (int roll = first_roll; roll <= last_hand; ++roll)
        rolls_by_points_[box][score(hands.counts(roll), box)].push_back(roll - first_roll);
    }
    upper_sums_[0] = 1;
    for (unsigned open = 1; open < upper_sums_.size(); ++open) {
      const int face = std::countr_zero(open);
      for (int points = 0; points <= dice * (face + 1); points += face + 1)
        upper_sums_[open] |= upper_sums_[open ^ 1U << face] << points;
    }
  }

  Value value(Card card) {
    if (card.open.none()) return 0;
    card.needed = really_needed(card);
    std::vector<std::optional<Value>>& known = values_[card.open.to_ulong()];
    known.resize(2 * std::size_t{upper_target + 1});
    std::optional<Value>& found = known[2 * card.needed + (card.has_yahtzee ? 1 : 0)];
    if (!found) found = play_(worth_of_rolls(card));
    return *found;
  }

 private:
  static constexpr int most_upper_points = 105;

  /// With only sixes open, needing 7 is the same as needing 12.
  int really_needed(const Card& card) const {
    const auto& sums = upper_sums_[card.open.to_ulong() % upper_sums_.size()];
    for (int sum = card.needed; sum <= most_upper_points; ++sum) {
      if (sums[sum]) return std::min(sum, upper_target);
    }
    return 0;
  }

  /// The points, any upper bonus, and all that is to come.
  Value after_writing(Card card, int box, int points) {
    card.open.reset(box);
    card.has_yahtzee = card.has_yahtzee || (box == five_alike && points > 0);
    const bool wins_bonus = box < faces && card.needed > 0 && points >= card.needed;
    if (box < faces) card.needed = std::max(card.needed - points, 0);
    return value(card) + (points + (wins_bonus ? upper_bonus : 0));
  }

  /// Each in its best box.
  std::vector<Value> worth_of_rolls(const Card& card) {
    using std::max;
    std::vector<Value> worth(last_hand + 1 - first_roll);
    for (int box = 0; box < box_count; ++box) {
      if (!card.open[box]) continue;
      for (const auto& [points, rolls] : rolls_by_points_[box]) {
        const Value written = after_writing(card, box, points);
        for (const int roll : rolls) worth[roll] = max(worth[roll], written);
      }
    }
    if (card.open[five_alike]) return worth;
    // A further Yahtzee may go in any open box, and is a joker once its upper box is filled.
    for (const int roll : rolls_by_points_[five_alike][yahtzee_points]) {
      const Counts& counts = hands_.counts(first_roll + roll);
      const bool is_joker = !card.open[std::ranges::max_element(counts) - counts.begin()];
      for (const int box : {full_house, small_straight, large_straight}) {
        if (is_joker && card.open[box])
          worth[roll] = max(worth[roll], after_writing(card, box, score(counts, box, true)));
      }
      if (card.has_yahtzee) worth[roll] += yahtzee_bonus;
    }
    return worth;
  }

  const Hands& hands_;
  Play play_;
  std::array<std::map<int, std::vector<int>>, box_count> rolls_by_points_;
  /// For each set of upper boxes, the points that they can add up to.
  std::array<std::bitset<most_upper_points + 1>, 1U << faces> upper_sums_;
  /// By open boxes, and then by the rest of the card.
  std::vector<std::vector<std::optional<Value>>> values_{1U << box_count};
};

}  // namespace yahtzee
