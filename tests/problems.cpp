// The catalog against published values and closed forms.
#include "coins.hpp"
#include "coupon.hpp"
#include "galton.hpp"
#include "knight.hpp"
#include "new21.hpp"
#include "soup.hpp"
#include "support.hpp"
#include "sushi.hpp"

using namespace problems;

namespace {

/// New 21 where each draw may bust. The usual add-and-subtract window gives a negative number.
struct Bust {
  using State = int;
  static State start() { return 0; }
  static Box<State> space() { return {0, 499}; }
  static void transitions(State total, auto& next) {
    next.uniform(total + 1, total + 6, Ratio{1, 2});
    next.otherwise(-1);
  }
  static bool absorbing(State total) { return total < 0 || total >= 500; }
  static bool payoff(State total) { return total == 500; }
};

}  // namespace

TEST_CASE("knight", "[problems]") {
  check_engines(Knight{3, 2, {0, 0}}, Rational(1, 16));  // LeetCode 688
  check_engines(Knight{1, 0, {0, 0}}, 1);
  check_engines(Knight{8, 30, {6, 4}},
                parse_rational("235859346718464697567065/1237940039285380274899124224"));
  CHECK(paths<Rational>(Knight{5, 4, {1, 2}}).value() ==
        push<Rational>(Knight{5, 4, {1, 2}}).value());
  CHECK(pull<Rational>(Knight{8, 2, {0, 0}}).at({3, 3}) ==
        push<Rational>(Knight{8, 2, {3, 3}}).value());
  check_engines(Knight{1'000'000'000, 2, {0, 0}}, Rational(3, 16));
}

TEST_CASE("new21", "[problems]") {
  check_engines(New21{3, 2, 3}, Rational(8, 9));
  check_engines(New21{0, 0, 1}, 1);
  check_engines(New21{21, 17, 10}, parse_rational("0.73277778706860805"));  // LeetCode 837
  // While every total is within one draw of 0, landing on k has the chance (1 + 1/w)^(k-1) / w.
  check_engines(New21{300, 300, 1000}, power(Rational(1001, 1000), 299) / 1000);
  // Far from 0, the last total is k + i with chance proportional to w - i.
  const auto wide = pull(New21{1'000'000, 1'000'000, 10'000});
  CHECK(wide.tight());
  CHECK(std::abs(wide.value() * 10'001 / 2 - 1) < 1e-9);
}

TEST_CASE("a window that never subtracts", "[problems]") {
  const Rational truth = pull<Rational>(Bust{}).value();
  CHECK(std::abs(truth.convert_to<double>() / 2.660491451597913e-41 - 1) < 1e-15);
  check_engines(Bust{}, truth);
  CHECK(std::abs(push(Bust{}).value() / 2.660491451597913e-41 - 1) < 1e-13);
  CHECK(std::abs(pull(Bust{}).value() / 2.660491451597913e-41 - 1) < 1e-13);
}

TEST_CASE("soup", "[problems]") {
  check_engines(Soup{0}, Rational(1, 2));
  check_engines(Soup{50}, Rational(5, 8));  // LeetCode 808
  check_engines(Soup{100}, Rational(23, 32));
  const auto huge = pull<BigFloat<120>>(Soup{1'000'000'000}, {.tolerance = 1e-100});
  CHECK((huge.tight() && huge.states() == 1 && huge.lower() < 1));
  CHECK_THROWS_WITH(pull<Rational>(Soup{1'000'000'000}), mentions("bounds()"));

  const Soup soup{9000};
  const auto exact = pull<Rational>(soup);
  const auto cut = pull(soup);
  check_tight(cut, exact.value());
  CHECK(cut.states() < exact.states());
  CHECK(std::abs(push(soup).chance({0, 0}) /
                     push<Rational>(soup).chance({0, 0}).convert_to<double>() -
                 1) < 1e-9);
  for (std::int64_t turns = 0; turns < 110; ++turns) {  // the proof, against exact values
    for (std::int64_t from_a = turns; from_a < std::min<std::int64_t>(4 * turns, 360);
         from_a += 7) {
      const Soup::State left{360 - from_a, 360 - 4 * turns + from_a};
      if (const auto bounds = soup.bounds(left)) CHECK(bounds->lower <= exact.at(left));
    }
  }
}

TEST_CASE("galton and coins give the binomial, and unequal coins their product", "[problems]") {
  check_engines(Galton{12, Rational(1, 3), 4}, Rational(14080, 59049));
  check_engines(Galton{5, 1, 5}, 1);
  check_engines(Coins{std::vector(12, Rational(1, 3)), 4}, Rational(14080, 59049));
  check_engines(Coins{{Rational(1, 5), Rational(4, 5), 0, Rational(3, 10), Rational(1, 2)}, 3},
                Rational(91, 500));
}

TEST_CASE("coupon and sushi", "[problems]") {
  Rational harmonic = 0;
  for (int n = 0; n <= 30; harmonic += Rational(1, ++n)) {
    check_engines(Coupon{n}, n * harmonic);
    check_pull(Sushi{n, 0, 0}, n * harmonic);
  }
  check_engines(Sushi{1, 1, 0}, Rational(9, 2));  // AtCoder Educational DP Contest, J
  CHECK(std::abs(pull(Sushi{2, 3, 5}).value() - 54.48064457488221) < 1e-12);
}
