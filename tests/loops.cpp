// The plain loops of the pattern pages, against their models.
#include "../examples/loops/functions.hpp"
#include "../examples/patterns.hpp"
#include "boundary_paths.hpp"
#include "cards.hpp"
#include "coins.hpp"
#include "knight_distance.hpp"
#include "levels.hpp"
#include "reroll.hpp"
#include "robot.hpp"
#include "ruin.hpp"
#include "streak.hpp"
#include "support.hpp"
#include "sushi.hpp"

namespace {

/// Calls `check` with the draws of each of some seeds.
void for_seeds(const std::function<void(Random&)>& check) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    Random random(seed);
    check(random);
  }
}

void check_loop(double from_loop, const Proven<>& truth) {
  INFO(from_loop << " for " << truth);
  const double slack = 1e-9 * std::abs(truth.value());
  CHECK(truth.upper() - truth.lower() <= slack + 1e-300);
  CHECK((from_loop >= truth.lower() - slack && from_loop <= truth.upper() + slack));
}

/// A list of chances, in each form that a loop or a model takes.
struct Chances {
  Chances(Random& random, int most_count, int least_percent, int most_percent) {
    for (int count = random.between(0, most_count); count > 0; --count) {
      percents.push_back(random.between(least_percent, most_percent));
      rounded.push_back(percents.back() / 100.0);
      exact.emplace_back(percents.back(), 100);
    }
  }
  std::vector<int> percents;
  std::vector<double> rounded;
  std::vector<Rational> exact;
};

}  // namespace

TEST_CASE("loops over a list of chances", "[loops]") {
  for_seeds([](Random& random) {
    const Chances any(random, 30, 0, 100);
    const int target = random.between(0, 12);
    check_loop(loops::chance_of_heads(any.rounded, target),
               push(problems::Coins{any.exact, target}));
    check_loop(loops::score_of_streaks(any.rounded), push(patterns::Streaks{any.rounded}));
    const Chances cards(random, 8, 1, 12);
    check_loop(loops::packs_to_collect(cards.rounded), pull(problems::Cards{cards.exact}));
    const Chances levels(random, 30, 1, 100);
    check_loop(loops::tries_to_pass(levels.rounded), pull(problems::Levels{levels.exact}));
    CHECK(pull<Mod>(problems::Levels{levels.exact}).value().residue() ==
          static_cast<std::uint64_t>(loops::tries_modulo(levels.percents)));
  });
}

TEST_CASE("loops with self-loops and cycles", "[loops]") {
  for_seeds([](Random& random) {
    const problems::Sushi sushi{random.between(0, 6), random.between(0, 6), random.between(0, 6)};
    check_loop(loops::steps_to_eat(sushi.ones, sushi.twos, sushi.threes), pull(sushi));
    const int goal = random.between(1, 30);
    const int stake = random.between(0, goal);
    const int percent = random.between(1, 99);
    check_loop(loops::chance_of_goal(stake, goal, percent / 100.0),
               pull(problems::Ruin{stake, goal, Rational(percent, 100)}));
    const int sixes = random.between(0, 50);
    check_loop(loops::rolls_given_all_even(sixes), pull(expected_steps(patterns::all_even(sixes))));
    const int target = random.between(2, 12);
    check_loop(loops::chance_of_race(target, percent / 100.0),
               pull(patterns::Race{target, Ratio{percent, 100}}));
  });
}

TEST_CASE("loops for players apart, and for the long run", "[loops]") {
  for_seeds([](Random& random) {
    const int goal = random.between(1, 40);
    check_loop(loops::chance_first_wins(goal), patterns::first_player_wins(goal));
    const int squares = random.between(2, 9);
    const patterns::Ring ring{squares, random.between(0, squares - 2)};
    const int square = random.between(0, squares - 2);
    check_loop(loops::share_of_square(squares, ring.jail, square), stationary(ring).entry(square));
  });
}

TEST_CASE("loops on grids", "[loops]") {
  for_seeds([](Random& random) {
    const int rows = random.between(1, 9);
    const int cols = random.between(1, rows);
    const int row = random.between(0, rows - 1);
    const int col = random.between(0, cols - 1);
    check_loop(loops::steps_to_bottom(rows, cols, row, col),
               pull(problems::Robot{rows, cols, {row, col}}));
    const int moves = random.between(0, 50);
    CHECK(
        count_paths<Modular<1'000'000'007>>(problems::BoundaryPaths{rows, cols, moves, {row, col}})
            .value()
            .residue() ==
        static_cast<std::uint64_t>(loops::paths_off_grid(rows, cols, moves, row, col)));
    const auto path =
        shortest_path(problems::KnightDistance{rows, rows, {0, 0}, Point<2>{row, col}});
    CHECK(loops::fewest_moves(rows, row, col) == (path ? std::ssize(*path) - 1 : -1));
  });
}

TEST_CASE("loops with choices", "[loops]") {
  for_seeds([](Random& random) {
    const problems::Reroll game{random.between(1, 12), random.between(1, 20)};
    check_loop(loops::best_last_roll(game.rolls, game.faces), pull(game));
    patterns::Machine machine{{100}, random.between(0, 400)};
    while (!random.one_in(4)) machine.earnings.push_back(random.between(0, 100));
    const int percent = random.between(0, 97);
    check_loop(loops::worth_of_machine(machine.earnings, machine.price, percent / 100.0),
               pull(with_discount(machine, Ratio{percent, 100})));
  });
}

TEST_CASE("the loop for very many steps", "[loops]") {
  for_seeds([](Random& random) {
    const int n = random.between(0, 8);
    const std::int64_t k =
        random.one_of<std::int64_t>({0, 20, 1'000'000'000'000'000'000}) + random.between(0, 9);
    CHECK(push<Mod>(problems::Streak{n, k, Rational(1, 2)}).value().residue() ==
          static_cast<std::uint64_t>(loops::chance_of_streak(n, k)));
  });
}
