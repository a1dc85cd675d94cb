// Each member of the trait, and each fault that can only be found at run time.
#include <bitset>
#include <cfenv>

#include "support.hpp"

namespace {

enum class Mood : std::uint8_t { calm, cross };
struct Hand {
  int cards;
  Mood mood;
  std::vector<std::string> notes;
  bool operator==(const Hand&) const = default;
};
struct Heaps {
  int sizes[3];  // NOLINT(modernize-avoid-c-arrays)
  bool operator==(const Heaps&) const = default;
};
struct Piece {
  Point<2> at;
  std::array<int, 2> held;
  bool operator==(const Piece&) const = default;
};
class Opaque {
 public:
  explicit Opaque(int x) : x_(x) {}
  int key() const { return x_; }
  bool operator==(const Opaque&) const = default;

 private:
  int x_;
};

}  // namespace

template <>
struct std::hash<Opaque> {
  std::size_t operator()(const Opaque& x) const { return static_cast<std::size_t>(x.key()); }
};

namespace {

/// From `a`, reaches `b` with chance `p` at each step.
template <class S>
struct Wait {
  using State = S;
  S a, b;
  Ratio p{1, 4};
  Ratio q{3, 4};
  State start() const { return a; }
  bool absorbing(const State& s) const { return s == b; }
  void transitions(const State& /*s*/, auto& next) const {
    next(b, p);
    next(a, q);
  }
};

template <class S>
void check_state(const S& a, const S& b, const std::string& name) {
  CHECK(pull<Rational>(expected_steps(Wait<S>{a, b})).at(a) == 4);
  CHECK_THROWS_WITH(pull(expected_steps(Wait<S>{a, b, Ratio{1, 2}})),
                    mentions("state " + name + ":"));
}

/// One step from 0, however `row` writes it.
template <class F>
struct OneStep {
  using State = int;
  F row;
  static State start() { return 0; }
  static Box<int> space() { return {0, 1}; }
  static bool absorbing(State s) { return s != 0 && s != 99; }
  void transitions(State /*s*/, auto& next) const { row(next); }
  static int payoff(State s) { return s; }
};

template <class F>
void check_fault(F row, const std::string& words) {
  const OneStep<F> model{row};
  CHECK_THROWS_WITH(pull<Rational>(model), mentions("state ") && mentions(words));
  CHECK_THROWS_WITH(pull<Modular<2>>(model, {.steps = 1}), mentions(words));
  CHECK_THROWS_WITH(push(model, {.steps = 1}), mentions(words));
}

struct Line {
  using State = std::int64_t;
  State length;
  static State start() { return 0; }
  bool absorbing(State s) const { return s == length; }
  static void transitions(State s, auto& next) { next(s + 1); }
  static int reward(State /*s*/) { return 1; }
};

struct Halving {  // stops at each state with chance 1/2, and pays 1 wherever it stops
  using State = int;
  static State start() { return 1; }
  static bool absorbing(State s) { return s < 0; }
  static void transitions(State s, auto& next) {
    next(-s, Ratio{1, 2});
    next.otherwise(s + 1);
  }
  static int payoff(State /*s*/) { return 1; }
  static std::optional<Bounds> bounds(State s) {
    return Bounds{1 - power(Rational(1, 2), static_cast<unsigned>(s)), 1};
  }
};

struct Petersburg {
  using State = Point<2>;  // tosses so far, and whether it is over
  static State start() { return {0, 0}; }
  static Box<State> space() { return {{0, 0}, {2000, 0}}; }
  static bool absorbing(State s) { return s[1] == 1 || s[0] == 2000; }
  static void transitions(State s, auto& next) { next.uniform({s[0] + 1, 0}, {s[0] + 1, 1}); }
  static Rational payoff(State s) { return power(2, static_cast<unsigned>(s[0])); }
};

struct Named : Wait<int> {
  static std::string name(int s) { return "room " + std::to_string(s); }
};

}  // namespace

static_assert(Model<Line> && Model<Named> && !Model<Hand> && !Model<int>);
static_assert(Number<BigFloat<50>> && Number<Mod> && !Number<float> && !Number<Ratio>);

