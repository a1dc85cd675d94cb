#include <numeric>

#include "support.hpp"

namespace {

using Odds = std::map<int, Rational>;

/// Draws once, and stops at the outcome.
struct Once {
  using State = std::optional<int>;
  Outcomes table;
  State start() const { return std::nullopt; }
  bool absorbing(State s) const { return s.has_value(); }
  void transitions(State /*s*/, auto& next) const {
    next.draw(table, [](int outcome) { return State(outcome); });
  }
  int payoff(State s) const { return s.value_or(0); }
};

/// Draws from both in one step, and pays the product.
struct Product {
  using State = std::optional<int>;
  Outcomes first, second;
  State start() const { return std::nullopt; }
  bool absorbing(State s) const { return s.has_value(); }
  void transitions(State /*s*/, auto& next) const {
    for (const auto& [a, p] : first) {
      for (const auto& [b, q] : second) next(State(a * b), p * q);
    }
  }
  int payoff(State s) const { return s.value_or(0); }
};

Odds odds_of(const Outcomes& table) {
  Odds odds;
  for (const auto& [outcome, chance] : push<Rational>(Once{table}).distribution())
    odds[outcome.value_or(0)] = chance;
  return odds;
}

/// Of `score(sorted dice)`, by listing every roll.
Odds by_listing(int count, int faces, auto score) {
  Odds odds;
  const int ways = static_cast<int>(std::pow(faces, count));
  for (int way = 0; way < ways; ++way) {
    std::vector<int> roll;
    for (int left = way; std::ssize(roll) < count; left /= faces) roll.push_back(left % faces + 1);
    std::ranges::sort(roll);
    odds[score(roll)] += Rational(1, ways);
  }
  return odds;
}

Odds random_odds(Random& random) {
  Odds odds;
  const int count = random.between(1, 7);
  for (int i = 0; i < count; ++i)
    odds[random.between(-4, 4) * random.one_of({1, 1, 1000})] += Rational(1, count);
  return odds;
}

/// Rounds until a foe has no hit points left. A 20 hits and doubles the dice, and a 1 misses.
struct Fight {
  using State = int;
  int hit_points;
  Outcomes damage = keep_highest(2, 20, 1).map([](int roll) -> Outcomes {
    if (roll == 20) return dice(2, 8) + 3;
    return roll + 5 >= 15 ? dice(1, 8) + 3 : 0;
  });
  State start() const { return hit_points; }
  bool absorbing(State left) const { return left <= 0; }
  void transitions(State left, auto& next) const {
    next.draw(damage, [&](int dealt) { return left - dealt; });
  }
  int reward(State /*left*/) const { return 1; }
};

struct Hand {
  using State = int;  // the faces that differ
  State start() const { return 0; }
  bool absorbing(State s) const { return s > 0; }
  void transitions(State /*s*/, auto& next) const {
    next.draw(rolls(5, 6), [](std::vector<int> roll) {
      return static_cast<int>(std::ranges::unique(roll).begin() - roll.begin());
    });
  }
};

}  // namespace

TEST_CASE("kept dice agree with listing every roll", "[dice]") {
  for (int count = 0; count <= 4; ++count) {
    for (const int faces : {1, 2, 5}) {
      for (int kept = 0; kept <= count; ++kept) {
        CHECK(odds_of(keep_highest(count, faces, kept)) ==
              by_listing(count, faces, [&](const auto& roll) {
                return std::reduce(roll.end() - kept, roll.end());
              }));
        CHECK(odds_of(keep_lowest(count, faces, kept)) ==
              by_listing(count, faces, [&](const auto& roll) {
                return std::reduce(roll.begin(), roll.begin() + kept);
              }));
      }
    }
  }
}

TEST_CASE("known means of kept dice", "[dice]") {
  check_engines(Once{keep_highest(4, 6, 3)}, Rational(15869, 1296));
  check_engines(Once{keep_highest(2, 20, 1) - keep_lowest(2, 20, 1)}, Rational(133, 20));
  // Each face counts once for each kept die that shows at least that.
  Rational mean;
  for (int face = 1; face <= 6; ++face) {
    const Rational p(7 - face, 6);
    for (unsigned hits = 0; hits <= 100; ++hits) {
      mean += std::min(hits, 10U) * choose(100, static_cast<int>(hits)) * power(p, hits) *
              power(1 - p, 100 - hits);
    }
  }
  check_pull(Once{keep_highest(100, 6, 10)}, mean);
}

