// verify on residues, fractions and vectors.
#include <probdp/number/small_fraction.hpp>
#include <probdp/verify/truth.hpp>

#include "new21.hpp"
#include "ruin.hpp"
#include "support.hpp"

using namespace problems;

namespace {

/// From 1 to `goal` on a fair coin: the chance is 1 / goal.
Ruin fair_walk(int goal) { return {1, goal, Rational(1, 2)}; }

std::vector<Ruin> fair_walks(int goal) {
  std::vector<Ruin> walks;
  for (int stake = 1; stake < goal; ++stake) walks.push_back({stake, goal, Rational(1, 2)});
  return walks;
}

/// stake / goal for each stake in turn, but for a slip at stake 3 of 5.
template <class T>
std::vector<T> slipping_shares(int goal) {
  std::vector<T> shares;
  for (int stake = 1; stake < goal; ++stake)
    shares.push_back(T(stake == 3 && goal == 5 ? 2 : stake) / goal);
  return shares;
}

template <class Chance>
struct Toss {
  using State = int;
  Chance heads;
  static State start() { return 0; }
  void transitions(State /*s*/, auto& next) const {
    next(1, heads);
    next.otherwise(2);
  }
  static bool absorbing(State s) { return s != 0; }
  static bool payoff(State s) { return s == 1; }
};

std::string shown(const auto& x) { return (std::ostringstream() << x).str(); }

Rational hair() { return power(Rational(1, 10), 200); }

}  // namespace

TEST_CASE("a function's residues are judged exactly", "[claims]") {
  CHECK_FALSE(verify({2, 3, 50}, fair_walk, [](int goal) { return Mod(1) / goal; }));
  const auto found = verify({2, 3, 50}, fair_walk, [](int goal) { return Mod(goal - 1) / goal; });
  REQUIRE(found);
  CHECK((found->parameter == 3 && found->claim == 665496236 && found->reference == "332748118"));
  CHECK_THAT(shown(*found),
             mentions("665496236 stands for 2/3") && mentions("332748118 stands for 1/3"));
  const auto near = verify({3}, fair_walk, [](int /*goal*/) { return Mod(332748117); },
                           {.tolerance = Tolerance::as_judges(0.5)});
  CHECK(near);
}

