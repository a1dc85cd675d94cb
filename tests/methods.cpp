// Which method runs on each shape of model, and its answers against exact arithmetic.
#include "record.hpp"

namespace {

/// Each row of a grid is a cycle. A step goes down with a chance of 1/3, wherever it is taken.
struct Rungs {
  using State = Point<2>;
  int rows, columns;
  State start() const { return {0, columns / 2}; }
  Box<State> space() const { return {{0, 0}, {rows, columns - 1}}; }
  bool absorbing(State s) const { return s[0] == rows; }
  void transitions(State s, auto& next) const {
    next({s[0] + 1, s[1]}, Ratio{1, 3});
    next({s[0], std::max(s[1] - 1, 0)}, Ratio{1, 2 + s[1] % 5});
    next.otherwise({s[0], std::min(s[1] + 1, columns - 1)});
  }
  int reward(State /*s*/) const { return 1; }
};

/// Tosses until a run of heads of that length.
struct Streak {
  using State = int;
  int length;
  Ratio heads;
  State start() const { return 0; }
  bool absorbing(State s) const { return s == length; }
  void transitions(State s, auto& next) const {
    next(s + 1, heads);
    next.otherwise(0);
  }
  int reward(State /*s*/) const { return 1; }

  Rational tosses_from(State s) const {
    const Rational odds = 1 / Rational(heads);
    return (power(odds, static_cast<unsigned>(length)) - power(odds, static_cast<unsigned>(s))) /
           (1 - Rational(heads));
  }
};

/// Each state leads evenly to all below it, by an edge apiece.
struct Descent {
  using State = int;
  int top;
  bool lists_upward;
  State start() const { return top; }
  bool absorbing(State s) const { return s == 0; }
  void transitions(State s, auto& next) const {
    for (int i = 0; i < s; ++i) next(lists_upward ? i : s - 1 - i, Ratio{1, s});
  }
  int reward(State /*s*/) const { return 1; }
};

struct BoxedDescent : Descent {
  Box<State> space() const { return {0, top}; }
};

/// Ranges of several widths and kinds, in either direction, on three lines.
struct Strides {
  using State = Point<2>;
  int length, width, direction, kind;
  bool signs;

  State start() const { return {0, 0}; }
  bool absorbing(State s) const { return s[1] * direction >= length; }
  void transitions(State s, auto& next) const {
    const auto range = [&](int line, int near, int far, Ratio total) {
      next.uniform({line, s[1] + std::min(near * direction, far * direction)},
                   {line, s[1] + std::max(near * direction, far * direction)}, total);
    };
    const int done = s[1] * direction;
    if (kind == 0) range(s[0], 1, width, Ratio{2, 3});
    if (kind == 1) range(s[0], 0, width, Ratio{2, 3});
    if (kind == 2) range(s[0], 1, length - done, Ratio{2, 3});
    if (kind == 3) range(std::min(s[0] + 1, 2), 3, width + done % 5, Ratio{2, 3});
    range(s[0], 2, 21, Ratio{1, 4});
    next.otherwise(s, signs ? -1 : 0);
  }
  Ratio payoff(State s) const { return {s[1] * direction % 7 - (signs ? 3 : 0), 3}; }
};

struct BoxedStrides : Strides {
  Box<State> space() const { return {{0, -length}, {2, length}}; }
};

/// A walk in a corridor that pays for each step, and may choose to hurry at a risk.
struct Corridor {
  using State = Point<2>;
  using Action = int;
  int length;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {length, 9}}; }
  void actions(State /*s*/, auto& offer) const {
    for (Action way = 0; way < 3; ++way) offer(way);
  }
  Objective objective(State /*s*/) const { return Objective::minimize; }
  void transitions(State s, Action way, auto& next) const {
    if (way == 0) return next(s);
    if (way == 1) return next({s[0], (s[1] + 1) % 10});
    next({s[0] + 1, s[1]}, Ratio{9 + s[1] % 3, 12});
    next.otherwise({std::max(s[0] - 1, 0), s[1]});
  }
  bool absorbing(State s) const { return s[0] == length; }
  Ratio reward(State s) const { return {1 + s[0] % 3, 7}; }
};

