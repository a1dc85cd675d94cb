// Counting, shortest paths and any path.
#include <set>

#include "boundary_paths.hpp"
#include "geekland.hpp"
#include "knight.hpp"
#include "knight_tour.hpp"
#include "pig.hpp"
#include "support.hpp"

using namespace probdp::problems;

namespace {

/// 0 -> 1 -> 2 -> 3, with a step back from `from` to `to`; or 0 -> 4 <-> 5, which is never paid.
struct Detour {
  using State = int;
  int from, to;
  State start() const { return 0; }
  bool absorbing(State s) const { return s == 3; }
  bool payoff(State s) const { return s == 3; }
  void transitions(State s, auto& next) const {
    if (s >= 4) return next(9 - s);
    next(4, 0.1);
    next(to, s == from ? 0.1 : 0);
    next.otherwise(s + 1);
  }
};

/// Each step costs, and the one end that pays cannot be reached.
struct Walled {
  using State = int;
  static State start() { return 0; }
  static Box<State> space() { return {0, 2}; }
  static bool absorbing(State s) { return s > 0; }
  static void transitions(State /*s*/, auto& next) { next(1); }
  static int reward(State /*s*/) { return -1; }
  static bool payoff(State s) { return s == 2; }
};

}  // namespace

TEST_CASE("a cycle makes a count infinite only if it leads on to a payoff", "[routes]") {
  CHECK(count_paths(Detour{9, 0}).value() == 1);
  CHECK(count_paths(Detour{2, 1}).infinite() == 1);
  CHECK(count_paths<Mod>(Detour{1, 1}).infinite() == 1);
  CHECK(count_paths(Detour{1, 1}, {.steps = 10}).value() == 8);
  CHECK(count_paths<Mod>(Detour{1, 1}, {.steps = 1'000'000'000'000}).value() ==
        Mod(999'999'999'998));
}

TEST_CASE("published counts", "[routes]") {
  CHECK(count_paths(BoundaryPaths{1, 3, 3, {0, 1}}).value() == 12);  // LeetCode 576
  CHECK(count_paths<Modular<1'000'000'007>>(BoundaryPaths{36, 5, 50, {15, 3}}).value() ==
        390153306);
  CHECK(count_paths(KnightTour<>(5, 5)).value() == 304);
  check_pull(KnightTour<>(4, 5), Rational(301, 82944));
}

TEST_CASE("a goal may be where the steps run out, or any end if none pays", "[routes]") {
  const auto walk = shortest_path(Knight{3, 101, {0, 0}}).value();
  CHECK(walk.size() == 102);
  CHECK(std::ranges::none_of(walk, [](Point<2> s) { return Knight{3, 0, {}}.absorbing(s); }));
  CHECK(!find_path(Knight{3, 101, {1, 1}}));
  CHECK_THROWS_AS(find_path(Knight{8, 1'000'000'000'000'000, {0, 0}}), LimitError);
  CHECK(shortest_path(Pig{20, 1})->size() == 5);  // 6, 6, 6 and 2
  CHECK(find_path(Pig{20, 1}, {.steps = 6}).has_value());
  CHECK(!shortest_path(Pig{20, 1}, {.steps = 3}));
  CHECK(!shortest_path(Walled{}));
}

TEST_CASE("a tour is found, or shown not to exist", "[routes]") {
  CHECK(!find_path(KnightTour<>(4, 4)));
  const auto tour = find_path(KnightTour<>(8, 8)).value();
  std::set<std::size_t> squares{0};
  for (std::size_t i = 1; i < tour.size(); ++i) {
    const auto from = static_cast<int>(tour[i - 1].square);
    const auto to = static_cast<int>(tour[i].square);
    CHECK(std::abs((to / 8 - from / 8) * (to % 8 - from % 8)) == 2);
    squares.insert(tour[i].square);
  }
  CHECK((squares.size() == 64 && tour.size() == 64));
}

TEST_CASE("geekland", "[routes]") {
  const Geekland model{{{1, 6, 8}, {9, 1, 0}, {6, 2, 8}}, {0, 0}};
  CHECK(model.totals() == std::vector<std::size_t>{18, 17, 14, 15, 8});
  CHECK(Geekland::best_layer({3, 7, 7}) == 1);
}