TEST_CASE("sums, differences and maps agree with listing every pair", "[dice]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Odds a = random_odds(random);
    const Odds b = random_odds(random);
    const auto pairs = [&](auto combine) {
      Odds odds;
      for (const auto& [x, p] : a) {
        for (const auto& [y, q] : b) odds[combine(x, y)] += p * q;
      }
      return odds;
    };
    const Outcomes first = outcomes(a);
    const Outcomes second = outcomes(b);
    CHECK(odds_of(first + second) == pairs(std::plus()));
    CHECK(odds_of(3 - first - second + 1) == pairs([](int x, int y) { return 4 - x - y; }));
    CHECK(odds_of(first.map([](int x) { return x % 3; })) ==
          pairs([](int x, int /*y*/) { return x % 3; }));
    CHECK(odds_of(first.map([&](int x) { return x > 0 ? second + x : -second; })) ==
          pairs([](int x, int y) { return x > 0 ? x + y : -y; }));
  }
}

TEST_CASE("a table of one's own", "[dice]") {
  CHECK(odds_of(outcomes({{3, 0.25_p}, {-1, 0.5_p}, {3, 0.25_p}, {9, 0_p}})) ==
        Odds{{-1, Rational(1, 2)}, {3, Rational(1, 2)}});
  const Once rounded{outcomes({{1, 0.1}, {2, 0.9}}) + dice(1, 2)};
  CHECK(std::abs(pull(rounded).value() - 3.4) < 1e-12);
  CHECK_THROWS_WITH(pull<Rational>(rounded), mentions("floating point"));
  CHECK_THROWS_WITH(outcomes({{1, 0.5_p}, {2, 0.4_p}}), mentions("sum to"));
  CHECK_THROWS_WITH(outcomes({{1, 1.5}, {2, -0.5}}), mentions("negative"));
  CHECK_THROWS(outcomes(Odds{}));
  CHECK_THROWS_WITH(keep_highest(3, 6, 4), mentions("keep"));
  CHECK_THROWS_WITH(dice(1, 6) + std::numeric_limits<int>::max(), mentions("int"));
  CHECK_THROWS_AS(rolls(100, 100), LimitError);
}

TEST_CASE("sorted rolls give the odds of poker dice", "[dice]") {
  CHECK(rolls(5, 6).size() == 252);
  const auto hands = push<Rational>(Hand{});
  for (int faces = 0; const int ways : {6, 450, 3000, 3600, 720})
    CHECK(hands.chance(++faces) == Rational(ways, 7776));
}

TEST_CASE("a d20 fight with advantage and critical hits", "[dice]") {
  // Two dice miss 10 with the chance 81/400, and show a 20 with 39/400.
  check_engines(Fight{4}, Rational(400, 319));
  const Rational only_four = Rational(319 - 39, 400) / 8;
  check_engines(Fight{5}, Rational(400, 319) * (1 + only_four * Rational(400, 319)));
  CHECK(verify(Fight{40}).ok());
}

TEST_CASE("numbers read from a table", "[dice]") {
  // Project Euler 205
  CHECK((dice(9, 4) - dice(6, 6)).at_least(1) == Rational(48679795, 84934656));
  CHECK((dice(2, 6).chance(7) == Rational(1, 6) && dice(2, 6).chance(13) == 0));
  CHECK((dice(2, 6).at_most(4) == Rational(1, 6) && dice(40, 6).mean() == 140));
  CHECK_THROWS_WITH(binomial(3, 0.3).mean(), mentions("floating point"));
}

TEST_CASE("two draws in one step, by multiplying their chances", "[dice]") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const Outcomes first = random.one_in(2) ? outcomes(random_odds(random)) : dice(20, 6);
    const int trials = random.one_of({1, 3, 30});
    const Rational p(random.between(1, 6), 7);
    const Rational truth = first.mean() * trials * p;
    CHECK(pull<Rational>(Product{first, binomial(trials, p)}).value() == truth);
    const Proven<> rounded = p;
    const Outcomes bounded = outcomes({{0, 1 - rounded}, {trials, rounded}});
    check_encloses(pull(Product{first, bounded}), truth);
    CHECK_THROWS_AS(pull<Rational>(Product{first, bounded}), Error);
  }
  CHECK_THROWS_WITH(pull<Rational>(Product{dice(1, 2), binomial(1, 0.3)}),
                    mentions("floating point"));
  CHECK_THROWS_WITH(dice(1, 2).begin()->chance * Mod(2), mentions("Modular"));
}