struct Fickle {
  using State = int;
  mutable int calls = 0;
  State start() const { return 0; }
  bool absorbing(State s) const { return s > 0 && s % 2 == 0; }
  void transitions(State s, auto& next) const { next(s == 0 ? 2 * ++calls + 1 : s + 1); }
  bool payoff(State /*s*/) const { return true; }
};

}  // namespace

TEST_CASE("windows slide, grow, hold their own state and change lines", "[methods]") {
  const Record record;
  for (unsigned seed = 0; seed < 64; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Strides model{random.between(1, 250), random.between(10, 150), seed % 2 == 0 ? 1 : -1,
                        static_cast<int>(seed / 2 % 4), seed / 8 % 2 == 0};
    const auto exact = pull<Rational>(model);
    for (const auto& result : {pull(model), pull(BoxedStrides{model})}) {
      check_tight(result, exact.value());
      CHECK(result.states() == exact.states());

      double worst = 0;
      for (const auto& [state, value] : exact.values()) {
        worst = std::max(worst, std::abs(result.at(state) - value.convert_to<double>()));
      }
      CHECK(worst < 1e-11);
    }
  }
  CHECK(record.runs(Method::prefix_sums) > 100);
}

TEST_CASE("a model that never answers the same still ends", "[methods]") {
  CHECK(pull(Fickle{}).value() == 1);
}

TEST_CASE("value iteration proves its bounds where a policy may circle at a cost", "[methods]") {
  const Record record;
  detail::tuning.least_iterated_states = 0;
  const Corridor model{12};
  const auto quick = pull(model);
  const auto wide = pull<long double>(model);
  CHECK_THAT(quick.method(), mentions("value iteration"));
  CHECK((quick.tight() && quick.lower() <= wide.lower() && wide.upper() <= quick.upper()));
  const auto replay =
      pull<long double>(with_policy(model, [&](Point<2> s) { return quick.action(s); }));
  CHECK((quick.lower() <= replay.lower() && replay.upper() <= quick.upper()));
}

TEST_CASE("stored and banded rows agree with fractions", "[methods]") {
  const auto hurry = with_policy(Corridor{40}, [](Point<2> s) { return s[0] % 7 == s[1] ? 1 : 2; });
  for (const int steps : {30, 71, 150}) {
    const Rational truth = pull<Rational>(hurry, {.steps = steps}).value();
    check_tight(pull(hurry, {.steps = steps}), truth);
    check_tight(push(hurry, {.steps = steps}), truth);
    check_tight(pull(Corridor{40}, {.steps = steps}),
                pull<Rational>(Corridor{40}, {.steps = steps}).value());
  }
  CHECK(push(hurry, {.steps = 150}).method() == "push, banded rows");
  CHECK(pull(hurry, {.steps = 150}).method() == "pull, banded rows");
  CHECK(pull(Corridor{40}, {.steps = 150}).method() == "pull, two layers");
}

/// A die of many sides moves along a line, and bounces off its end.
struct Bounce {
  using State = int;
  int length;
  int sides;
  static State start() { return 0; }
  Box<State> space() const { return {0, length}; }
  bool absorbing(State s) const { return s == length; }
  static int payoff(State s) { return s % 5 - 1; }
  static Ratio reward(State s) { return {s % 3, 7}; }
  void transitions(State s, auto& next) const {
    for (int d = 1; d <= sides; ++d)
      next(length - std::abs(length - s - d), Ratio{2 * d, sides * (sides + 1)}, d % 2);
  }
};

