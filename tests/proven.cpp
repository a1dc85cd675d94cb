// Proven<T>: by itself, from results, and inside models.
#include <sstream>

#include "ruin.hpp"
#include "support.hpp"

namespace {

template <class T>
Proven<T> quicksort_comparisons(int n) {
  Proven<T> cost;
  Proven<T> smaller;  // the sum of the costs of all smaller sizes
  for (int size = 1; size <= n; ++size) {
    smaller += cost;
    cost = size - 1 + 2 * smaller / size;
  }
  return cost;
}

/// The sum of the cubes of the runs of heads in `n` tosses, by the moments of the last run.
template <class T>
Proven<T> cubed_runs(int n, Ratio p) {
  Proven<T> length;
  Proven<T> square;
  Proven<T> score;
  for (int toss = 0; toss < n; ++toss) {
    score += p * (3 * square + 3 * length + 1);
    square = p * (square + 2 * length + 1);
    length = p * (length + 1);
  }
  return score;
}

/// The same as a model.
struct CubedRuns {
  using State = int;
  Ratio p;
  int tosses;
  int steps() const { return tosses; }
  State start() const { return 0; }
  bool absorbing(State /*run*/) const { return false; }
  void transitions(State run, auto& next) const {
    next(run + 1, p, 3 * run * run + 3 * run + 1);
    next.otherwise(0);
  }
};

/// A race to `target` with a lead of `lead`. `wins(played)` is the chance of winning a round.
template <class T>
struct Race {
  using State = Point<2>;
  int target, lead;
  std::function<Proven<T>(int)> wins;
  State start() const { return {0, 0}; }
  bool absorbing(State s) const { return has_won(s[0], s[1]) || has_won(s[1], s[0]); }
  int payoff(State s) const { return s[0] > s[1] ? 1 : 0; }
  void transitions(State s, auto& next) const {
    next(level({s[0] + 1, s[1]}), wins(s[0] + s[1]));
    next.otherwise(level({s[0], s[1] + 1}));
  }
  bool has_won(int own, int other) const { return own >= target && own >= other + lead; }
  /// Four rounds later the same player serves, so the score can go back.
  State level(State s) const {
    return std::min(s[0], s[1]) > target ? State{s[0] - 2, s[1] - 2} : s;
  }
};

constexpr Ratio on_serve{13, 20};
constexpr Ratio on_return{2, 5};

/// Best of three advantage sets, in each of which we serve first.
template <class T>
auto nested_match() {
  const auto always = [](Proven<T> chance) { return [=](int /*played*/) { return chance; }; };
  const auto hold = pull<T>(Race<T>{4, 2, always(on_serve)});
  const auto breaks = pull<T>(Race<T>{4, 2, always(on_return)});
  const auto set =
      pull<T>(Race<T>{6, 2, [&](int games) { return Proven<T>(games % 2 == 0 ? hold : breaks); }});
  return pull<T>(Race<T>{2, 1, always(set)});
}

/// The same match, point by point. Each level has our score and theirs.
struct FlatMatch {
  using State = std::array<Point<2>, 3>;
  State start() const { return {}; }
  bool absorbing(const State& s) const { return s[2][0] == 2 || s[2][1] == 2; }
  int payoff(const State& s) const { return s[2][0] / 2; }
  void transitions(const State& s, auto& next) const {
    next(after(s, 0), (s[1][0] + s[1][1]) % 2 == 0 ? on_serve : on_return);
    next.otherwise(after(s, 1));
  }
  static State after(State s, std::size_t winner) {
    for (std::size_t level = 0; const int target : {4, 6}) {
      Point<2>& score = s.at(level++);
      ++score[winner];
      if (score[winner] < target || score[winner] < score[1 - winner] + 2) {
        if (std::min(score[0], score[1]) == target) score = {score[0] - 1, score[1] - 1};
        return s;
      }
      score = {0, 0};
    }
    ++s[2][winner];
    return s;
  }
};

/// Pays `prize` for `fee` a try, until a try succeeds.
struct Tries {
  using State = bool;
  Proven<> success, fee, prize;
  State start() const { return false; }
  bool absorbing(State done) const { return done; }
  void transitions(State /*done*/, auto& next) const {
    next(true, success);
    next.otherwise(false);
  }
  Proven<> reward(State /*done*/) const { return -fee; }
  Proven<> payoff(State /*done*/) const { return prize; }
};

/// From 0, it goes to 1 with the chance `p`, and otherwise to `rest`. It stays in `trap` for ever.
template <class T>
struct Fork {
  using State = int;
  Proven<T> p;
  State rest, trap;
  State start() const { return 0; }
  bool absorbing(State s) const { return s != 0 && s != trap; }
  void transitions(State s, auto& next) const {
    if (s != 0) return next(s);
    next(1, p);
    next.otherwise(rest);
  }
  int reward(State /*s*/) const { return 1; }
};

/// `x`, with bounds about 2^-30 wide.
Proven<> vague(Ratio x) { return Proven<>(x) + 0x1p21 - 0x1p21; }

template <class T>
void check_random_formulas(unsigned seed) {
  Random random(seed);
  std::vector<std::pair<Proven<T>, Rational>> known;
  for (int i = 0; i < 4; ++i) {
    const Ratio x{random.between(-9, 9), random.between(1, 9)};
    const double scale = std::ldexp(1.0, random.one_of({0, 0, 0, 60, -500, 500, -1070}));
    known.emplace_back(x * Proven<T>(scale), x * Rational(scale));
  }
  for (int i = 0; i < 10; ++i) {
    const auto pick = [&] { return known[static_cast<std::size_t>(random.between(0, i + 3))]; };
    const auto [a, x] = pick();
    const auto [b, y] = pick();
    switch (random.between(y == 0 ? 1 : 0, 6)) {
      case 0: known.emplace_back(a / b, x / y); break;
      case 1: known.emplace_back(a + b, x + y); break;
      case 2: known.emplace_back(a - b, x - y); break;
      case 3: known.emplace_back(a * b, x * y); break;
      case 4: known.emplace_back(3 * a + 1, 3 * x + 1); break;
      case 5: known.emplace_back(max(a, b), std::max(x, y)); break;
      default: known.emplace_back(min(a, b), std::min(x, y));
    }
    const auto& [found, truth] = known.back();
    INFO("seed " << seed << ", formula " << i);
    REQUIRE((compare(found.lower(), truth) <= 0 && compare(found.upper(), truth) >= 0));
  }
}

template <class T>
void check_close(const Proven<T>& found, const Rational& truth, double width) {
  CHECK((compare(found.lower(), truth) <= 0 && compare(found.upper(), truth) >= 0));
  CHECK(found.upper() - found.lower() <= width);
}

}  // namespace

