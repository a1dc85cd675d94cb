// The models of the pattern pages, against published values, closed forms and brute force.
#include "../examples/patterns.hpp"

#include "cards.hpp"
#include "levels.hpp"
#include "robot.hpp"
#include "streak.hpp"
#include "support.hpp"

TEST_CASE("cards, by inclusion and exclusion", "[patterns]") {
  const std::vector<Rational> p{{1, 10}, {2, 5}, {1, 7}, {1, 30}, {1, 4}};
  Rational packs = 0;
  for (unsigned set = 1; set < 1U << p.size(); ++set) {
    Rational any = 0;
    for (std::size_t i = 0; i < p.size(); ++i) any += (set >> i & 1U) * p[i];
    packs += (std::popcount(set) % 2 == 1 ? 1 : -1) / any;
  }
  CHECK(pull<Rational>(problems::Cards{p}).value() == packs);
  check_tight(pull(problems::Cards{p}), packs);
  CHECK(pull(problems::Cards{{Rational(1, 2), Rational(0)}}).infinite() == 1);
}

TEST_CASE("levels and the robot", "[patterns]") {
  // Codeforces 1265E and 24D
  CHECK(pull<Rational>(problems::Levels{{{1, 10}, {1, 5}, {1, 2}}}).value() == 112);
  CHECK(std::abs(pull(problems::Robot{10, 14, {4, 13}}).value() - 18.0038068653) < 1e-10);
  CHECK(pull<Rational>(problems::Robot{8, 1, {0, 0}}).value() == 14);
  CHECK(pull<Rational>(problems::Levels{std::vector(40, Rational(1, 2))}).value() ==
        power(2, 41) - 2);
}

TEST_CASE("a streak of heads", "[patterns]") {
  // Tosses with no two heads in a row are counted by Fibonacci's numbers, and F(32) is 2178309.
  CHECK(push<Rational>(problems::Streak{2, 30, {1, 2}}).value() == 1 - 2178309 / power(2, 30));
  // So rare a streak comes as a Poisson process does, once in 2^61 tosses.
  const auto rare = push(problems::Streak{60, 1'000'000'000'000'000'000, {1, 2}});
  CHECK(std::abs(rare.value() + std::expm1(-1e18 / 0x1p61)) < 1e-14);
}

TEST_CASE("each six takes 3/2 rolls, given that all are even", "[patterns]") {
  for (int sixes = 0; sixes < 6; ++sixes) {
    CHECK(pull<Rational>(expected_steps(patterns::all_even(sixes))).value() ==
          Rational(3 * sixes, 2));
  }
}

TEST_CASE("a machine that is dear to repair, and one that is cheap", "[patterns]") {
  const auto worth = [](int price) {
    return pull<Rational>(with_discount(patterns::Machine{{100, 0}, price}, Ratio{9, 10})).value();
  };
  CHECK(worth(400) == 100 / (1 - Rational(72, 100)));
  // V = 100 + 0.72 V + 0.18 (0.9 V - 50)
  CHECK(worth(50) == 91 / (1 - Rational(882, 1000)));
}

TEST_CASE("a game of tennis", "[patterns]") {
  const Rational p(11, 20);
  const Rational q = 1 - p;
  check_tight(pull(patterns::Race{4, p}), power(p, 4) * (1 + 4 * q + 10 * q * q) +
                                              20 * power(p * q, 3) * p * p / (1 - 2 * p * q));
}

TEST_CASE("two players apart, against a table of both totals", "[patterns]") {
  const auto by_table = [](int goal) {
    std::map<std::pair<int, int>, Rational> mover_wins;
    for (int sum = 2 * goal - 2; sum >= 0; --sum) {
      for (int mine = std::max(0, sum - goal + 1); mine <= std::min(sum, goal - 1); ++mine) {
        Rational& wins = mover_wins[{mine, sum - mine}];
        for (int total = mine + 1; total <= mine + 6; ++total)
          wins += (total >= goal ? 1 : 1 - mover_wins.at({sum - mine, total})) / 6;
      }
    }
    return mover_wins.at({0, 0});
  };
  for (const int goal : {1, 2, 7, 30})
    check_encloses(patterns::first_player_wins(goal), by_table(goal));
}

TEST_CASE("cubes of streaks, over every sequence of shots", "[patterns]") {
  const std::vector<double> p{0.5, 0.25, 1, 0.75, 0.125, 0.5};
  Rational mean = 0;
  for (unsigned hits = 0; hits < 1U << p.size(); ++hits) {
    Rational chance = 1;
    for (std::size_t i = 0; i < p.size(); ++i)
      chance *= Rational((hits >> i & 1U) == 1 ? p[i] : 1 - p[i]);
    for (unsigned rest = hits; rest != 0; rest >>= std::countr_one(rest) + 1)
      mean += chance * power(std::countr_one(rest), 3);
  }
  check_tight(push(patterns::Streaks{p}), mean);
}

TEST_CASE("a ring of six squares, whose last leads to jail, in the long run", "[patterns]") {
  const auto shares = stationary<Rational>(patterns::Ring{6, 2});
  CHECK((shares.at(2) == Rational(1, 3) && shares.at(4) == Rational(1, 6) && shares.at(5) == 0));
  const auto is_odd = [](int square) { return square % 2 == 1; };
  const auto sums = shares.sum_by(is_odd);
  CHECK((sums.size() == 2 && sums.at(true).value() == Rational(1, 3)));
  check_encloses(stationary(patterns::Ring{6, 2}).sum_by(is_odd).at(false), Rational(2, 3));
}
