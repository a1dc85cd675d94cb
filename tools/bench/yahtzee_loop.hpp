// Solitaire Yahtzee by the usual loop in doubles, over every card that a game can reach. It shares
// only the hands and their scores with the example.
#pragma once

#include "../../examples/yahtzee/game.hpp"

namespace bench {

class YahtzeeLoop {
 public:
  YahtzeeLoop() {
    for (int hand = last_hand; hand >= 0; --hand) {
      std::map<int, double> chances;
      if (hand >= first_roll) chances[hand - first_roll] = 1;
      for (int face = 0; hand < first_roll && face < faces; ++face) {
        for (const auto& [roll, chance] : rolls_from_[hands_.larger(hand)[face]])
          chances[roll] += chance / faces;
      }
      rolls_from_[hand].assign(chances.begin(), chances.end());
      for (const auto& [roll, chance] : chances) keepers_[roll].push_back(hand);
    }
    for (int roll = 0; roll < roll_count; ++roll) {
      for (int box = 0; box < yahtzee::box_count; ++box)
        scores_[roll][box] = yahtzee::score(hands_.counts(first_roll + roll), box);
    }
  }

  double value(unsigned open, int upper, bool has_yahtzee) {
    double& known = values_[(open * 64 + upper) * 2 + (has_yahtzee ? 1 : 0)];
    if (open != 0 && known == 0) known = play(open, upper, has_yahtzee);
    return known;
  }

 private:
  static constexpr int faces = yahtzee::faces;
  static constexpr int first_roll = yahtzee::first_roll;
  static constexpr int last_hand = yahtzee::last_hand;
  static constexpr int roll_count = last_hand + 1 - first_roll;

  double best_box(unsigned open, int upper, bool has_yahtzee, int roll) {
    const yahtzee::Counts& counts = hands_.counts(first_roll + roll);
    const bool is_extra =
        scores_[roll][yahtzee::five_alike] > 0 && (open >> yahtzee::five_alike & 1U) == 0;
    const bool is_joker =
        is_extra && (open >> (std::ranges::max_element(counts) - counts.begin()) & 1U) == 0;
    double best = 0;
    for (unsigned left = open; left != 0; left &= left - 1) {
      const int box = std::countr_zero(left);
      const int points = is_joker ? yahtzee::score(counts, box, true) : scores_[roll][box];
      const int sum = box < faces ? std::min(upper + points, 63) : upper;
      const bool has = has_yahtzee || (box == yahtzee::five_alike && points > 0);
      best = std::max(
          best, points + (upper < 63 && sum == 63 ? 35 : 0) + value(open ^ 1U << box, sum, has));
    }
    return best + (is_extra && has_yahtzee ? 100 : 0);
  }

  [[gnu::noinline]] double play(unsigned open, int upper, bool has_yahtzee) {
    std::array<double, roll_count> worth{};
    for (int roll = 0; roll < roll_count; ++roll)
      worth[roll] = best_box(open, upper, has_yahtzee, roll);
    const auto mean = [&](int hand) {
      double sum = 0;
      for (const auto& [roll, chance] : rolls_from_[hand]) sum += chance * worth[roll];
      return sum;
    };
    for (int reroll = 0; reroll < 2; ++reroll) {
      std::array<double, last_hand + 1> kept{};
      for (int hand = 0; hand <= last_hand; ++hand) kept[hand] = mean(hand);
      for (int roll = 0; roll < roll_count; ++roll) {
        double best = 0;
        for (const int hand : keepers_[roll]) best = std::max(best, kept[hand]);
        worth[roll] = best;
      }
    }
    return mean(0);
  }

  yahtzee::Hands hands_;
  std::array<std::vector<std::pair<int, double>>, last_hand + 1> rolls_from_;
  std::array<std::vector<int>, roll_count> keepers_;
  std::array<std::array<int, yahtzee::box_count>, roll_count> scores_{};
  std::vector<double> values_ = std::vector<double>(std::size_t{128} << yahtzee::box_count);
};

inline double yahtzee_loop(yahtzee::Boxes open) {
  return YahtzeeLoop().value(static_cast<unsigned>(open.to_ulong()), 0, false);
}

}  // namespace bench