TEST_CASE("plain integers are residues once a prime is named", "[claims]") {
  const auto third = [](int /*goal*/) { return 332748118LL; };
  CHECK_FALSE(verify<Mod>({3}, fair_walk, third));
  CHECK_FALSE(verify<Mod>(std::vector{3}, fair_walk, third));
  CHECK_FALSE(verify({3}, [](int goal) { return pull<Mod>(fair_walk(goal)); }, third));
  CHECK(verify<Modular<1'000'000'007>>({3}, fair_walk, third));
  CHECK_THAT(shown(*verify({3}, fair_walk, third)), mentions("the value modulo 998244353"));
  const auto negative = [](int /*goal*/) { return 332748118LL - 998244353; };
  CHECK_THAT(shown(*verify<Mod>({3}, fair_walk, negative)), mentions("not reduced"));

  const auto exact = [](int goal) { return std::vector{pull<Rational>(fair_walk(goal))}; };
  CHECK_FALSE(verify<Mod>({3}, exact, third));
  CHECK_THROWS_WITH(verify<Mod>(
                        {3}, [](int goal) { return pull(fair_walk(goal)); }, third),
                    mentions("floating point"));

  const auto residue = [](int goal) { return Mod(1) / goal; };
  CHECK_THROWS_WITH(verify<Modular<7>>({3}, fair_walk, residue), mentions("one prime"));
  CHECK_THROWS_WITH(verify(
                        {3}, [](int goal) { return pull(fair_walk(goal)); }, residue),
                    mentions("solve in Modular<998244353>"));
}

TEST_CASE("a function's fractions are judged exactly", "[claims]") {
  CHECK_FALSE(verify({2, 7}, fair_walk, [](int goal) { return Ratio{1, goal}; }));
  const auto nearly = [](int goal) { return Rational(1, goal) + hair(); };
  const auto found = verify({7}, fair_walk, nearly);
  REQUIRE(found);
  CHECK(found->reference.starts_with("0.142857142857"));
  CHECK_THAT(shown(*found), mentions("the value is 1/7"));
  CHECK(std::abs(found->error.absolute / 1e-200 - 1) < 1e-9);
  CHECK_FALSE(verify({7}, fair_walk, nearly, {.tolerance = Tolerance::as_judges(1e-12)}));

  // A model in doubles has no exact value to be met.
  const auto rounded = [](int /*p*/) { return Toss<double>{0.1}; };
  CHECK_FALSE(verify({0}, rounded, [](int /*p*/) { return Rational(1, 10); }));
  CHECK(verify({0}, rounded, [](int /*p*/) { return Rational(1, 11); }));
}

TEMPLATE_TEST_CASE("a vector is judged number by number", "[claims]", double, Rational, Mod) {
  const auto entries = [](int goal) {
    const auto solved = pull<TestType>(fair_walk(goal));
    std::vector<Result<TestType>> all;
    for (int stake = 1; stake < goal; ++stake) all.push_back(solved.entry(stake));
    return all;
  };
  const auto check = [](auto expected) {
    CHECK_FALSE(verify({2, 4, 9}, expected, slipping_shares<TestType>));
    const auto found = verify({2, 4, 5, 9}, expected, slipping_shares<TestType>);
    REQUIRE(found);
    CHECK((found->parameter == 5 && found->index == 2));
    CHECK_THAT(shown(*found), mentions("at index 2"));
    const auto one_more = [](int goal) { return slipping_shares<TestType>(goal + 1); };
    CHECK_THAT(shown(*verify({3}, expected, one_more)),
               mentions("3 numbers, but the answer has 2"));
  };
  check(fair_walks);
  check(entries);
}

TEST_CASE("an answer is flattened in order", "[claims]") {
  const std::map<char, std::variant<Mod, std::array<float, 2>>> parts{
      {'a', Mod(-1)}, {'b', std::array{0.5F, 2.0F}}};
  std::string text;
  for (const detail::Item& item :
       detail::items_of(std::tuple(" Case #1:\n", parts, Ratio{2, 4}, std::vector{true})))
    text += detail::item_text(item, 9) + '|';
  CHECK(text == "Case|#1:|a|998244352|b|0.5|2|1/2|1|");
  static_assert(!detail::has_items<std::vector<New21>> && !detail::has_items<Point<2>>);
}

TEST_CASE("parameters may be any list", "[claims]") {
  const auto wrong = [](const auto& /*any*/) { return 0.5; };
  const std::initializer_list<int> named{2, 3};
  CHECK(verify(named, fair_walk, wrong)->parameter == 3);
  CHECK(verify<std::vector<int>>({2, 3}, fair_walk, wrong)->parameter == 3);
  CHECK(verify({2, 3}, [](auto goal) { return fair_walk(goal); }, wrong)->parameter == 3);
  const auto found = verify({{1, 1, 2}, {3, 2, 3}}, [](const New21& game) { return game; }, wrong);
  CHECK(found->parameter.n == 3);
}

TEST_CASE("one claim may be a fraction or a residue", "[claims]") {
  const New21 game{3, 2, 3};
  CHECK(verify(game, {}, {.claim = Ratio{16, 18}}).ok());
  CHECK_FALSE(verify(game, {}, {.claim = Rational(8, 9) + hair()}).ok());

  const Verification right = verify(game, {}, {.claim = Mod(8) / 9});
  CHECK((right.ok() && right.residue->value == "554580197" && right.exact == Rational(8, 9)));
  const Verification wrong = verify(game, {}, {.claim = Mod(-1) / 9});
  CHECK_FALSE(wrong.ok());
  CHECK_THAT(wrong.claim->remark, mentions("stands for -1/9") && mentions("stands for 8/9"));

  CHECK(verify(Toss<Mod>{123456789}, {}, {.claim = Mod(123456789)}).ok());
  CHECK_THROWS_WITH(verify(Toss<double>{0.1}, {}, {.claim = Ratio{1, 10}}),
                    mentions("in floating point"));
}

TEST_CASE("a residue gives back its small fraction, and seldom any other", "[claims]") {
  constexpr std::uint64_t prime = 998244353;
  Random random(1);
  int by_chance = 0;
  for (int round = 0; round < 2000; ++round) {
    constexpr int unique_below = 22'000;  // the root of half the prime
    const int bottom = random.between(1, 1 << random.between(0, 14));
    const int most = std::min(1'900'000 / bottom, unique_below);
    const Rational fraction(random.between(bottom < 400 ? -400 : 0, most), bottom);
    REQUIRE(detail::small_fraction(Mod(fraction).residue(), prime) == fraction);
    const auto any = static_cast<std::uint64_t>(random.between(0, prime - 1));
    if (const auto found = detail::small_fraction(any, prime)) {
      REQUIRE(Mod(*found) == any);
      ++by_chance;
    }
  }
  CHECK(by_chance < 100);
  CHECK(detail::small_fraction((Mod(1) / 65536).residue(), prime) == Rational(1, 65536));
  CHECK_FALSE(detail::small_fraction(3, 7));
}

TEST_CASE("closer solves narrow each kind of result, and then leave no trace", "[claims]") {
  const Ruin walk{1, 3, Rational(1, 2)};
  const auto answer = [&] {
    const auto times = stopping_time(walk);
    return detail::items_of(std::tuple(pull(walk), push<long double>(walk).entry(0), variance(walk),
                                       expected_visits(walk).entry(1),
                                       stationary<BigFloat<20>>(walk).entry(3), times.at_least(3)));
  };
  const std::array truths{Rational(1, 3), Rational(2, 3), Rational(2, 9),
                          Rational(4, 3), Rational(1, 3), Rational(1, 4)};
  const std::string usual = pull(walk).method();
  for (std::size_t i = 0; i < truths.size(); ++i) {
    for (const int tenths : {9, 11}) {
      const detail::Item claim{detail::Item::Kind::decimal,
                               truths.at(i) + tenths * power(Rational(1, 10), 31)};
      const auto found = detail::Truth(answer).judge(claim, i, {Tolerance{1e-30, 0}});
      CHECK(found.accepted == (tenths < 10));
    }
  }
  CHECK(pull(walk).method() == usual);
}
