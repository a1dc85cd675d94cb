#include "ladders.hpp"
#include "ruin.hpp"
#include "support.hpp"

using namespace problems;

namespace {

/// Haddad and Monmege's chain, on which iterative methods stop far from the answer.
struct Haddad {
  using State = int;
  int n;
  State start() const { return n; }
  void transitions(State s, auto& next) const {
    if (s == n) {
      next(s - 1, 0.7_p);
      next.otherwise(s + 1);
    } else {
      next(s < n ? s - 1 : s + 1, 0.5_p);
      next.otherwise(n);
    }
  }
  bool absorbing(State s) const { return s == 0 || s == 2 * n; }
  static bool payoff(State s) { return s == 0; }
};

/// A walk in a cube, drifting along the first axis. With the reward -drift, each payoff below makes
/// a martingale, so the value is 7 wherever it stops.
template <std::size_t N>
struct Cube {
  using State = Point<N>;
  int side;
  int lean;  // in quarters

  State start() const {
    State s;
    for (std::size_t axis = 0; axis < N; ++axis) s[axis] = axis == 0 ? 7 : side / 2;
    return s;
  }
  Box<State> space() const {
    Box<State> box;
    for (std::size_t axis = 0; axis < N; ++axis) box.last[axis] = side - 1;
    return box;
  }
  std::vector<Move<State>> moves() const {
    std::vector<Move<State>> all;
    for (std::size_t axis = 0; axis < N; ++axis) {
      for (const int way : {-1, 1}) {
        State offset;
        offset[axis] = way;
        all.push_back({offset, Ratio{4 + (axis == 0 ? way * lean : 0), 8 * N}});
      }
    }
    return all;
  }
  bool absorbing(State s) const { return !space().contains(s); }
  static int payoff(State s) { return s[0]; }
  Ratio reward(State /*s*/) const { return {-2 * lean, 8 * N}; }
};

/// Jumps all over n states, which fills any factorisation, and stops with chance 1/50.
struct Scramble {
  using State = std::int64_t;
  State n;
  static State start() { return 1; }
  void transitions(State s, auto& next) const {
    for (const State by : {2, 7, 31}) next((s * by + by / 3 + s / 5) % n, Ratio{49, 150});
    next.otherwise(-1);
  }
  static bool absorbing(State s) { return s < 0; }
};

/// Jumps anywhere from 0 to n - 1, where 0 stops.
struct Anywhere {
  using State = int;
  int n;
  static State start() { return 1; }
  void transitions(State /*s*/, auto& next) const { next.uniform(0, n - 1); }
  static bool absorbing(State s) { return s == 0; }
};

/// Idles for ever at 2, or pays 1 to go on to 1, whose bounds() hide a gain.
struct Hidden {
  using State = int;
  static State start() { return 0; }
  static void transitions(State s, auto& next) {
    s == 0 ? next.uniform(1, 2) : next(s == 1 ? 3 : 2);
  }
  static bool absorbing(State s) { return s == 3; }
  static int reward(State s) { return std::array{-1, 5, 0}.at(static_cast<std::size_t>(s)); }
  static std::optional<Bounds> bounds(State s) {
    return s == 1 ? std::optional(Bounds{5, 5}) : std::nullopt;
  }
};

}  // namespace

TEST_CASE("the Haddad-Monmege chain", "[cycles]") {
  for (const int n : {20, 100, 1100}) {
    check_engines(Haddad{n}, Rational(7, 10));
    CHECK(std::abs(pull(Haddad{n}).value() - 0.7) < 1e-14);
    check_engines(expected_steps(Haddad{n}), 3 * power(2, static_cast<unsigned>(n - 1)) - 2, {},
                  n < 1000);
  }
}

TEST_CASE("gambler's ruin", "[cycles]") {
  check_engines(Ruin{500, 1000, Rational(1, 2)}, Rational(1, 2));
  check_engines(expected_steps(Ruin{500, 1000, Rational(1, 2)}), 250'000);
  const Rational odds(20, 18);
  check_engines(Ruin{20, 40, Rational(18, 38)}, (power(odds, 20) - 1) / (power(odds, 40) - 1));
  check_engines(Ruin{1, 2000, Rational(1, 3)}, 1 / (power(2, 2000) - 1), {}, false);
  check_engines(Ruin{3, 9, 1}, 1);
  const auto ends = push<Rational>(Ruin{1, 4, Rational(1, 2)}).distribution();
  CHECK(ends == decltype(ends){{0, Rational(3, 4)}, {4, Rational(1, 4)}});
  check_tight(pull(expected_steps(Ruin{50'000, 100'000, Rational(1, 2)})), 2'500'000'000);
}

TEST_CASE("snakes and ladders", "[cycles]") {
  CHECK(std::abs(pull(Ladders{}).value() - 39.2251223082349604) < 1e-11);
  CHECK(pull<Mod>(Ladders{.overshoot = Ladders::Overshoot::win}).value() == 177143811);
  CHECK(push<Mod>(Ladders{.overshoot = Ladders::Overshoot::bounce}).value() == 885656606);
  const auto walled = pull(Ladders{{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}}});
  CHECK(walled.value() == std::numeric_limits<double>::infinity());
  CHECK_THROWS_WITH(
      pull<Rational>(Ladders{{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}}}).value(),
      mentions("infinite"));
}

TEST_CASE("grids, by Eigen and a proof or by lifting", "[cycles]") {
  for (const int lean : {0, 1}) {
    const Cube<2> grid{70, lean};
    CHECK_THAT(pull(grid).method(), mentions("sparse factors"));
    check_tight(pull(grid), 7);
    check_tight(push(grid), 7);
    check_tight(pull<BigFloat<50>>(grid, {.tolerance = 1e-40}), 7);
    check_engines(Cube<2>{16, lean}, 7);
    check_tight(pull(Cube<3>{16, lean}), 7);
    const auto steps = expected_steps(Cube<2>{40, lean});
    const auto exact = pull<Rational>(steps);
    CHECK_THAT(exact.method(), mentions("lifting"));
    check_tight(pull(steps), exact.value());
    check_tight(push(steps), exact.value());
  }
}

TEST_CASE("a component that no factorisation fits", "[cycles]") {
  const auto steps = expected_steps(Scramble{30'011});
  const auto pulled = pull<long double>(steps);
  CHECK_THAT(pulled.method(), mentions("multigrid"));
  check_tight(pulled, 50);
  CHECK_THAT(pull(steps).method(), mentions("value iteration"));
  check_tight(pull(steps), 50);
  check_tight(push(steps), 50);
}

TEST_CASE("ranges in a cycle stay compact", "[cycles]") {
  const Options little{.max_bytes = 100'000'000};
  check_tight(pull(expected_steps(Anywhere{10'000}), little), 10'000);
  check_tight(push(expected_steps(Anywhere{10'000}), little), 10'000);
  check_engines(expected_steps(Anywhere{300}), 300);
}

TEST_CASE("a zero pivot gives the right residue or an error", "[cycles]") {
  CHECK(pull<Modular<3>>(Ruin{1, 10, Rational(1, 2)}).value() == 1);
  CHECK_THROWS_WITH(pull<Modular<5>>(Ruin{1, 10, Rational(1, 2)}), mentions("multiple of 5"));
}

TEST_CASE("must_stop sees the rewards behind a shortcut", "[cycles]") {
  const Hidden model;
  CHECK(pull(model, {.must_stop = true}).infinite() == 1);
  CHECK(push(model, {.must_stop = true}).infinite() == 1);
}
