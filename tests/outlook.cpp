// given and with_discount.
#include "ruin.hpp"
#include "scratch.hpp"
#include "support.hpp"

namespace {

/// The state is the last roll. An odd one ends the run too, so that it can be ruled out.
struct UntilSix {
  using State = int;
  State start() const { return 0; }
  bool absorbing(State last) const { return last == 6 || last % 2 == 1; }
  void transitions(State /*last*/, auto& next) const { next.uniform(1, 6); }
  int reward(State /*last*/) const { return 1; }
};

/// A rung is reached before the fall with chance 1/10, after two tries on average.
struct Climb {
  using State = int;
  int rungs;
  State start() const { return 0; }
  bool absorbing(State rung) const { return rung < 0 || rung == rungs; }
  void transitions(State rung, auto& next) const {
    next(rung + 1, Ratio{1, 20});
    next(rung, Ratio{1, 2});
    next.otherwise(-1);
  }
  int reward(State /*rung*/) const { return 1; }
};

struct Heads {
  using State = int;
  State start() const { return 0; }
  bool absorbing(State /*heads*/) const { return false; }
  void transitions(State heads, auto& next) const {
    next(heads + 1, Ratio{1, 3});
    next.otherwise(heads);
  }
  int payoff(State heads) const { return heads; }
};

/// pymdptoolbox's example. The state is the forest's age.
struct Forest {
  using State = int;
  enum class Action : std::uint8_t { wait, cut };
  int oldest = 2;
  State start() const { return 0; }
  bool absorbing(State /*age*/) const { return false; }
  void actions(State /*age*/, auto& offer) const {
    offer(Action::wait);
    offer(Action::cut);
  }
  Objective objective(State /*age*/) const { return Objective::maximize; }
  void transitions(State age, Action action, auto& next) const {
    if (action == Action::wait) next(std::min(age + 1, oldest), Ratio{9, 10});
    next.otherwise(0);
  }
  int reward(State age, Action action) const {
    if (action == Action::wait) return age == oldest ? 4 : 0;
    return age == oldest ? 2 : std::min(age, 1);
  }
};

/// Pays 1 a step, and 10 when it ends, which it does with the chance `end` a step.
struct Annuity {
  using State = bool;
  Ratio end;
  State start() const { return false; }
  bool absorbing(State ended) const { return ended; }
  void transitions(State /*ended*/, auto& next) const {
    next(true, end);
    next.otherwise(false);
  }
  int reward(State /*ended*/) const { return 1; }
  int payoff(State ended) const { return ended ? 10 : 0; }
};

const auto is_six = [](int last) { return last == 6; };

}  // namespace

TEST_CASE("rolls until a six, given that all were even", "[outlook]") {
  const auto even = given(UntilSix{}, is_six);
  check_engines(even, Rational(3, 2));
  CHECK(paths<Rational>(even, {.steps = 2}).value() == Rational(5, 4));
  // The count is geometric, with the chance 2/3.
  CHECK(variance<Rational>(even).value() == Rational(3, 4));
  check_tight(variance(even), Rational(3, 4));
  check_tight(stopping_time(even).chance(3), Rational(2, 27));
  CHECK(total_reward<Rational>(even).at_least(3).value() == Rational(1, 9));
  CHECK(push<Rational>(even).chance(6) == 1);
  CHECK(push<Rational>(even).chance(1) == 0);
  CHECK(expected_visits<Rational>(even).at(2) == Rational(1, 4));
  const Simulation runs = simulate(even, {}, {.seed = 1, .runs = 4000});
  CHECK((runs.low < 1.5 && runs.high > 1.5 && runs.high < 1.6));
}

TEST_CASE("an event of chance 1e-400", "[outlook]") {
  const auto climbed = given(Climb{400}, [](int rung) { return rung == 400; });
  check_engines(climbed, 800);
  check_tight(variance(climbed), 800);
  CHECK(stopping_time(climbed).quantile(Rational(1, 2)) == 799);
  check_tight(pull(climbed).entry(399), 2);
}

TEST_CASE("a fair walk that reaches its goal takes (goal^2 - start^2) / 3 steps", "[outlook]") {
  const auto wins = [](int stake) { return stake == 60; };
  const problems::Ruin walk{7, 60, Ratio{1, 2}};
  check_engines(given(expected_steps(walk), wins), Rational(60 * 60 - 7 * 7, 3));
  check_engines(expected_steps(given(walk, wins)), Rational(60 * 60 - 7 * 7, 3));
}

TEST_CASE("under a step limit, the event is of the last state", "[outlook]") {
  const auto some = given(Heads{}, [](int heads) { return heads > 0; });
  check_engines(some, Rational(10, 3) / (1 - power(Rational(2, 3), 10)), {.steps = 10});
  // Given 4 heads in 10, those in the first 5 are hypergeometric.
  const auto four = given(some, [](int heads) { return heads == 4; });
  CHECK(push<Rational>(four, {.steps = 10, .keep_steps = true}).chance(1, 5) ==
        Rational(choose(5, 1) * choose(5, 3), choose(10, 4)));
}