TEST_CASE("every kind of state is hashed and printed", "[trait]") {
  check_state<std::uint8_t>(7, 8, "7");
  check_state<std::uint64_t>(~0ULL, 0, "18446744073709551615");
  check_state(Mood::cross, Mood::calm, "1");
  check_state<Point<3>>({1, -2, 3}, {}, "(1, -2, 3)");
  check_state<std::array<int, 5>>({1, 2}, {}, "(1, 2, 0, 0, 0)");
  check_state<std::pair<int, bool>>({1, true}, {}, "(1, true)");
  check_state<std::tuple<char, std::string>>({'a', "b"}, {}, "('a', \"b\")");
  check_state<std::vector<Point<1>>>({{1}, {2}}, {}, "[(1), (2)]");
  check_state<std::vector<bool>>({true}, {}, "[true]");
  check_state<std::string>("HT", "", "\"HT\"");
  check_state<Heaps>({{1, 2, 3}}, {}, "(1, 2, 3)");
  check_state<Piece>({{1, 2}, {3, 4}}, {}, "((1, 2), (3, 4))");
  check_state<Hand>({3, Mood::calm, {"x"}}, {}, "(3, 0, [\"x\"])");
  CHECK(pull<Rational>(expected_steps(Wait<Opaque>{Opaque(1), Opaque(2)})).value() == 4);
  CHECK_THROWS_WITH(pull(Named{{1, 2, Ratio{1, 2}}}), mentions("room 1"));
}

TEST_CASE("faults in a row name the state and the remedy", "[trait]") {
  check_fault([](auto& next) { next(1, Ratio{3, 4}); }, "sum to 3/4");
  check_fault([](auto& next) { next(1, Ratio{5, 4}), next.otherwise(2); }, "sum to 5/4");
  check_fault([](auto& next) { next(1, Ratio{3, 2}), next(2, Ratio{-1, 2}); }, "negative");
  check_fault([](auto& /*next*/) {}, "sum to 0");
  check_fault([](auto& next) { next.otherwise(1), next.otherwise(2); }, "twice");
  check_fault([](auto& next) { next.uniform(5, 4); }, "empty");
  check_fault([](auto& next) { next(99); }, "outside the box");
  check_fault([](auto& next) { next(1, std::nan("")); }, "NaN");
  const OneStep rounded{[](auto& next) { next(1, 0.1), next(2, 0.9); }};
  CHECK_THROWS_WITH(pull<Rational>(rounded), mentions("Ratio{1, 10}"));
  CHECK_THROWS_WITH(pull(OneStep{[](auto& next) { next(1, 0.333), next(2, 0.666); }}),
                    mentions("0.999"));
}

TEST_CASE("chances of every type", "[trait]") {
  const Rational tiny = power(Rational(1, 3), 100);
  check_engines(OneStep{[&](auto& next) { next(2, tiny), next.otherwise(1); }}, 1 + tiny);
  check_engines(OneStep{[](auto& next) { next(99, Ratio{0}), next(3), next.otherwise(99); }}, 3);
  const OneStep coprime{[](auto& next) {
    for (const int d : {2147483647, 2147483629, 2147483587}) next(2, Ratio{1, d});
    next.otherwise(1);
  }};
  check_engines(coprime,
                1 + Rational(1, 2147483647) + Rational(1, 2147483629) + Rational(1, 2147483587),
                {.steps = 1});
  const OneStep residues{[](auto& next) { next(2, Mod(1) / 3), next.otherwise(5); }};
  CHECK(pull<Mod>(residues).value() == 4);
  CHECK_THROWS_WITH(pull(residues), mentions("Modular<998244353>"));
  const OneStep wide{
      [](auto& next) { next(2, BigFloat<50>(1) / 3), next(5, BigFloat<50>(2) / 3); }};
  CHECK(abs(pull<BigFloat<50>>(wide).value() - 4) < 1e-48);
  CHECK(pull<Modular<7>>(OneStep{[](auto& next) {
          next(2, Ratio{7, 14}), next.otherwise(4);
        }}).value() == 3);
}

