// Each question beyond the mean, against a closed form or the definition.
#include "ladders.hpp"
#include "ruin.hpp"
#include "support.hpp"

using namespace problems;

namespace {

/// Tosses until heads, collecting `gain` for heads and `loss` for tails.
struct Geometric {
  using State = bool;
  Ratio p;
  int gain = 1;
  int loss = 1;
  static State start() { return false; }
  static bool absorbing(State heads) { return heads; }
  void transitions(State /*heads*/, auto& next) const {
    next(true, p, gain);
    next.otherwise(false, loss);
  }
};

/// Ehrenfest's urn, which has period 2.
struct Urn {
  using State = int;
  int balls;
  static State start() { return 0; }
  static bool absorbing(State /*s*/) { return false; }
  void transitions(State s, auto& next) const {
    next(s - 1, Ratio{s, balls});
    next(s + 1, Ratio{balls - s, balls});
  }
};

struct OneDraw {
  using State = int;
  Outcomes outcomes;
  static State start() { return -1; }
  static bool absorbing(State s) { return s >= 0; }
  void transitions(State /*s*/, auto& next) const {
    next.draw(outcomes, [](int outcome) { return outcome; });
  }
  static int payoff(State s) { return s; }
};

/// Collects 1, and then is paid 1 with chance 3/4 or else idles for ever.
struct Leaky {
  using State = int;
  static State start() { return 0; }
  static bool absorbing(State s) { return s == 2; }
  static void transitions(State s, auto& next) {
    next(2, Ratio{s == 0 ? 3 : 0, 4});
    next.otherwise(1);
  }
  static int reward(State s) { return 1 - s; }
  static int payoff(State /*s*/) { return 1; }
};

template <class T>
void check_geometric_time(const Distribution<std::int64_t, T>& time) {
  const auto check = [](const Result<T>& result, const Rational& truth) {
    if constexpr (detail::FloatingNumber<T>) {
      check_tight(result, truth);
    } else {
      CHECK(result.value() == T(truth));
    }
  };
  const Rational miss(5, 6);
  check(time.chance(0), 0);
  check(time.chance(3), power(miss, 2) / 6);
  check(time.at_most(10), 1 - power(miss, 10));
  check(time.at_least(10), power(miss, 9));
  check(time.at_least(1500), power(miss, 1499));
  check(time.rest(), power(miss, static_cast<unsigned>(time.size())));
  if constexpr (detail::prime_of<T> == 0) {
    CHECK(time.quantile(0.95) == 17);
    CHECK(time.quantile(Ratio{11, 36}) == 2);  // a tie, which only fractions settle
    CHECK(time.quantile(1 - power(Rational(1, 10), 30)) == 379);
    CHECK(time.quantile(1) == std::nullopt);
  }
}

}  // namespace

TEST_CASE("a geometric time, as steps and as a reward", "[questions]") {
  const Geometric die{Ratio{1, 6}};
  check_geometric_time(stopping_time(die));
  check_geometric_time(stopping_time<Rational>(die));
  check_geometric_time(stopping_time<Mod>(die));
  check_geometric_time(total_reward<BigFloat<30>>(die));
  check_geometric_time(total_reward<Rational>(die));
  CHECK(stopping_time(die).rest().upper() < 1e-13);
  CHECK(stopping_time<Rational>(die, {.steps = 3}).chance(3).value() == Rational(25, 36));
  CHECK_THROWS_WITH(stopping_time(die).quantile(0), mentions("above 0"));
  CHECK_THROWS_WITH(total_reward(with_reward(die, [](bool) { return Ratio{1, 2}; })),
                    mentions("whole"));
}

TEST_CASE("a total that can fall without end", "[questions]") {
  const Geometric game{Ratio{1, 2}, 3, -1};
  const auto total = total_reward(game);
  check_tight(total.at_least(2), Rational(3, 4));
  check_encloses(total.at_most(-100), power(Rational(1, 2), 103));
  CHECK_THROWS_WITH(total_reward<Rational>(game), mentions("floating point"));
}