TEST_CASE("bounds hold through random formulas, beyond the range of the type too", "[proven]") {
  for (unsigned seed = 0; seed < 1500; ++seed) check_random_formulas<double>(seed);
  for (unsigned seed = 0; seed < 100; ++seed) {
    check_random_formulas<long double>(seed);
    check_random_formulas<BigFloat<30>>(seed);
  }
}

TEST_CASE("quicksort makes 2 (n + 1) H(n) - 4 n comparisons", "[proven]") {
  Rational harmonic;
  for (int k = 1; k <= 300; ++k) harmonic += Rational(1, k);
  const Rational truth = 2 * 301 * harmonic - 4 * 300;
  CHECK(quicksort_comparisons<Rational>(300).value() == truth);
  CHECK(quicksort_comparisons<Mod>(300).value() == Mod(truth));
  check_close(quicksort_comparisons<double>(300), truth, 1e-9);
  check_close(quicksort_comparisons<BigFloat<30>>(300), truth, 1e-22);
}

TEST_CASE("carried moments agree with a model, and verify takes them", "[proven]") {
  const Ratio p{3, 10};
  const Rational truth = pull<Rational>(CubedRuns{p, 40}).value();
  CHECK(cubed_runs<Rational>(40, p).value() == truth);
  check_close(cubed_runs<double>(40, p), truth, 1e-11);
  const auto model_of = [&](int n) { return CubedRuns{p, n}; };
  CHECK(!verify({1, 5, 20}, model_of, [&](int n) { return cubed_runs<double>(n, p); }));
  CHECK(!verify({1, 5, 20}, model_of, [&](int n) { return cubed_runs<Mod>(n, p); }));
  const auto off = [&](int n) {
    return cubed_runs<Rational>(n, p) + Ratio{n / 5, 1'000'000'000'000};
  };
  CHECK(verify({1, 5, 20}, model_of, off)->parameter == 5);
}