TEST_CASE("adapters replace both payoff and reward", "[trait]") {
  const OneStep paid{[](auto& next) { next(3, Ratio{1, 2}, 100), next.otherwise(5); }};
  check_engines(paid, 54);
  CHECK(pull<Rational>(with_payoff(paid, [](int s) { return s == 3; })).value() == Rational(1, 2));
  CHECK(push<Rational>(with_reward(paid, [](int) { return Ratio{-2, 3}; })).value() ==
        Rational(-2, 3));
  CHECK(pull<Rational>(expected_steps(with_payoff(paid, [](int) { return 9; }))).value() == 1);
  CHECK(pull<Rational>(with_payoff(paid, [](int) { return 0.5; })).value() == Rational(1, 2));
  CHECK_THROWS_WITH(pull<Rational>(with_payoff(paid, [](int) { return 0.1; })),
                    mentions("rounded"));
  const auto bare = push<Rational>(Wait<int>{0, 1}, {.steps = 2});
  CHECK(bare.chance(1) == Rational(7, 16));
  CHECK(bare.chance(5) == 0);
  CHECK_THROWS_WITH(bare.value(), mentions("no payoff and no reward"));
}

TEST_CASE("a shortcut stands for a state only where it may", "[trait]") {
  check_tight(pull(Halving{}), 1);
  check_tight(push(Halving{}), 1);
  CHECK(pull(Halving{}).states() < 100);
  check_tight(pull<BigFloat<60>>(Halving{}, {.tolerance = 1e-50}), 1);
  CHECK(pull(Halving{}, {.steps = 200}).states() == 401);
  CHECK_THROWS_AS(pull<Rational>(Halving{}, {.max_states = 1000}), LimitError);
  CHECK_THROWS_AS(push(Halving{}, {.max_states = 1000}).distribution(), LimitError);
}

TEST_CASE("mass that underflows still meets its payoff", "[trait]") {
  check_tight(push(Petersburg{}), 2001);
  check_tight(pull(Petersburg{}), 2001);
  check_tight(push(Petersburg{}, {.steps = 2000}), 2001);
}

TEST_CASE("depth needs no recursion", "[trait][slow]") {
  check_tight(pull(Line{10'000'000}, {.tolerance = 1e-8}), 10'000'000);
}

TEST_CASE("push holds two layers", "[trait]") {
  const Options little{.steps = 1'000'000, .max_states = 10, .max_bytes = 1'000'000};
  CHECK(push<Mod>(Line{-1}, little).value() == 1'000'000);
  CHECK(pull<Rational>(Line{5}, {.steps = 1'000'000'000'000'000'000}).value() == 5);
}

TEST_CASE("limits, cancelling and bad options", "[trait]") {
  CHECK_THROWS_WITH(pull(Line{-1}, {.max_states = 100}), mentions("max_states"));
  CHECK_THROWS_WITH(push(Line{-1}, {.max_bytes = 1 << 20}), mentions("max_bytes"));
  CHECK_THROWS_WITH(paths(Line{-1}), mentions("too many paths"));
  CHECK_THROWS_AS(pull(Line{9}, {.progress = [](const Progress&) { return false; }}), Cancelled);
  CHECK_THROWS_WITH(pull(Line{9}, {.steps = -1}), mentions("0 or more"));
  CHECK_THROWS_WITH(pull(Line{9}, {.tolerance = -1}), mentions("tolerance"));
  CHECK_THROWS_WITH(pull(Line{9}).at(10), mentions("never solved"));
  CHECK_THROWS_WITH(pull(Line{9}, {.steps = 3}).at(1, 1), mentions("keep_steps"));
  const auto impossible = pull(expected_steps(Wait<int>{0, 1, {3, 7}, {4, 7}}), {.tolerance = 0});
  check_encloses(impossible, Rational(7, 3));
  CHECK_FALSE(impossible.tight());
}

TEST_CASE("the caller's rounding mode is neither used nor changed", "[trait]") {
  const auto model = expected_steps(Wait<int>{0, 1, {3, 7}, {4, 7}});
  const double usual = pull(model).value();
  std::fesetround(FE_UPWARD);
  const double upward = pull(model).value();
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(upward == usual);
  CHECK(mode == FE_UPWARD);
}
