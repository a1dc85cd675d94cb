#include "knight.hpp"
#include "new21.hpp"
#include "pig.hpp"
#include "random_model.hpp"
#include "soup.hpp"

using namespace problems;

namespace {

/// New 21 where each draw busts with chance 1/2; the chance of ending on exactly k.
struct Bust {
  using State = int;
  int k;
  static State start() { return 0; }
  static void transitions(State total, auto& next) {
    next.uniform(total + 1, total + 6, Ratio{1, 2});
    next.otherwise(-1);
  }
  bool absorbing(State total) const { return total < 0 || total >= k; }
  bool payoff(State total) const { return total == k; }
};

double bust_by_window(int k, bool subtracting) {
  std::vector<double> reach(static_cast<std::size_t>(k) + 1);
  reach[0] = 1;
  double window = 0;
  for (std::size_t total = 1; total < reach.size(); ++total) {
    window += reach[total - 1];
    if (total > 6) window -= reach[total - 7];
    if (!subtracting) {
      window = std::reduce(&reach[total - std::min<std::size_t>(total, 6)], &reach[total]);
    }
    reach[total] = window / 12;
  }
  return reach.back();
}

/// A walk from 0 to 5, with one planted bug.
struct Planted {
  using State = int;
  enum class Bug : std::uint8_t { none, skips, traps, grows, rolls };
  Bug bug;
  mutable unsigned calls = 0;

  static State start() { return 0; }
  bool absorbing(State s) const { return bug == Bug::grows ? s == -1 : s >= 5; }
  void transitions(State s, auto& next) const {
    if (bug == Bug::traps && s == 3) return next(3);
    next(s + 1, Ratio{1, 2});
    if (bug == Bug::skips && s == 4) return;
    next(bug == Bug::rolls && s == 2 ? static_cast<int>(++calls % 2) : s + 2, Ratio{1, 2});
  }
  static bool payoff(State s) { return s == 5; }
};

Finding only_finding(Planted::Bug bug) {
  const ModelCheck check = check_model(Planted{bug}, {.max_states = 1000});
  REQUIRE(check.findings.size() == 1);
  return check.findings[0];
}

}  // namespace

TEST_CASE("verify compares each engine with the exact value", "[verification]") {
  const Verification report = verify(New21{3, 2, 3}, {}, {.every_state = true});
  CHECK(report.ok());
  CHECK(report.exact == Rational(8, 9));
  CHECK(report.checks.size() == 3);
  for (const EngineCheck& check : report.checks) {
    const auto error = abs(Rational(check.value) - Rational(8, 9)).convert_to<double>();
    CHECK(std::abs(check.error.absolute / error - 1) < 1e-12);
    CHECK(std::abs(check.error.ulps / (error * 0x1p53) - 1) < 1e-12);
    CHECK(check.error.digits == 16);
  }
  CHECK((report.simulation->low < 8.0 / 9 && 8.0 / 9 < report.simulation->high));
  CHECK(report.every_state->states == 5);
  CHECK(report.every_state->error.relative > 0);
  CHECK(verify(Pig{10, 2}).checks.back().engine == "push");
}

TEST_CASE("where fractions cost too much, the reference is a BigFloat", "[verification][slow]") {
  CHECK_THAT(verify(Soup{1'000'000'000}).source, mentions("BigFloat"));
}

TEST_CASE("bounds that miss are caught", "[verification]") {
  struct Lying : Bust {
    static std::optional<Bounds> bounds(State s) {
      return s == 3 ? std::optional(Bounds{1, 1}) : std::nullopt;
    }
  };
  const Verification report = verify(Lying{{10}}, {}, {.every_state = true});
  CHECK_FALSE(report.checks.front().bounds_hold);
  CHECK_FALSE(report.every_state->bounds_hold);
  CHECK_FALSE(report.ok());
}

TEST_CASE("a claim is judged as asked", "[verification]") {
  const auto accepted = [](const auto& model, double claim, Tolerance tolerance) {
    return verify(model, {}, {.claim = claim, .tolerance = tolerance}).ok();
  };
  CHECK(accepted(New21{3, 2, 3}, 0.888889, Tolerance::as_judges(1e-6)));
  CHECK_FALSE(accepted(New21{3, 2, 3}, 0.88889, Tolerance::as_judges(1e-6)));
  CHECK_FALSE(accepted(New21{3, 2, 3}, std::nan(""), Tolerance::as_judges(1e9)));
  CHECK(accepted(Bust{500}, 0, Tolerance::as_judges(1e-9)));
  CHECK_FALSE(accepted(Bust{500}, 0, {}));
}

TEST_CASE("the add-and-subtract window is convicted", "[verification]") {
  const std::vector sizes{5, 20, 150, 500, 300};
  const auto model = [](int k) { return Bust{k}; };
  const auto subtracting = [](int k) { return bust_by_window(k, true); };
  CHECK_FALSE(verify(sizes, model, [](int k) { return bust_by_window(k, false); }));
  const auto first = verify(sizes, model, subtracting);
  REQUIRE(first);
  CHECK(first->parameter == 150);
  const auto worst = verify(sizes, model, subtracting, {.worst = true});
  CHECK(worst->parameter == 500);
  CHECK(worst->error.digits == 0);
  CHECK_THAT(worst->reference, mentions("2.66049145159791"));
}

TEST_CASE("each planted bug is caught, with a shortest path", "[verification]") {
  using Path = std::vector<std::string>;
  CHECK(check_model(Planted{Planted::Bug::none}).ok());
  const Finding skips = only_finding(Planted::Bug::skips);
  CHECK_THAT(skips.message, mentions("sum to 1/2") && mentions("illegal move"));
  CHECK(skips.path == Path{"0", "2", "4"});
  const Finding traps = only_finding(Planted::Bug::traps);
  CHECK((traps.kind == Finding::Kind::never_absorbed && traps.state == "3" &&
         traps.path.size() == 3));
  CHECK(only_finding(Planted::Bug::grows).kind == Finding::Kind::keeps_growing);
  const Finding rolls = only_finding(Planted::Bug::rolls);
  CHECK((rolls.kind == Finding::Kind::inconsistent && rolls.path == Path{"0", "2"}));
  CHECK_FALSE(verify(Planted{Planted::Bug::rolls}).ok());
  CHECK(check_model(New21{50, 40, 30}).ok());
}

TEST_CASE("simulation is seeded, follows a policy, and covers the truth", "[verification]") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const auto [chain, tables] = random_chain(random);
    const Simulation run = simulate(chain, {.steps = 4}, {.seed = seed, .runs = 4000});
    const auto truth =
        net::ValueOracle(net::Process(*tables), 4, false).value().finite.convert_to<double>();
    CHECK((run.low <= truth && truth <= run.high && run.high - run.low < 2));
  }
  const auto hold = with_policy(
      Pig{30, 1}, [](Pig::State s) { return s.turn < 12 ? Pig::Action::roll : Pig::Action::bank; });
  const Simulation run = simulate(hold, {}, {.seed = 7, .runs = 20'000});
  CHECK((run.low < pull(hold).value() && pull(hold).value() < run.high));
  CHECK(simulate(hold, {}, {.seed = 7, .runs = 20'000}).value == run.value);
  CHECK(simulate(hold, {}, {.seed = 8, .runs = 20'000}).value != run.value);
  CHECK(simulate(Bust{500}, {}, {.runs = 1000}).high > 1e-3);  // nothing seen is not proof of 0
}
