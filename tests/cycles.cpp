#include "ladders.hpp"
#include "random_process.hpp"
#include "ruin.hpp"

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

template <class T>
void check_infinite(const Chain& chain, int sign, const Options& options) {
  CHECK(pull<T>(chain, options).infinite() == sign);
  CHECK(push<T>(chain, options).infinite() == sign);
}

}  // namespace

TEST_CASE("random chains agree with dense elimination", "[cycles]") {
  std::map<int, int> kinds;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Decisions model = random_decisions(random, 1, false);
    const Chain& chain = model.base();
    const Options options{.must_stop = random.one_in(3)};
    const Worth truth = dense_value(chain, must_stop_sign(model, options));
    ++kinds[truth.undefined() ? 2 : truth.infinite()];
    if (truth.undefined()) {
      CHECK_THROWS_WITH(pull(chain, options), mentions("undefined"));
      CHECK_THROWS_WITH(push<Rational>(chain, options), mentions("undefined"));
    } else if (truth.infinite() != 0) {
      check_infinite<double>(chain, truth.infinite(), options);
      check_infinite<Rational>(chain, truth.infinite(), options);
      check_infinite<Mod>(chain, truth.infinite(), options);
    } else {
      check_engines(BoxedChain{chain}, truth.finite, options);
      if (denominator(truth.finite) % 5 != 0) {
        CHECK(pull<Modular<5>>(chain, options).value() == Modular<5>(truth.finite));
      }
    }
  }
  CHECK(kinds.size() == 4);
}

TEST_CASE("larger random components, with ranges", "[cycles]") {
  for (unsigned seed = 0; seed < 25; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Chain chain = random_chain(random, {.size = 40, .cycles = true});
    for (auto& row : chain.rows) {
      if (row.empty()) row = {{0, 41, Ratio(1), 0}};
    }
    const Worth truth = dense_value(chain, 0);
    if (!truth.endless) check_engines(chain, truth.finite);
  }
}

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
  CHECK_THAT(pulled.method(), mentions("BiCGSTAB"));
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
  struct Hidden : Chain {
    static std::optional<Bounds> bounds(State s) {
      return s == 1 ? std::optional(Bounds{5, 5}) : std::nullopt;
    }
  };
  const auto sure = [](int to) { return std::vector<Step>{{to, to, Ratio(1), 0}}; };
  const Hidden model{{{{{1, 2, Ratio(1), 0}}, sure(3), sure(2)}, {Ratio(0)}, {0, 5, -1}, sure(0)}};
  CHECK(pull(model, {.must_stop = true}).infinite() == 1);
  CHECK(push(model, {.must_stop = true}).infinite() == 1);
}
