// Every hand of up to five dice, in plain C++.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace yahtzee {

inline constexpr int dice = 5;
inline constexpr int faces = 6;
inline constexpr int ways_to_roll = 7776;

/// Hands are numbered by size, from the empty one. The last 252 are rolls: they have all five dice.
inline constexpr int last_hand = 461;
inline constexpr int first_roll = 210;

/// How many dice show each face.
using Counts = std::array<int, faces>;

class Hands {
 public:
  Hands() {
    std::map<Counts, std::int16_t> numbers;
    for (std::int16_t hand = 0; hand < first_roll; ++hand) {
      for (int face = 0; face < faces; ++face) {
        Counts more = counts_[hand];
        ++more[face];
        const std::int16_t larger = numbers.emplace(more, numbers.size() + 1).first->second;
        counts_[larger] = more;
        ways_[larger] += ways_[hand];
        links_[hand].larger[face] = larger;
        links_[larger].smaller[links_[larger].faces_shown++] = hand;
      }
    }
  }

  const Counts& counts(int hand) const { return counts_[hand]; }
  /// The orders in which its dice can be rolled.
  int ways(int hand) const { return ways_[hand]; }
  /// With one die more, by its face.
  const auto& larger(int hand) const { return links_[hand].larger; }
  /// With one die less.
  auto smaller(int hand) const {
    return std::span(links_[hand].smaller.data(), links_[hand].faces_shown);
  }

 private:
  struct Links {
    std::array<std::int16_t, faces> larger;
    std::array<std::int16_t, dice> smaller;
    std::uint16_t faces_shown;
  };

  std::array<Counts, last_hand + 1> counts_{};
  std::array<int, last_hand + 1> ways_{1};
  std::array<Links, last_hand + 1> links_{};
};

}  // namespace yahtzee
