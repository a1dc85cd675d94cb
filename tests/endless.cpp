// Very many steps, and state spaces without end.
#include "knight.hpp"
#include "random_model.hpp"

namespace {

constexpr std::int64_t quintillion = 1'000'000'000'000'000'000;

/// Flips between 0 and 1 with a small chance.
struct Flicker {
  using State = int;
  Ratio p;
  static State start() { return 0; }
  static bool absorbing(State /*s*/) { return false; }
  void transitions(State s, auto& next) const { next(1 - s, p), next.otherwise(s); }
  static int payoff(State s) { return s; }
};

struct Ring {
  using State = int;
  int n;
  static State start() { return 0; }
  static bool absorbing(State /*s*/) { return false; }
  void transitions(State s, auto& next) const { next((s + 1) % n); }
  static int payoff(State s) { return s; }
};

/// A die that is rolled again, and added, on a 6.
struct Exploding {
  using State = Point<2>;  // whether it is over, and the total
  static State start() { return {0, 0}; }
  static bool absorbing(State s) { return s[0] == 1; }
  static void transitions(State s, auto& next) {
    next.uniform({1, s[1] + 1}, {1, s[1] + 5}, Ratio{5, 6});
    next.otherwise({0, s[1] + 6});
  }
  static int payoff(State s) { return s[1]; }
};

/// From 3, up with chance p, until 0.
struct Drift {
  using State = int;
  Ratio p;
  static State start() { return 3; }
  static bool absorbing(State s) { return s == 0; }
  void transitions(State s, auto& next) const { next(s + 1, p), next.otherwise(s - 1); }
  static bool payoff(State s) { return s == 0; }
};

struct Escaping : Drift {
  static std::optional<Bounds> bounds(State s) {
    return Bounds{0, power(Rational(3, 4), static_cast<unsigned>(s))};
  }
};

struct Steering {
  using State = int;
  using Action = int;
  static State start() { return 3; }
  static bool absorbing(State s) { return s <= 0; }
  static void actions(State /*s*/, auto& offer) { offer(1), offer(2); }
  static Objective objective(State /*s*/) { return Objective::maximize; }
  static void transitions(State s, Action down, auto& next) {
    next(s + 1, Ratio{1, 4}), next.otherwise(s - down);
  }
  static bool payoff(State s) { return s == 0; }
};

/// Quit for 1/2, or wait 100 steps for 9/10.
struct Patience {
  using State = int;
  using Action = bool;
  static State start() { return 0; }
  static bool absorbing(State s) { return s < 0 || s == 100; }
  static void actions(State /*s*/, auto& offer) { offer(false), offer(true); }
  static Objective objective(State /*s*/) { return Objective::maximize; }
  static void transitions(State s, Action wait, auto& next) { next(wait ? s + 1 : -1); }
  static Ratio payoff(State s) { return {s < 0 ? 5 : 9, 10}; }
};

}  // namespace

TEST_CASE("10^18 steps against a closed form", "[endless]") {
  const Options far{.steps = quintillion};
  const Flicker slow{Ratio{1, quintillion}};
  const BigFloat<60> truth = (1 - pow(1 - BigFloat<60>(2) / quintillion, quintillion)) / 2;
  for (const Result<double>& result :
       {Result<double>(push(slow, far)), Result<double>(pull(slow, far))}) {
    check_tight(result, detail::to_wide(truth).to_rational());
    CHECK_THAT(result.method(), mentions("squaring"));
  }
  const Mod decay = detail::power_mod(Mod(Ratio{1, 3}).residue(), quintillion, 998244353);
  CHECK(push<Mod>(Flicker{Ratio{1, 3}}, far).value() == (1 - decay) / 2);
  CHECK(pull<Mod>(Flicker{Ratio{1, 3}}, far).at(1) == (1 + decay) / 2);
  CHECK(pull<Mod>(Ring{997}, far).value() == quintillion % 997);
  CHECK(push<Modular<2>>(Ring{97}, far).chance(quintillion % 97) == 1);
  CHECK(pull<Rational>(Ring{31}, far).value() == quintillion % 31);
  CHECK(pull<Rational>(Flicker{Ratio{1, 2}}, far).value() == Rational(1, 2));
  const auto vanishing = push(problems::Knight{3, quintillion, {0, 0}});
  CHECK((vanishing.lower() == 0 && vanishing.upper() > 0 && vanishing.upper() < 1e-320));
}

