#include "pig.hpp"
#include "reroll.hpp"
#include "support.hpp"

using namespace problems;

namespace {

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

TEST_CASE("under a step limit, a policy that is replayed attains the value", "[choices]") {
  const Options options{.keep_steps = true};
  const auto best = pull<Rational>(Reroll{4, 6}, options);
  const auto replay =
      with_policy(Reroll{4, 6}, [&](auto s, std::int64_t step) { return best.action(s, step); });
  check_engines(replay, Rational(89, 18));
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
