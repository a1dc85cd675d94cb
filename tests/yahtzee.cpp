// The Yahtzee example, on cut-down cards.
#include "../examples/yahtzee/turn.hpp"
#include "../tools/bench/yahtzee_loop.hpp"
#include "support.hpp"

namespace {

yahtzee::Boxes card_of(std::initializer_list<int> boxes) {
  yahtzee::Boxes open;
  for (const int box : boxes) open.set(box);
  return open;
}

}  // namespace

TEST_CASE("single boxes have their known values", "[yahtzee]") {
  const auto exactly = [](int box) {
    return yahtzee::best_score<Rational>(card_of({box})).value();
  };
  // The dice are independent: each is worth 14/3, or shows a six within three rolls.
  CHECK(exactly(yahtzee::chance) == 5 * Rational(14, 3));
  CHECK(exactly(5) == 30 * Rational(91, 216));
  CHECK(exactly(yahtzee::five_alike) == 50 * Rational(347897, 7558272));
}

TEST_CASE("bounds carried through the turns hold the exact score", "[yahtzee]") {
  const yahtzee::Boxes open = card_of({yahtzee::full_house, yahtzee::five_alike});
  const Rational truth = yahtzee::best_score<Rational>(open).value();
  const Proven<> found = yahtzee::best_score(open);
  check_encloses(found, truth);
  CHECK(found.upper() - found.lower() < 1e-10);
}

TEST_CASE("a card with both bonuses agrees with the plain loop", "[yahtzee]") {
  const yahtzee::Boxes open = card_of({3, 4, 5, yahtzee::large_straight, yahtzee::five_alike});
  CHECK(std::abs(yahtzee::best_score(open).value() - bench::yahtzee_loop(open)) < 1e-10);
}
