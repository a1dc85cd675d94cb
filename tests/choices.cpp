#include "pig.hpp"
#include "random_process.hpp"
#include "reroll.hpp"

using namespace problems;

namespace {

template <class R>
std::vector<std::size_t> policy_of(const Decisions& model, const R& result) {
  std::vector<std::size_t> policy(model.counts.size());
  for (std::size_t s = 0; s < policy.size(); ++s) {
    try {
      policy[s] = result.action(static_cast<int>(s));
    } catch (const Error& error) {
      CHECK_THAT(error.what(), mentions("never solved"));
    }
  }
  return policy;
}

void check_optimum(const Decisions& model, const Options& options, const Worth& truth) {
  const auto exact = pull<Rational>(model, options);
  const auto rounded = pull(model, options);
  CHECK(exact.infinite() == truth.infinite());
  CHECK(rounded.infinite() == truth.infinite());
  CHECK(pull<Mod>(model, options).infinite() == truth.infinite());
  const int sign = must_stop_sign(model, options);
  const Worth attained = dense_value(model.under(policy_of(model, exact)), sign);
  const Worth nearly = dense_value(model.under(policy_of(model, rounded)), sign);
  CHECK(attained.infinite() == truth.infinite());
  CHECK(nearly.infinite() == truth.infinite());
  if (truth.infinite() != 0) return;
  check_pull(model, truth.finite, options);
  CHECK(attained.finite == truth.finite);
  check_encloses(rounded, nearly.finite);
  const auto replay = with_policy(model, [&](int s) { return exact.action(s); });
  CHECK(push<Rational>(replay, options).value() == truth.finite);
}

void check_against_every_policy(bool game, unsigned seeds) {
  int solved = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(game, seed);
    Random random(seed);
    const Decisions model = random_decisions(random, 3, game);
    const Options options{.must_stop = random.one_in(3)};
    EveryPolicy every{model, must_stop_sign(model, options)};
    const Worth truth = every.best();
    try {
      pull<Rational>(model, options);
    } catch (const Error& error) {
      // Only a game that need not end, or rewards of both signs on an endless run, may be refused.
      CHECK_THAT(error.what(), mentions("need not end") || mentions("undefined") ||
                                   mentions("no policy is best"));
      CHECK(every.any_endless);
      CHECK((game || reachable_reward_signs(model).undefined()));
      continue;
    }
    check_optimum(model, options, truth);
    ++solved;
  }
  CHECK(std::cmp_greater(solved, seeds / 2));
}

Rational finite_horizon(const Decisions& model, int s, int left) {
  if (model.absorbing(s) || left == 0) return model.payoff(s);
  std::vector<Rational> values;
  for (std::size_t a = 0; a < model.counts[static_cast<std::size_t>(s)]; ++a) {
    Rational& sum = values.emplace_back(model.reward(s, a));
    for_each_outcome(model.options[a].row(s), [&](int to, const Rational& chance, int reward) {
      sum += chance * (reward + finite_horizon(model, to, left - 1));
    });
  }
  return model.objective(s) == Objective::maximize ? std::ranges::max(values)
                                                   : std::ranges::min(values);
}

/// A fair walk on a square where each step may be sideways, or up and down. Every policy that
/// stops ties, as the payoff is linear; with a cost, stepping toward the nearer walls is best.
struct Square {
  using State = Point<2>;
  using Action = bool;
  int side;
  Objective want;

  static State start() { return {7, 9}; }
  static void actions(State /*s*/, auto& offer) { offer(false), offer(true); }
  Objective objective(State /*s*/) const { return want; }
  static void transitions(State s, Action sideways, auto& next) {
    const State step = sideways ? State{0, 1} : State{1, 0};
    const State other = sideways ? State{1, 0} : State{0, 1};
    for (const State to : {s + step, s - step}) next(to, Ratio{3, 8});
    for (const State to : {s + other, s - other}) next(to, Ratio{1, 8});
  }
  bool absorbing(State s) const { return !Box<State>{{1, 1}, {side, side}}.contains(s); }
  static int payoff(State s) { return s[0] + 2 * s[1]; }
};

