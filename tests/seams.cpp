// Where two features meet, at the shipped thresholds and against closed forms.
#include <sys/wait.h>
#include <unistd.h>

#include <probdp/command/quantile.hpp>

#include "galton.hpp"
#include "knight.hpp"
#include "ruin.hpp"
#include "support.hpp"

namespace {

using problems::Galton;

/// Strides of 1 or 2 land on a far square with chance 2/3 + (-1/2)^distance / 3.
struct Strides {
  using State = int;
  int from;
  State start() const { return from; }
  static Box<int> space() { return {0, 999}; }
  static auto moves() { return equally_likely<int>({1, 2}); }
  static bool absorbing(int s) { return s >= 1000; }
  static bool payoff(int s) { return s == 1000; }
};

/// A fair walk by transitions(), which is paid at `rows`.
struct Climb {
  using State = int;
  int rows;
  static State start() { return 1400; }
  Box<int> space() const { return {0, rows}; }
  static void transitions(State s, auto& next) { next.uniform(std::max(s - 1, 0), s + 1); }
  bool absorbing(State s) const { return s == rows; }
  bool payoff(State s) const { return s == rows; }
};

/// Jumps all over one of `floors` floors, and climbs with chance 1e-12 or falls out with 1/2.
struct Tower {
  using State = Point<2>;
  static constexpr int floors = 5;
  static constexpr int rooms = 9001;
  static State start() { return {floors - 1, 1}; }
  static void transitions(State s, auto& next) {
    const Ratio climb{1, 1'000'000'000'000};
    for (const int by : {2, 7, 31})
      next({std::max(s[0] - 1, 0), (s[1] * by + by / 3 + s[1] / 5) % rooms}, Ratio{1, 6});
    next({s[0] + 1, (s[1] * 11 + 3) % rooms}, climb);
    next.otherwise({-1, 0});
  }
  static bool absorbing(State s) { return s[0] < 0 || s[0] == floors; }
  static bool payoff(State s) { return s[0] == floors; }
};

/// A tower of one room, which has the same values.
struct Mast : Tower {
  static void transitions(State s, auto& next) {
    next({std::max(s[0] - 1, 0), 1}, Ratio{1, 2});
    next({s[0] + 1, 1}, Ratio{1, 1'000'000'000'000});
    next.otherwise({-1, 0});
  }
};

/// Collects `reward` for each toss until heads.
struct Tosses {
  using State = bool;
  Ratio heads;
  int each;
  static State start() { return false; }
  static bool absorbing(State over) { return over; }
  void transitions(State /*over*/, auto& next) const { next(true, heads), next.otherwise(false); }
  int reward(State /*over*/) const { return each; }
};

/// State 0 may go home (action 1) or set out on a long road, at whose end it falls.
struct Road {
  using State = int;
  using Action = int;
  static State start() { return 0; }
  static void actions(State s, auto& offer) {
    for (Action a = 0; a <= (s == 0 ? 1 : 0); ++a) offer(a);
  }
  static Objective objective(State /*s*/) { return Objective::minimize; }
  static void transitions(State s, Action home, auto& next) { next(home == 1 ? -1 : s + 1); }
  static bool absorbing(State s) { return s < 0 || s == 5000; }
  static bool payoff(State s) { return s > 0; }
};

/// State 0 may idle (action 0), or take a road that is seldom followed to its one reward.
struct FarLoss {
  using State = int;
  using Action = int;
  static State start() { return 0; }
  static void actions(State s, auto& offer) {
    for (Action a = s == 0 ? 0 : 1; a < 2; ++a) offer(a);
  }
  static Objective objective(State /*s*/) { return Objective::minimize; }
  static void transitions(State s, Action a, auto& next) {
    next(s + a, Ratio{2 - a, 2});
    next.otherwise(-1);
  }
  static int reward(State s) { return s == 200 ? -1 : 0; }
  static bool absorbing(State s) { return s < 0 || s > 200; }
};

/// Half of the runs idle in state -1, and the others pay their way along a long road.
struct IdleOrWalk {
  using State = int;
  static constexpr State end = 1000;
  static State start() { return 0; }
  static void transitions(State s, auto& next) {
    if (s == 0) next(-1, Ratio{1, 2});
    next.otherwise(s < 0 ? s : s + 1);
  }
  static int reward(State s) { return s > 0 ? -1 : 0; }
  static bool absorbing(State s) { return s == end; }
};

/// The start collects a fortune, and seldom sets out on a long road that pays 1.
struct RichStart {
  using State = int;
  static State start() { return 0; }
  static void transitions(State s, auto& next) {
    next(s + 1, Ratio{1, s == 0 ? 1000 : 1});
    next.otherwise(-1);
  }
  static std::int64_t reward(State s) { return s == 0 ? 1'000'000'000'000 : 0; }
  static bool absorbing(State s) { return s < 0 || s == 5000; }
  static bool payoff(State s) { return s > 0; }
};

/// A corridor where each step costs 1, works with chance 4/5, and the far end pays 10.
struct Corridor {
  using State = int;
  using Action = int;  // the direction
  int length;
  int cost_of_waiting = 1;
  static State start() { return 0; }
  static void actions(State /*s*/, auto& offer) { offer(0), offer(-1), offer(1); }
  static Objective objective(State /*s*/) { return Objective::maximize; }
  void transitions(State s, Action way, auto& next) const {
    next(std::max(s + way, 0), Ratio{4, 5}, s + way == length ? 10 : 0);
    next.otherwise(s);
  }
  int reward(State /*s*/, Action way) const { return way == 0 ? -cost_of_waiting : -1; }
  bool absorbing(State s) const { return s == length; }
};

/// Two actions worth 3/10 each, of which the second rounds upward; with `loops`, in a cycle.
struct Tie {
  using State = int;
  using Action = int;
  bool loops;
  static State start() { return 0; }
  static void actions(State /*s*/, auto& offer) { offer(0), offer(1); }
  static Objective objective(State /*s*/) { return Objective::maximize; }
  void transitions(State s, Action a, auto& next) const {
    const int to = loops ? 1 - s : 2;
    a == 0 ? next(to, Ratio{1, 2}, Ratio{3, 5}) : next(to, Ratio{1, 10}, 3);
    next(to, Ratio{a == 0 ? 0 : 4, 10});
    next.otherwise(2);
  }
  static bool absorbing(State s) { return s == 2; }
};

/// Draws the 3 red and 2 blue balls of an urn, and counts the red.
template <class Chance>
struct Urn {
  using State = std::pair<int, int>;
  static State start() { return {3, 2}; }
  static void transitions(State s, auto& next) {
    const auto [red, blue] = s;
    if (blue < 0) throw std::logic_error("a state that cannot be reached");
    next({red - 1, blue}, Chance(red) / Chance(red + blue), 1);
    next.otherwise({red, blue - 1}, blue == 0 ? std::nan("") : 0);
  }
  static bool absorbing(State s) { return s.first + s.second == 0; }
};

/// The doubles nearest to 0.3 and 0.7 sum to 1 - 2^-54.
struct Dusty {
  using State = int;
  double second;
  static State start() { return 0; }
  void transitions(State /*s*/, auto& next) const {
    next(1, 0.3), next(2, second), next.otherwise(3);
  }
  static bool absorbing(State s) { return s > 0; }
};

/// A fair walk whose state holds the step, so that a push forgets many. It pays its place.
struct Marching {
  using State = Point<2>;
  static State start() { return {0, 0}; }
  static void transitions(State s, auto& next) {
    next.uniform({s[0] + 1, s[1] - 1}, {s[0] + 1, s[1] + 1});
  }
  static bool absorbing(State s) { return s[0] == 1 && s[1] != 0; }
  static int payoff(State s) { return s[1]; }
};

/// One run in ten ends at once, and the others after 20000 steps.
struct LongHall {
  using State = std::vector<int>;
  static State start() { return {0}; }
  static void transitions(const State& s, auto& next) {
    if (s[0] == 0) next(State{-1}, Ratio{1, 10});
    next.otherwise(State{s[0] + 1});
  }
  static bool absorbing(const State& s) { return s[0] == -1 || s[0] == 20'000; }
  static int reward(const State& /*s*/) { return 1; }
};

/// State 1 gains for ever and state 2 loses for ever. The first action draws from a wide range that
/// holds both and, with `returns`, the start. The second, if offered, ends the run with a reward.
struct Fork {
  using State = int;
  using Action = int;
  bool returns;
  bool may_decline;
  Objective wish;
  static State start() { return 0; }
  void actions(State s, auto& offer) const {
    offer(0);
    if (s == 0 && may_decline) offer(1);
  }
  Objective objective(State /*s*/) const { return wish; }
  void transitions(State s, Action a, auto& next) const {
    if (s != 0) return next(s, Ratio{1}, s == 1 ? 1 : -1);
    a == 0 ? next.uniform(returns ? 0 : 1, 63) : next(3, Ratio{1}, 5);
  }
  static bool absorbing(State s) { return s > 2; }
};

/// A ladder that is climbed once in 2^55 to 2^61 tries a rung. Otherwise the run drops a rung,
/// stays or, on a slippery rung, is lost. At the foot, the first and the last action are tied.
struct Ladder {
  using State = int;
  using Action = int;
  static constexpr std::array powers{57, 59, 59, 56, 58, 61, 60, 60, 56,
                                     58, 59, 57, 58, 57, 55, 58, 55, 60};
  static constexpr std::array slippery{5, 9, 10, 11, 14, 16, 17};
  static constexpr State top = powers.size();
  static constexpr State lost = top + 1;
  static State start() { return 2; }
  static void actions(State s, auto& offer) {
    offer(0);
    if (s == 0) offer(1), offer(2);
  }
  static Objective objective(State /*s*/) { return Objective::maximize; }
  static void transitions(State s, Action a, auto& next) {
    const std::int64_t tries = std::int64_t{1} << (powers.at(static_cast<std::size_t>(s)) - a / 2);
    const bool slips = a == 1 || std::ranges::count(slippery, s) != 0;
    next(s + 1, Ratio{1, tries});
    next(std::max(s - 1, 0), Ratio{tries - 1, 2 * tries});
    next.otherwise(slips ? lost : s);
  }
  static bool absorbing(State s) { return s >= top; }
  static Ratio payoff(State s) { return {s == top ? 2 : 0, 3}; }
};

}  // namespace

TEST_CASE("steps that are cut for the start give no value to other cells", "[seams]") {
  const auto result = pull<Rational>(Strides{900}, {.steps = 10'000});
  CHECK(result.at(950) == Rational(2, 3) + power(Rational(1, 2), 50) / 3);
  CHECK_THROWS_WITH(result.at(0), mentions("never solved"));
}

TEST_CASE("an outcome too small for a double keeps its bounds and its place", "[seams]") {
  const Galton board{1500, Rational(1, 2), 1500};
  const Rational least = power(Rational(1, 2), 1500);
  const auto pushed = push(board);
  check_tight(pushed.entry(1500), least, false);
  CHECK(pushed.chance(1500) == 0);
  check_tight(pushed.entry(750), choose(1500, 750) * least);
  const auto bins = distribution_of(board, [](int bin) { return bin; });
  check_tight(bins.chance(1500), least, false);
  check_tight(bins.chance(1400), choose(1500, 1400) * least);
  CHECK((bins.quantile(1) == 1500 && bins.quantile(least) == 0));
}

TEST_CASE("a pull by bands does not inflate what underflows", "[seams]") {
  const Options options{.steps = 1500};
  const auto result = pull(Climb{1500}, options);
  const auto wide = pull<long double>(Climb{1500}, {.steps = 1500, .keep_steps = true});
  CHECK(result.method() == "pull, banded rows");
  CHECK(result.at(0) == 0);
  check_encloses(result.entry(0), power(Rational(1, 3), 1499) / 2);
  CHECK(std::abs(result.at(600) / wide.at(600) - 1) < 1e-9);
  CHECK(result.entry(0).upper() < 1e-300);
}

TEST_CASE("tiny entries after multigrid are refined, where no factors would fit", "[seams]") {
  const auto truth = pull<Rational>(Mast{});
  detail::tuning = {.least_iterated_states = ~0ULL};
  const auto found = pull(Tower{});
  detail::tuning = {};
  REQUIRE_THAT(found.method(), mentions("multigrid") && !mentions("floats"));
  check_tight(found.entry({0, 1}), truth.at({0, 1}));
  check_tight(pull<long double>(Tower{}).entry({0, 1}), truth.at({0, 1}));
}

TEST_CASE("where multigrid stalls in every precision, another method takes over", "[seams]") {
  detail::tuning = {.elimination_effort = 0, .most_factor_work = 0};
  const auto found = pull(Ladder{});
  detail::tuning = {};
  check_tight(found, pull<Rational>(Ladder{}).value());
}

TEST_CASE("a quantile counts what is not listed", "[seams]") {
  const Tosses losing{Ratio{1, 2}, -1};  // the total is -k or less with chance 2^(1 - k)
  CHECK(total_reward(losing).quantile(1e-30) == -100);
  check_tight(total_reward(losing).at_most(-300), power(Rational(1, 2), 299));
  CHECK_THROWS_WITH(total_reward(losing, {.negligible = 1e-6}).quantile(1e-12),
                    mentions("lower negligible"));
  // A tie needs fractions, but not for all the values that were listed.
  const Ratio rare{1, 100'000};
  CHECK(stopping_time(Tosses{rare, 1}).quantile(rare) == 1);
}

TEST_CASE("a list grows only while that makes it better", "[seams]") {
  const auto last_cut = [](const detail::Estimate& never, std::int64_t last_known) {
    const auto attempt = [&](std::int64_t cut, double /*budget*/) {
      if (cut > 1 << 20) throw LimitError("too long");
      detail::Histogram<std::int64_t> all(detail::arithmetic_of<double>());
      all.cut = cut;
      all.later = detail::Estimate{0.5, 0.5, 0.5};
      all.never = never;
      all.bins_are_known = cut <= last_known;
      return all;
    };
    return detail::extend_cut(std::nullopt, 1e-13, attempt).cut;
  };
  CHECK(last_cut({0.5 - 1e-10, 0.5 - 2e-10, 0.5}, 1 << 20) == detail::tuning.first_cut);
  CHECK(last_cut({0.0, 0.0, 0.0}, 1 << 12) == 1 << 12);
}

TEST_CASE("truncation leaves the policy and the sign of must_stop sound", "[seams]") {
  const Options options{.max_states = 400, .negligible = 1e-12, .value_range = Bounds{0, 1}};
  const auto safest = pull(Road{}, options);
  CHECK((safest.action(0) == 1 && safest.upper() == 0));
  check_tight(safest.entry(1), 1, false);
  CHECK_THROWS_WITH(safest.action(1), mentions("truncation"));
  CHECK(pull(FarLoss{}, {.must_stop = true, .negligible = 1e-12, .value_range = Bounds{-1, 0}})
            .infinite() == -1);

  const auto escaping = push(problems::Ruin{3, 1'000'000, Rational(2, 3)}, options);
  CHECK((escaping.entry(1'000'000).upper() > 0.87 && escaping.entry(0).lower() < 0.126));
  CHECK_THROWS_WITH(escaping.chance(1'000'000), mentions("truncation"));

  const auto open = push(IdleOrWalk{}, {.must_stop = true, .max_states = 400, .negligible = 1e-12});
  CHECK(open.entry(IdleOrWalk::end).upper() >= 0.5);
  CHECK_THROWS_WITH(open.chance(IdleOrWalk::end), mentions("truncation"));

  // No term is negative, whatever the range allows, so an entry is held to its own size.
  const auto rich = pull(RichStart{}, {.negligible = 0.01, .value_range = Bounds{-1, 2}});
  CHECK((rich.entry(1).lower() <= 1 && rich.entry(1).upper() >= 1));
  CHECK_THROWS_WITH(rich.at(1), mentions("truncation"));
}

TEST_CASE("under must_stop, a run that keeps losing is worth minus infinity", "[seams]") {
  const Options must_stop{.must_stop = true};
  check_pull(Corridor{4}, 5, must_stop);
  CHECK(pull(Corridor{4}, must_stop).action(0) == 1);
  check_tight(pull(Corridor{3000}, must_stop), 10 - 3750);
  CHECK(pull(with_policy(Corridor{4}, [](int /*s*/) { return -1; }), must_stop).infinite() == -1);
  CHECK(pull(Corridor{4, 0}, must_stop).infinite() ==
        1);  // it collects nothing, and a reward is positive
  check_pull(Corridor{4, 0}, 5);
}

TEST_CASE("a range with both infinities is an error only if it cannot be avoided", "[seams]") {
  for (const bool returns : {false, true}) {
    for (const Objective wish : {Objective::maximize, Objective::minimize}) {
      check_pull(Fork{returns, true, wish}, 5);
      CHECK(pull(Fork{returns, true, wish}).action(0) == 1);
      CHECK_THROWS_WITH(pull(Fork{returns, false, wish}), mentions("undefined: from state 0"));
    }
  }
}

TEST_CASE("ties go to the first action in every number type", "[seams]") {
  for (const bool loops : {false, true}) {
    CHECK(pull(Tie{loops}).action(0) == 0);
    CHECK(pull<long double>(Tie{loops}).action(0) == 0);
    CHECK(pull<Rational>(Tie{loops}).action(0) == 0);
    CHECK(pull<Mod>(Tie{loops}).action(0) == 0);
  }
  // Waiting for free loses nothing at any one time, but would lose all.
  CHECK(pull<Rational>(Corridor{4, 0}).action(2) == 1);
}

TEST_CASE("otherwise() with no chance left is no edge", "[seams]") {
  CHECK(pull<Rational>(Urn<Ratio>{}).value() == 3);
  CHECK(std::abs(pull(Urn<float>{}).value() - 3) < 1e-12);
  CHECK(std::abs(pull(Urn<long double>{}).value() - 3) < 1e-12);
  CHECK(std::abs(pull(Urn<BigFloat<30>>{}, {.steps = 9}).value() - 3) < 1e-12);
  const Finding dust = check_model(Dusty{0.7}).findings.at(0);
  CHECK((dust.kind == Finding::Kind::rounding_dust && dust.state == "0" && !dust.fatal()));
  CHECK(check_model(Dusty{0.69}).ok());
}

TEST_CASE("a push whose terms cancel keeps its table", "[seams]") {
  const auto result = push(Marching{}, {.steps = 150});
  check_tight(result, 0);
  check_tight(result.entry({1, 1}), Rational(1, 3));
  check_tight(result.entry({150, 149}), power(Rational(1, 3), 150));
}

TEST_CASE("a push that would forget states keeps to its frontier", "[seams]") {
  const LongHall hall{};
  const auto totals =
      detail::total_histogram(detail::in_fractions(detail::problem_for_search(hall, {})), 30'000);
  REQUIRE(totals.bins.size() == 2);
  CHECK(totals.bins[1].first == 20'000);
  CHECK(std::get<Rational>(totals.bins[1].second) == Rational(9, 10));
}

TEST_CASE("a payoff of 0 or 1 is exact however it is written", "[seams]") {
  for (const std::int64_t top : {0, 1}) {
    constexpr std::int64_t large = (std::int64_t{1} << 60) + 1;
    const auto paid = [=](int /*money*/) { return Ratio{top * large, large}; };
    const auto end = pull(with_payoff(problems::Ruin{1, 3, Rational(1, 3)}, paid)).entry(0);
    CHECK(end.lower() == static_cast<double>(top));
    CHECK(end.upper() == static_cast<double>(top));
  }
}

// NOLINTBEGIN(bugprone-use-after-move, performance-move-const-arg): that is what is tested
TEST_CASE("a result stays whole once it is moved from", "[seams]") {
  const auto moved_from = [](auto x) {
    const auto taken = std::move(x);
    return std::make_shared<const decltype(x)>(x);
  };
  const Tosses game{Ratio{1, 2}, 1};
  CHECK(moved_from(pull<Rational>(game))->at(false) == 2);
  CHECK(moved_from(pull(Tie{}))->action(0) == 0);
  CHECK(moved_from(push<Rational>(game))->distribution().size() == 1);
  CHECK(moved_from(variance<Rational>(game))->value() == 2);
  CHECK(moved_from(expected_visits<Rational>(game))->at(false) == 2);
  CHECK(moved_from(stopping_time(game))->quantile(0.9) == 4);
  CHECK(moved_from(dice(2, 6))->size() == 11);
}
// NOLINTEND(bugprone-use-after-move, performance-move-const-arg)

TEST_CASE("a child of fork() can solve", "[seams]") {
  const auto solve = [] {
    return push(problems::Knight{600, 200, {300, 300}}, {.threads = 2}).value();
  };
  const double value = solve();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(solve() == value ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}
