// The expected score of solitaire Yahtzee under best play, with proven bounds.
// `yahtzee` plays the whole card, and `yahtzee 6 9 13` one that has only those boxes.
#include <iostream>

#include "yahtzee/turn.hpp"

int main(int argc, char** argv) try {
  yahtzee::Boxes open;
  for (int i = 1; i < argc; ++i) open.set(std::stoul(argv[i]) - 1);
  if (open.none()) open.set();
  std::cout << yahtzee::best_score(open) << '\n';
} catch (const std::exception&) {
  std::cerr << "usage: yahtzee [BOX...], with the boxes numbered from 1 (ones) to 13 (chance)\n";
  return 2;
}