TEST_CASE("what cannot be given", "[outlook]") {
  const auto two = given(UntilSix{}, [](int last) { return last == 2; });
  CHECK_THROWS_WITH(pull(two), mentions("impossible"));
  CHECK_THROWS_WITH(push<Mod>(two), mentions("impossible"));
  CHECK_THROWS_WITH(simulate(two), mentions("impossible"));
  CHECK_THROWS_WITH(pull(given(UntilSix{}, is_six), {.negligible = 1e-9}), mentions("negligible"));
  CHECK_THROWS(pull(given(UntilSix{}, is_six)).at(1));
}

TEST_CASE("pymdptoolbox's forest at 0.9", "[outlook]") {
  const auto forest = with_discount(Forest{}, Ratio{9, 10});
  check_pull(forest, parse_rational("26.244"));
  const auto exact = pull<Rational>(forest);
  CHECK(exact.values() == std::vector<std::pair<int, Rational>>{{0, parse_rational("26.244")},
                                                                {1, parse_rational("29.484")},
                                                                {2, parse_rational("33.484")}});
  CHECK(exact.action(2) == Forest::Action::wait);
  check_tight(pull(with_discount(Forest{}, 0.5)),
              pull<Rational>(with_discount(Forest{}, 0.5_p)).value());
  // Its documentation gives these for three steps too.
  const auto three = pull(forest, {.steps = 3, .keep_steps = true});
  check_tight(three, parse_rational("2.6973"));
  check_tight(three.entry(1, 1), parse_rational("3.24"));
}

TEST_CASE("a discount close to 1", "[outlook]") {
  const Ratio factor{999'999, 1'000'000};
  check_engines(with_discount(Annuity{{0, 1}}, factor), 1'000'000);
  const auto forest = with_discount(Forest{60}, factor);
  check_tight(pull(forest), pull<Rational>(forest).value());
}

TEST_CASE("a discount counts payoffs too, and leaves the runs alone", "[outlook]") {
  const Rational factor(9, 10);
  const auto annuity = with_discount(Annuity{{1, 4}}, factor);
  // With T steps the total is 10 whatever T is, as 1 / (1 - factor) is the payoff.
  check_engines(annuity, 10);
  CHECK(variance<Rational>(annuity).value() == 0);
  check_engines(
      annuity, 1 + factor * (Rational(10, 4) + Rational(3, 4)) + factor * factor * Rational(30, 16),
      {.steps = 2});
  check_engines(with_discount(annuity, 0), 1);
  CHECK(pull<Rational>(with_discount(annuity, 0.5_p)).value() ==
        pull<Rational>(with_discount(Annuity{{1, 4}}, 0.45_p)).value());
  CHECK(push<Rational>(annuity).chance(true) == 1);
  CHECK(stopping_time<Rational>(annuity).chance(2).value() == Rational(3, 16));
  CHECK_THROWS_WITH(total_reward(annuity), mentions("discount"));
}

TEST_CASE("factors that will not do", "[outlook]") {
  CHECK_THROWS_WITH(with_discount(Forest{}, 1.03), mentions("from 0 to 1"));
  CHECK_THROWS_WITH(with_discount(Forest{}, -1), mentions("from 0 to 1"));
  CHECK_THROWS_WITH(with_discount(Forest{}, std::nan("")), mentions("NaN"));
  CHECK_THROWS_WITH(pull<Rational>(with_discount(Forest{}, 0.9)), mentions("Ratio{9, 10}"));
}

TEST_CASE("runs end in the paid loop of a file, whatever the discount", "[outlook]") {
  const Scratch scratch;
  const auto file = load_chain(
      scratch.write("pension.csv", "from,to,probability,reward\na,w,1/2,10\na,l,1/2,0\nw,w,1,1\n"),
      {.ask = Query::Ask::total});
  const auto model = with_discount(file, Ratio{9, 10});
  const auto wins = given(model, [&](auto state) { return state == file.state("w"); });
  CHECK(pull<Rational>(model).value() == Rational(19, 2));
  CHECK(pull<Rational>(wins).value() == 19);
  check_tight(push(wins), 19);
  CHECK(stopping_time<Rational>(model).chance(1).value() == 1);
  CHECK(pull<Rational>(with_discount(file, 1)).value() == 5);
  CHECK_THROWS_WITH(pull(wins).at(file.state("l")), mentions("what is given is impossible"));
}

TEST_CASE("a saved model keeps its discount and its event", "[outlook]") {
  const Scratch scratch;
  const auto model = with_discount(given(UntilSix{}, is_six), Ratio{1, 2});
  save_model(model, scratch.path("m.drn"));
  CHECK(pull<Rational>(model).value() == Rational(6, 5));
  CHECK(pull<Rational>(
            load_chain(scratch.path("m.drn"), {.ask = Query::Ask::total, .reward = "total"}))
            .value() == Rational(6, 5));
}