TEST_CASE("a tennis match from nested solves is that of the flat model", "[proven]") {
  const Rational truth = pull<Rational>(FlatMatch{}).value();
  CHECK(nested_match<Rational>().value() == truth);
  CHECK(nested_match<Mod>().value() == Mod(truth));
  check_tight(nested_match<double>(), truth);
  check_tight(nested_match<BigFloat<30>>(), truth);
}

TEST_CASE("results combine by arithmetic", "[proven]") {
  const auto third = pull(problems::Ruin{1, 3, Ratio{1, 2}});
  const auto fifth = push(problems::Ruin{1, 5, Ratio{1, 2}});
  check_close(third * fifth / (1 - (1 - third) * (1 - fifth)), Rational(1, 7), 1e-13);
  check_close(max(third, fifth) - min(third, Ratio{1, 4}), Rational(1, 12), 1e-13);
  CHECK((-pull<Rational>(problems::Ruin{1, 3, Ratio{1, 2}}) * 6).value() == -2);
  std::ostringstream text;
  text << Proven<Rational>(Ratio{2, 6}) << ' ' << Proven<>(third);
  CHECK_THAT(text.str(), mentions("1/3 0.33333333333333") && mentions("["));
  CHECK_THROWS_WITH(third / 0, mentions("divided by exactly 0"));
  CHECK(std::isinf((1 / (third - third)).upper()));
  CHECK_THROWS_WITH(Proven<>(pull(expected_steps(Tries{0, 0, 0}))), mentions("infinite"));
}

TEST_CASE("the width of a Proven goes into the bounds of a model", "[proven]") {
  const Rational truth = Rational(10, 7) - Rational(3, 9);
  for (const Tries& tries : {Tries{vague({1, 3}), Ratio{1, 9}, Ratio{10, 7}},
                             Tries{Ratio{1, 3}, vague({1, 9}), Ratio{10, 7}},
                             Tries{Ratio{1, 3}, Ratio{1, 9}, vague({10, 7})}}) {
    const Options close{.tolerance = 1e-12};
    check_tight(pull(tries, close), truth, false);
    check_tight(push(tries, close), truth, false);
    check_tight(pull<BigFloat<30>>(tries, close), truth, false);
    check_tight(pull(tries, {.tolerance = 1e-6}), truth);
    CHECK_THROWS_WITH(pull<Rational>(tries), mentions("only bounds"));
  }
  // It may succeed in the end, or never.
  const Tries doubtful{vague({0, 1}), 0, 1};
  CHECK_THROWS_WITH(pull(doubtful), mentions("hold 0"));
  CHECK_THROWS_WITH(stationary(doubtful), mentions("hold 0"));
  check_encloses(pull(doubtful, {.steps = 5}), 1);
}

TEST_CASE("a Proven residue of 0 is not taken for no chance", "[proven]") {
  using Seven = Modular<7>;
  const Proven<Seven> looks_never = Ratio{7, 10};
  const Proven<Seven> looks_sure = 1 - looks_never;
  CHECK_THROWS_WITH(pull<Seven>(Fork<Seven>{looks_never, 0, 9}), mentions("multiple of 7"));
  for (const auto& fork : {Fork<Seven>{looks_never, 2, 1}, Fork<Seven>{looks_sure, 2, 2}}) {
    CHECK_THROWS_WITH(pull<Seven>(fork), mentions("residue of 0"));
    CHECK_THROWS_WITH(push<Seven>(fork), mentions("residue of 0"));
    CHECK(pull<Seven>(fork, {.steps = 3}).value() == 1);
  }
  CHECK(pull<Seven>(Fork<Seven>{looks_never, 2, 9}).value() == 1);
  CHECK(pull<Seven>(Fork<Seven>{looks_sure, 0, 9}).value() == Seven(Ratio{10, 3}));
  CHECK(pull<Seven>(Fork<Seven>{0 * looks_sure / 3, 2, 1}).value() == 1);
}

TEST_CASE("an exact type refuses bounds under any step limit", "[proven]") {
  const Options many{.steps = 1'000'000'000'000'000'000};
  CHECK_THROWS_WITH(pull<Mod>(Tries{Ratio{1, 2}, vague({1, 9}), 1}, many), mentions("only bounds"));
}

TEST_CASE("a number with no bounds is not drawn", "[proven]") {
  const std::map<int, Proven<>> numbers{{1, 5}, {2, 77 / (vague({0, 1}) + 0x1p-40)}};
  CHECK_THAT(bars(numbers).text(80), !mentions("e+13"));
}