TEST_CASE("runs that never stop lie above every value", "[questions]") {
  const Leaky chain;
  for (const auto& time : {stopping_time(chain), total_reward(chain)}) {
    CHECK(time.quantile(0.75) == 1);
    CHECK(time.quantile(0.8) == std::nullopt);
    check_tight(time.at_least(50), Rational(1, 4));
  }
  CHECK(expected_visits<Rational>(chain).entry(1).infinite() == 1);
  CHECK(variance<Rational>(chain).value() == Rational(3, 16));
  CHECK_THROWS_WITH(variance(expected_steps(chain)), mentions("infinite"));
}

TEST_CASE("variances in closed form", "[questions]") {
  CHECK(variance<Rational>(Geometric{Ratio{1, 6}}).value() == 30);
  const auto duration = expected_steps(Ruin{30, 100, Rational(1, 2)});
  const Rational truth(30 * 70 * (30 * 30 + 70 * 70 - 2), 3);
  CHECK(variance<Rational>(duration).value() == truth);
  CHECK(variance<Mod>(duration).value() == Mod(truth));
  check_tight(variance(duration), truth);
  check_tight(variance(Geometric{Ratio{1, 3}, 1'000'000'000, 0}), 0);
  check_tight(variance(Geometric{Ratio{1, 3}, 1'000'000'000, 1}), 6);
  const auto far_off =
      with_payoff(OneDraw{dice(1, 6)}, [](int roll) { return power(10, 30) + roll; });
  check_tight(variance(far_off), Rational(35, 12));
  CHECK(std::abs(variance(far_off).value() - 35.0 / 12) < 1e-9);
  CHECK_THROWS_WITH(expected_visits(Geometric{Ratio{1, 3}}, {.steps = 1'000'000'000'000}),
                    mentions("days"));
  CHECK(std::abs(variance(Ladders{}).value() - 636.298461344877524) < 1e-8);
}

TEST_CASE("visits and the long run", "[questions]") {
  // Green's function of the fair walk from a on 0..n: 2 min(a, s) (n - max(a, s)) / n.
  const Ruin walk{3, 10, Rational(1, 2)};
  const auto exact = expected_visits<Rational>(walk);
  const auto rounded = expected_visits(walk);
  for (int s = 1; s < 10; ++s) {
    const Rational truth(2 * std::min(3, s) * (10 - std::max(3, s)), 10);
    CHECK(exact.at(s) == truth);
    check_tight(rounded.entry(s), truth);
  }
  CHECK(exact.at(10) == Rational(3, 10));
  CHECK(exact.at(11) == 0);
  CHECK(stationary<Rational>(walk).states() == std::vector{0, 10});

  const auto urn = stationary(Urn{60});
  for (const int s : {0, 7, 30, 60}) {
    const Rational truth = choose(60, s) / power(2, 60);
    check_tight(urn.entry(s), truth);
    CHECK(stationary<Mod>(Urn{60}).at(s) == Mod(truth));
  }
}

TEST_CASE("dice and cards", "[questions]") {
  check_engines(OneDraw{dice(40, 6)}, 140);
  CHECK(variance<Rational>(OneDraw{dice(40, 6)}).value() == Rational(350, 3));
  CHECK(push<Rational>(OneDraw{dice(40, 6)}).chance(240) == power(Rational(1, 6), 40));
  CHECK(push<Rational>(OneDraw{dice(2, 6)}).chance(7) == Rational(1, 6));
  check_engines(OneDraw{binomial(90, 0.006_p)}, Rational(54, 100));
  CHECK(push<Rational>(OneDraw{binomial(90, 0.006_p)}).chance(0) == power(Rational(994, 1000), 90));
  check_tight(pull(OneDraw{binomial(90, 0.006)}), 90 * Rational(0.006));
  CHECK_THROWS_WITH(pull<Rational>(OneDraw{binomial(3, 0.1)}), mentions("floating point"));
  for (const int sure : {0, 1}) check_engines(OneDraw{binomial(5, Ratio(sure))}, 5 * sure);
  CHECK(push<Rational>(OneDraw{hypergeometric(52, 4, 5)}).chance(4) == Rational(1, 54145));
  check_engines(OneDraw{hypergeometric(500, 480, 100)}, 96);
  CHECK_THROWS_WITH(dice(2, 0), mentions("1 or more faces"));
  CHECK_THROWS_WITH(hypergeometric(5, 6, 1), mentions("size of the deck"));
  CHECK_THROWS_AS(binomial(1'000'000, 0.1_p), LimitError);
}