TEST_CASE("leaping equals stepping on random chains", "[endless]") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto chain = random_chain(random).first;
    const Options leaping{.steps = 5000 + seed};
    const Options stepping{.steps = leaping.steps, .keep_steps = true};
    CHECK(pull<Mod>(chain, leaping).value() == push<Mod>(chain, stepping).value());
    CHECK(push<Mod>(chain, leaping).distribution().size() <=
          push<Mod>(chain, stepping).distribution().size());
    CHECK(push<Mod>(chain, leaping).value() == push<Mod>(chain, stepping).value());
    const auto stepped = push<long double>(chain, stepping);
    for (const Result<double>& leapt :
         {Result<double>(pull(chain, leaping)), Result<double>(push(chain, leaping))}) {
      CHECK((leapt.lower() <= stepped.upper() && stepped.lower() <= leapt.upper()));
    }
  }
  CHECK(pull<Rational>(Flicker{Ratio{1, 3}}, {.steps = 50'000}).value() ==
        (1 - power(Rational(1, 3), 50'000)) / 2);
}

TEST_CASE("what cannot finish is refused", "[endless]") {
  CHECK_THROWS_WITH(pull<Rational>(Flicker{Ratio{1, 3}}, {.steps = quintillion}),
                    mentions("memory"));
  CHECK_THROWS_WITH(push(problems::Knight{100, quintillion, {0, 0}}), mentions("days"));
}

TEST_CASE("truncation goes into the bounds", "[endless]") {
  const auto big = with_payoff(Exploding{}, [](Point<2> s) { return s[1] >= 13; });
  const Options chance{.negligible = 1e-15, .value_range = Bounds{0, 1}};
  check_tight(push(big, chance), Rational(1, 36));
  check_tight(pull(big, chance), Rational(1, 36));
  check_tight(pull(Drift{Ratio{2, 5}}, chance), 1);
  check_tight(pull(Steering{}, chance), 1);
  CHECK(push(big, chance).dropped() <= 1e-15);

  const auto coarse =
      push(Drift{Ratio{2, 5}}, {.steps = 300, .negligible = 1e-3, .value_range = Bounds{0, 1}});
  check_tight(coarse, push<Rational>(Drift{Ratio{2, 5}}, {.steps = 300}).value(), false);
  CHECK((coarse.dropped() > 0 && coarse.dropped() <= 1e-3));

  // A walk that drifts away escapes any frontier: only the model's own bounds close the gap.
  check_tight(pull(Escaping{{Ratio{2, 3}}}, {.negligible = 1e-15}), Rational(1, 8));
  check_tight(pull(Drift{Ratio{2, 3}},
                   {.max_states = 2000, .negligible = 1e-15, .value_range = Bounds{0, 1}}),
              Rational(1, 8), false);

  const auto totals =
      distribution_of(Exploding{}, [](Point<2> s) { return s[1]; }, {.negligible = 1e-18});
  check_tight(totals.at_least(19), Rational(1, 216));
  CHECK(totals.quantile(0.99) == 16);
}

TEST_CASE("where no finite bound follows, the result says so", "[endless]") {
  const auto mean = pull(Exploding{}, {.negligible = 1e-15});
  CHECK(std::abs(mean.value() - 4.2) < 1e-12);
  CHECK((std::isinf(mean.upper()) && !mean.tight()));
  CHECK_THAT(mean.method(), mentions("no finite bound"));
  CHECK_THROWS_WITH(variance(Exploding{}, {.negligible = 1e-15}), mentions("no finite bound"));
  CHECK_THROWS_WITH(pull<Rational>(Exploding{}, {.negligible = 1e-15}), mentions("floating point"));
}

TEST_CASE("truncation follows a policy that only hope would take", "[endless]") {
  const Options chance{.negligible = 1e-12, .value_range = Bounds{0, 1}};
  check_tight(pull(Patience{}, chance), Rational(9, 10));
  check_tight(pull(Patience{}, {.negligible = 1e-12}), Rational(9, 10));
  const auto walk = pull(Drift{Ratio{1, 3}}, chance);
  CHECK(std::abs(walk.at(5) - 1) < 1e-9);
  CHECK_THROWS_WITH(walk.at(62), mentions("truncation"));
  CHECK_THROWS_WITH(verify(Exploding{}, {.negligible = 1e-12}), mentions("no reference"));
  CHECK(verify(Drift{Ratio{1, 3}}, chance).ok());
}