TEST_CASE("bands of residues agree with fractions, up to the widest narrow prime", "[methods]") {
  const Bounce model{530, 15};
  const Options options{.steps = 60};
  const Rational truth = pull<Rational>(model, options).value();
  const auto check = [&](auto zero) {
    using Residue = decltype(zero);
    for (const int bytes : {16, 32, 64}) {
      const Record record;
      detail::tuning.widest_vector_bytes = bytes;
      CHECK(pull<Residue>(model, options).value() == Residue(truth));
      CHECK(push<Residue>(model, options).value() == Residue(truth));
      CHECK(record.runs(Method::residue_bands) == 2);
    }
  };
  check(Modular<11>());
  check(Mod());
  check(Modular<2'147'483'629>());
}

TEST_CASE("a method says why it declines, and leaves the problem to the next", "[methods]") {
  const Rungs model{12, 9};
  {
    const Record record;
    CHECK_THAT(pull(model).method(), mentions("ordered sweep"));
    CHECK_THAT(record.why_not(Method::stencil), mentions("step limit"));
    CHECK_THAT(record.why_not(Method::push_search), mentions("for push"));
  }
  {
    const Record record{Method::pull_sweep};
    const auto result = pull(model);
    check_tight(result, 36);
    CHECK_THAT(result.method(), mentions("memoised search"));
    CHECK_THAT(record.why_not(Method::pull_sweep), mentions("barred"));
  }
  const Record record{Method::pull_sweep, Method::pull_search};
  CHECK_THROWS_WITH(pull(model), mentions("barred"));
}

TEST_CASE("each shape of problem gets the method that the table promises", "[methods]") {
  const auto runs = [](Method method, auto solve) {
    const Record record;
    solve();
    return record.runs(method) != 0;
  };
  CHECK(runs(Method::pull_sweep, [] { pull(BoxedDescent{{100, false}}); }));
  CHECK(runs(Method::pull_search, [] { pull(BoxedDescent{{10, false}}); }));
  CHECK(runs(Method::push_sweep, [] { push<Mod>(BoxedDescent{{100, false}}); }));
  CHECK(runs(Method::push_search, [] { push<Mod>(Descent{100, false}); }));
  CHECK(runs(Method::recurrence, [] { push<Mod>(Rungs{3, 4}, {.steps = 1'000'000'000'000}); }));
}

/// A walk that only climbs, by one or two rungs that lie `gap` apart.
struct Ladder {
  using State = std::int64_t;
  std::int64_t gap;
  static constexpr int rungs = 1000;
  static State start() { return 0; }
  bool absorbing(State s) const { return s >= rungs * gap; }
  bool payoff(State s) const { return s == rungs * gap; }
  void transitions(State s, auto& next) const {
    next(s + gap, Ratio{1, 2});
    next(s + 2 * gap, Ratio{1, 2});
  }
};

TEST_CASE("a sweep leaves scattered states to the search", "[methods]") {
  const Rational lands = (2 + Rational(1, pow(detail::Integer(2), Ladder::rungs))) / 3;
  for (const std::int64_t gap : {1, 1000}) {
    const Record record;
    const auto result = pull(Ladder{gap});
    check_tight(result, lands);
    CHECK(result.states() == Ladder::rungs + 2);
    CHECK(record.runs(gap == 1 ? Method::pull_sweep : Method::pull_search) == 1);
  }
}

TEST_CASE("a sweep solves each thin cycle as a block", "[methods]") {
  const Record record;
  const Rungs model{40, 25};
  check_tight(pull(model), 120);
  CHECK(record.runs(Method::block) == 40);
  CHECK(pull<Mod>(model).value() == 120);
  CHECK(record.runs(Method::block) == 80);
  CHECK(record.runs(Method::shared_factors) == 78);
  check_engines(model, 120);
}

TEST_CASE("cycles through the start leave every state tight", "[methods]") {
  for (const Streak model : {Streak{200, {1, 2}}, Streak{300, {999'999, 1'000'000}}}) {
    const Record record;
    const auto result = pull(model);
    const auto residues = pull<Mod>(model);
    CHECK(record.runs(Method::restart) == 2);
    check_tight(result, model.tosses_from(0));
    for (int s = 0; s < model.length; ++s) {
      const Rational truth = model.tosses_from(s);
      CHECK(std::abs(result.at(s) / truth.convert_to<double>() - 1) < 1e-11);
      CHECK(residues.at(s) == Mod(truth));
    }
    check_engines(model, model.tosses_from(0));
  }
}

/// Draws a ticket, and then leaves the box with a prize or else starts again. The draw reaches
/// every cell at once, so a sweep has marked the box before it has met the prizes.
struct Raffle {
  enum class Range : std::uint8_t { nowhere, in_draw, in_one_ticket };
  using State = int;
  static constexpr int tickets = 5000;
  Range range;
  State start() const { return 0; }
  Box<State> space() const { return {0, tickets}; }
  bool absorbing(State s) const { return s > tickets; }
  void transitions(State s, auto& next) const {
    if (s == 0) return draw(next);
    next(0, Ratio{1, 3});
    if (range == Range::in_one_ticket && s == tickets - 100)
      next.uniform(s + 1, tickets, Ratio{1, 3});
    next.otherwise(tickets + s);
  }
  void draw(auto& next) const {
    if (range == Range::in_draw) return next.uniform(1, tickets);
    for (int s = 1; s <= tickets; ++s) next(s, Ratio{1, tickets});
  }
  int reward(State /*s*/) const { return 1; }
  int payoff(State s) const { return s - tickets; }
};

TEST_CASE("a restart solves every state, and the variance has all their means", "[methods]") {
  using enum Raffle::Range;
  // The prize is uniform, and apart from it each of a geometric number of rounds takes two steps.
  const Rational closed_form = Rational(Raffle::tickets * Raffle::tickets - 1, 12) + 3;
  for (const Raffle model : {Raffle{nowhere}, Raffle{in_draw}, Raffle{in_one_ticket}}) {
    Rational truth = closed_form;
    if (model.range == in_one_ticket) {
      const Record search_only({Method::pull_sweep});
      truth = variance<Rational>(model).value();
    }
    const Record record;
    CHECK(pull(model).values().size() == 2 * Raffle::tickets + 1);
    CHECK(pull<Mod>(model).values().size() == 2 * Raffle::tickets + 1);
    CHECK(pull<Rational>(model).values().size() == 2 * Raffle::tickets + 1);
    CHECK(record.runs(Method::restart) != 0);
    check_tight(variance(model), truth);
    CHECK(variance<Mod>(model).value() == Mod(truth));
    CHECK(variance<Rational>(model).value() == truth);
  }
}

TEST_CASE("dense rows take no memory for their edges, in either order", "[methods][slow]") {
  constexpr int top = 2000;  // two million edges
  Rational harmonic = 0;
  for (int i = 1; i <= top; ++i) harmonic += Rational(1, i);
  for (const bool upward : {false, true}) {
    const Descent model{top, upward};
    const Options little{.max_bytes = 1'000'000};
    check_tight(pull(BoxedDescent{model}, little), harmonic);
    check_tight(push(BoxedDescent{model}, little), harmonic);
    check_tight(pull(model, {.max_bytes = 12'000'000}), harmonic);
  }
}

TEST_CASE("primes of every width give the residue of the fraction", "[methods]") {
  const auto check = [](auto zero) {
    using Residue = decltype(zero);
    const Streak streak{90, {2, 3}};
    CHECK(pull<Residue>(streak).value() == Residue(streak.tosses_from(0)));
    CHECK(push<Residue>(streak).value() == Residue(streak.tosses_from(0)));
  };
  check(Modular<2'147'483'629>());  // the last whose residues share a word with a mark
  check(Modular<2'147'483'647>());
  check(Modular<(std::uint64_t{1} << 61U) - 1>());
}