/// Two actions that differ by 1e-30, in a loop that is left with chance 1e-25.
struct Hairline {
  using State = int;
  using Action = int;
  static State start() { return 0; }
  static void actions(State /*s*/, auto& offer) { offer(0), offer(1); }
  static Objective objective(State /*s*/) { return Objective::maximize; }
  static void transitions(State s, Action a, auto& next) {
    const Rational leak = power(Rational(1, 10), 25);
    const Rational edge = a * power(Rational(1, 10), 30);
    next(2, leak + edge);
    next(3, leak - edge);
    next.otherwise(1 - s);
  }
  static bool absorbing(State s) { return s > 1; }
  static bool payoff(State s) { return s == 2; }
};

}  // namespace

TEST_CASE("decision processes agree with trying every policy", "[choices]") {
  check_against_every_policy(false, 1200);
}

TEST_CASE("games agree with trying every pair of policies", "[choices]") {
  check_against_every_policy(true, 800);
}

TEST_CASE("under a step limit the policy depends on the step", "[choices]") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Decisions model = random_decisions(random, 3, true);
    const int steps = random.between(0, 3);
    const Options options{.steps = steps, .keep_steps = true};
    Rational truth = 0;
    for_each_outcome(model.base().first, [&](int s, const Rational& chance, int /*reward*/) {
      truth += chance * finite_horizon(model, s, steps);
    });
    check_pull(model, truth, options);
    CHECK(paths<Rational>(model, options).value() == truth);
    const auto best = pull<Rational>(model, options);
    const auto replay =
        with_policy(model, [&](int s, std::int64_t step) { return best.action(s, step); });
    CHECK(pull<Rational>(replay, options).value() == truth);
    check_tight(push(replay, options), truth);
  }
}

TEST_CASE("ties everywhere, and a difference that doubles cannot see", "[choices]") {
  check_pull(Square{12, Objective::minimize}, 25);
  check_tight(pull(Square{60, Objective::maximize}), 25);
  const auto quickest = expected_steps(Square{14, Objective::minimize});
  check_pull(quickest, pull<Rational>(quickest).value());
  CHECK(pull(expected_steps(Square{60, Objective::minimize})).tight());
  check_pull(Hairline{}, Rational(100'001, 200'000));
  CHECK(pull(Hairline{}).action(0) == 1);
}

TEST_CASE("reroll", "[choices]") {
  check_pull(Reroll{1, 6}, Rational(7, 2));
  check_pull(Reroll{3, 6}, Rational(14, 3));
  CHECK(pull<Mod>(Reroll{1000, 100}).value() == 461955097);
  const auto best = pull(Reroll{3, 6}, {.keep_steps = true});
  CHECK(best.action({0, 4}) == Reroll::Action::roll);
  CHECK(best.action({0, 4}, 1) == Reroll::Action::keep);
  CHECK_THROWS_WITH(best.action({1, 4}), mentions("takes no action"));
}

TEST_CASE("pig", "[choices]") {
  check_pull(Pig{10, 1}, Rational(7776, 4591));
  check_pull(Pig{3, 2}, Rational(36, 43));
  check_pull(Pig{10, 2}, Rational(7776, 10961));
  const auto solo = pull(Pig{100, 1});
  CHECK(std::abs(solo.value() - 12.545232351955443) < 1e-11);
  CHECK(solo.action({0, 0, 0, 10}) == Pig::Action::roll);
  CHECK(solo.action({0, 0, 0, 30}) == Pig::Action::bank);
  const auto residue = pull<Mod>(Pig{50, 2});
  CHECK(residue.value() == 194690548);
  CHECK_THAT(residue.method(), mentions("proven by bounds"));
  const auto timid = with_policy(Pig{10, 1}, [](Pig::State /*s*/) { return Pig::Action::bank; });
  CHECK_THROWS_WITH(pull(timid), mentions("offers only"));
}
