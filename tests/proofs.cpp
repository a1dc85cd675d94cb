// The parts that bounds rest on, each against exact arithmetic. Whole solves leave them much slack.
#include <probdp/solve/absorbing/certificate.hpp>

#include "support.hpp"

namespace {

using Doubles = detail::Balls<double>;

bool encloses(detail::Ball<double> x, const Rational& truth) {
  return abs(Rational(x.mid) - truth) <= Rational(x.rad);
}

}  // namespace

TEST_CASE("each operation on balls covers its own rounding", "[proofs]") {
  Random random(1);
  const auto number = [&] {
    return 1.0 * random.between(-1'000'000, 1'000'000) / random.between(1, 999) + 1e-4;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::array x{number(), number(), number()};
    std::array<detail::Ball<double>, 3> results{{{x[0], 0}, {x[0], 0}, {x[0], 0}}};
    Doubles::add(results[0], {x[1], 0});
    Doubles::add_product(results[1], {x[1], 0}, {x[2], 0});
    Doubles::divide(results[2], {x[1], 0});
    CHECK(encloses(results[0], Rational(x[0]) + Rational(x[1])));
    CHECK(encloses(results[1], Rational(x[0]) + Rational(x[1]) * Rational(x[2])));
    CHECK(encloses(results[2], Rational(x[0]) / Rational(x[1])));
  }
}

TEST_CASE("extended numbers round as MPFR does in 64 bits", "[proofs]") {
  using detail::Extended;
  using detail::Wide;
  std::mt19937_64 random(2);  // NOLINT(*-random-generator-seed): the same test each time
  const auto number = [&] {
    const auto whole = static_cast<std::int64_t>(random()) >> random() % 3 * 30;
    const Extended x = Extended::of_whole(whole) * (random() % 2 == 0 ? 1.0 : 1 / 3.0);
    return ldexp(x, static_cast<std::int64_t>(random() % 140) - (random() % 9 == 0 ? 99'999 : 0));
  };
  // A tie goes away from 0 here, and to even there.
  const auto agrees = [](Extended x, const Wide& exact) {
    return x.to_wide() == exact.rounded(64, MPFR_RNDN) ||
           x.to_wide() - exact == exact - exact.rounded(64, MPFR_RNDZ);
  };
  int wrong = 0;
  for (int round = 0; round < 50'000; ++round) {
    const Extended a = number();
    const Extended b = round % 5 == 0 ? a * (1 + 0x1p-40) : number();
    const Wide x = a.to_wide().rounded(512, MPFR_RNDN);
    const Wide y = b.to_wide();
    const bool holds = agrees(a + b, x + y) && agrees(a - b, x - y) && agrees(a * b, x * y) &&
                       (b == 0.0 || agrees(a / b, x / y)) && (a < b) == (x < y) && Extended(y) == b;
    wrong += holds ? 0 : 1;
  }
  CHECK(wrong == 0);
  for (const double x : {0.0, -0.1, 5e-324, 1.7e308}) {
    CHECK(Extended(x).to_wide() == x);
    CHECK(Extended(x).to_double() == x);
  }
  CHECK_FALSE(isfinite(Extended(1.0) / 0.0 * Extended::power_of_two(-Extended::most_power)));
}

TEST_CASE("a certificate covers the whole error of a poor solution", "[proofs]") {
  // Two nodes that pay 1, and pass to each other with chance 3/4: each is worth 4.
  detail::System<Doubles> system;
  for (const detail::Local other : {1U, 0U}) {
    system.targets.push_back(other);
    system.weights.push_back(0.75);
    system.exits.push_back(0.25);
    system.gains.push_back({1, 0});
    system.close_row();
    system.close_node();
  }
  const Doubles field;
  detail::Vector<Doubles> surpluses;
  find_surpluses(field, system, detail::Direction::values, {4.5, 4.5}, system.gains, surpluses);
  detail::Certificate<Doubles> certificate(field, system);
  certificate.begin(detail::Direction::values, {}, {}, surpluses);
  CHECK(certificate.holds({0.501, 0.501}));
  CHECK_FALSE(certificate.holds({0.499, 0.499}));
  CHECK_FALSE(certificate.holds({0.7, 0.501}));
}
