#include <probdp/number/fractions.hpp>
#include <probdp/number/residues.hpp>
#include <probdp/number/wide_balls.hpp>

#include "support.hpp"

TEST_CASE("numbers are read exactly", "[numbers]") {
  const std::vector<std::pair<std::string, Ratio>> cases{
      {"0.1", {1, 10}},
      {"1/3", {1, 3}},
      {"5e-8", {1, 20'000'000}},
      {"12.5%", {1, 8}},
      {"010", Ratio(10)},
      {"-.5", {-1, 2}},
      {"+2.E+3", Ratio(2000)},
      {" 6 / 4 ", {3, 2}},
      {"0e99", Ratio(0)},
      {"0.6 %", {3, 500}},
      {"0.50000000000000000000000000000000000000000", {1, 2}}};
  for (const auto& [text, value] : cases) {
    CHECK(Ratio::parse(text) == value);
    CHECK(parse_rational(text) == Rational(value));
  }
  CHECK(parse_rational("1e-400") == power(Rational(1, 10), 400));
  static_assert(0.006_p == Ratio{3, 500} && 1_p == 1 && 1'000.5_p == Ratio{2001, 2});
}

TEST_CASE("what is not a number is refused", "[numbers]") {
  for (const char* text :
       {"", ".", "abc", "1e", "1/", "1/2/3", "0x10", "1,5", "nan", "--1", "1 2"}) {
    CHECK_THROWS_WITH(parse_rational(text), mentions("not a number"));
  }
  CHECK_THROWS_WITH(parse_rational("1/0.0"), mentions("divides by zero"));
  CHECK_THROWS_WITH(parse_rational("1e999999999999999999999"), mentions("exponent"));
  CHECK_THROWS_WITH(Ratio::parse("1e-30"), mentions("Rational"));
}

TEST_CASE("Ratio agrees with Rational, or throws", "[numbers]") {
  Random random(1);
  const auto draw = [&] { return Ratio{random.between(-99, 99), random.between(1, 99)}; };
  for (int i = 0; i < 500; ++i) {
    const Ratio a = draw();
    const Ratio b = draw();
    CHECK(Rational(a + b) == Rational(a) + Rational(b));
    CHECK(Rational(1 - a * b) == 1 - Rational(a) * Rational(b));
    CHECK((a < b) == (Rational(a) < Rational(b)));
    if (b != 0) CHECK(Rational(a / b) == Rational(a) / Rational(b));
  }
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  CHECK(Ratio{1, -2} == Ratio{-1, 2});
  CHECK(Ratio{most, 3} * Ratio{3, most} == 1);
  CHECK(Ratio{~0ULL, ~0ULL} == 1);
  CHECK(Ratio{6, 4}.denominator() == 2);
  CHECK_THROWS_WITH(Ratio(most) + 1, mentions("overflow"));
  CHECK_THROWS_WITH(Ratio(1, most) / 2, mentions("overflow"));
  CHECK_THROWS_WITH(Ratio(1, 0), mentions("denominator 0"));
}

TEST_CASE("a Ratio mixes with the other numbers", "[numbers]") {
  const Ratio p{1, 3};
  Rational q = p;
  q += p;
  q *= p;
  CHECK(q == Rational(2, 9));
  CHECK((1 - p) * q / p + p - (p - q) == Rational(2, 3));
  q = p;
  CHECK((q == p && p < q + 1));
  CHECK(Mod(3) * p == 1);
  CHECK(static_cast<long double>(p) == 1.0L / 3);
}

TEST_CASE("primes and residues", "[numbers]") {
  for (std::uint64_t n = 0; n < 3000; ++n) {
    bool prime = n >= 2;
    for (std::uint64_t d = 2; d * d <= n; ++d) prime = prime && n % d != 0;
    CHECK(detail::is_prime(n) == prime);
  }
  CHECK_FALSE(detail::is_prime(3825123056546413051ULL));  // passes nine witnesses
  CHECK_FALSE(detail::is_prime(3215031751ULL));
  using Big = Modular<18446744073709551557ULL>;
  CHECK(Big(-1) * Big(-1) == 1);
  CHECK(Big(Ratio{2, 3}) + Big(Ratio{1, 3}) == 1);
  CHECK(Mod(Ratio{1, 16}).residue() == 935854081);
  CHECK(Modular<7>(Ratio{7, 14}).residue() == 4);
  CHECK_THROWS_WITH(Modular<7>(Ratio{1, 7}), mentions("multiple of 7"));
}

namespace {

/// A random chain of operations, from ordinary sizes down into underflow, beside the exact one.
template <class F>
void check_field(const F& field, auto agrees) {
  Random random(2);
  const auto draw = [&] {
    const Rational x(random.between(-999, 999), random.between(1, 999));
    return random.one_in(6) ? x * power(Rational(1, 2), 520) : x;
  };
  for (int trial = 0; trial < 200; ++trial) {
    Rational truth = draw();
    auto x = field.from(truth);
    for (int step = 0; step < 12; ++step) {
      const Rational a = draw();
      const int operation = random.between(0, 3);
      if (operation == 0) {
        field.add(x, field.from(a));
        truth += a;
      } else if (operation == 1 && abs(a) > Rational(1, 1000)) {
        field.divide(x, field.from(a));
        truth /= a;
      } else {
        x = detail::product(field, x, field.from(a));
        truth *= a;
      }
      field.settle(x);
      CHECK(agrees(field.answer(x), truth));
    }
  }
}

}  // namespace

TEST_CASE("every field encloses or equals exact arithmetic", "[numbers]") {
  const auto encloses = [](const detail::Answer& answer, const Rational& truth) {
    const auto& x = std::get<detail::Estimate>(answer);
    return x.lower.to_rational() <= truth && truth <= x.upper.to_rational();
  };
  check_field(detail::Balls<double>(), encloses);
  check_field(detail::Balls<detail::Extended>(), encloses);
  check_field(detail::WideBalls(80), encloses);
  check_field(detail::Fractions(), [](const detail::Answer& answer, const Rational& truth) {
    return std::get<Rational>(answer) == truth;
  });
}

TEST_CASE("decimals are rounded as asked", "[numbers]") {
  using detail::decimal;
  CHECK(decimal(1.0 / 3, 3, MPFR_RNDU) == "0.334");
  CHECK(decimal(-1.0 / 3, 3, MPFR_RNDD) == "-0.334");
  CHECK(decimal(250000.0, 17) == "250000");
  CHECK(decimal(0.5, 4, MPFR_RNDN, true) == "0.5000");
  CHECK(decimal(ldexp(detail::Wide(1.0), -2000), 2) == "8.7e-603");
  CHECK(detail::shortest_decimal(0.1) == "0.1");
  CHECK((decimal(12345.0, 2) == "12000" && decimal(1.5e-7, 3) == "1.5e-7"));
  CHECK((decimal(7.0, 1, MPFR_RNDN, true) == "7" && decimal(1e30, 1, MPFR_RNDN, true) == "1e+30"));
  CHECK((detail::shortest_decimal(1e5) == "100000" && detail::shortest_decimal(-1e-7) == "-1e-7"));
  CHECK((detail::leading_power(1e-11) == -11 && detail::leading_power(999.0) == 2));
}

TEST_CASE("a number beyond the range of doubles keeps a double's digits", "[numbers]") {
  for (const int power : {-9000, -1075, -1030, 1030, 1277, 9000}) {
    const detail::Wide x = ldexp(detail::Wide(-0.7), power);
    Rational exact(-0.7);
    for (int i = 0; i < std::abs(power); ++i) exact *= power < 0 ? Rational(1, 2) : Rational(2);
    CAPTURE(power);
    CHECK(abs(parse_rational(detail::shortest_decimal(x)) / exact - 1) < Rational(0x1p-51));
  }
}

TEST_CASE("printed bounds hold the printed value", "[numbers]") {
  Random random(5);
  for (int i = 0; i < 500; ++i) {
    const double x = std::ldexp(random.between(-999, 999) / 1000.0, random.between(-70, 70));
    const double above = random.one_in(2) ? x : std::nextafter(x, 1e300);
    const auto [value, lower, upper] =
        detail::estimate_text({x, x, above}, random.one_of({0L, 1L, 5L}));
    CAPTURE(value, lower, upper);
    CHECK(parse_rational(lower) <= std::min(Rational(x), parse_rational(value)));
    CHECK(parse_rational(upper) >= std::max(Rational(above), parse_rational(value)));
  }
}

TEST_CASE("a modulus agrees with plain division", "[numbers]") {
  using detail::UInt128;
  Random random(2);
  for (const std::uint64_t prime : {2ULL, 3ULL, 101ULL, 998'244'353ULL, 2'147'483'629ULL}) {
    detail::Modulus modulus(prime);
    const int largest = static_cast<int>(prime - 1);
    std::uint64_t tally = 0;
    UInt128 sum = 0;
    bool agrees = true;
    for (int i = 0; i < 3000; ++i) {
      const int most = i % 2 == 0 ? largest : std::min(largest, 500);
      const auto a = static_cast<std::uint64_t>(random.between(1, most));
      const std::uint64_t product = a * (prime - 1);
      modulus.tally(tally, product);
      sum += product;
      agrees = agrees && a * modulus.invert(a) % prime == 1 &&
               modulus.reduce(tally) == sum % prime &&
               modulus.reduce_long(sum * sum) == sum * sum % prime;
    }
    CHECK(agrees);
    CHECK_THROWS_WITH(modulus.invert(0), mentions("no residue"));
  }
}
