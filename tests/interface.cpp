// Every public name, used as a program would; examples/own_command.cpp has those of command.hpp.
// A change that breaks this file breaks users: add to it, and never edit what is here to suit a
// change.
#include <future>
#include <probdp/judge.hpp>

#include "scratch.hpp"

namespace {

struct Gambler {
  using State = int;
  State start() const { return 1; }
  Box<State> space() const { return {0, 3}; }
  auto moves() const { return equally_likely<State>({-1, 1}); }
  bool absorbing(State s) const { return s == 0 || s == 3; }
  bool payoff(State s) const { return s == 3; }
  int reward(State /*s*/) const { return 0; }
  std::optional<Bounds> bounds(State /*s*/) const { return Bounds{0, 1}; }
  std::string name(State s) const { return "$" + std::to_string(s); }
};

struct Chooser {
  using State = Point<2>;
  using Action = int;
  void starts(auto& next) const { next({0, 0}); }
  int steps() const { return 1; }
  void actions(State /*s*/, auto& offer) const {
    for (Action a = 0; a < 4; ++a) offer(a);
  }
  Objective objective(State /*s*/) const { return Objective::maximize; }
  void transitions(State /*s*/, Action a, std::int64_t /*step*/, auto& next) const {
    const Outcomes outcomes = a == 0 ? dice(1, 6) : binomial(2, 0.5_p);
    if (a < 2) return next.draw(outcomes, [](int k) { return State{1, k}; });
    if (a == 2) return next.draw(hypergeometric(4, 2, 2), [](int k) { return State{1, k}; });
    next.uniform({1, 0}, {1, 1}, Ratio::parse("50%"));
    next({1, 2}, Rational(1, 4), -1);
    next.otherwise({1, 3});
  }
  bool absorbing(State s) const { return s[0] == 1; }
  int payoff(State s) const { return s[1]; }
  int reward(State /*s*/, Action /*a*/) const { return 0; }
};

static_assert(Move<int>{1, Ratio{1, 2}}.offset == 1);

std::string printed(const auto& x) { return (std::ostringstream() << x).str(); }

static_assert(Model<Gambler> && Number<BigFloat<20>> && !version.empty());
static_assert(std::derived_from<LimitError, Error> && std::derived_from<Cancelled, Error>);

}  // namespace

TEST_CASE("engines and results", "[interface]") {
  const Options options{
      .steps = 2,
      .must_stop = false,
      .tolerance = 1e-9,
      .threads = 1,
      .max_states = 99,
      .max_bytes = 1U << 24U,
      .keep_steps = true,
      .progress = [](const Progress& p) { return p.step <= p.steps || p.states > 0; },
      .negligible = 0,
      .value_range = Bounds{0, 1}};
  const PushResult<int, double> pushed = push(Gambler{}, options);
  CHECK((pushed.lower() <= 0.25 && pushed.value() == 0.25 && pushed.upper() >= 0.25 &&
         pushed.tight()));
  CHECK((pushed.chance(0) == 0.5 && pushed.unfinished() == 0.25 &&
         pushed.distribution().size() == 3));
  CHECK((pushed.infinite() == 0 && pushed.dropped() == 0 && pushed.states() > 0 &&
         !pushed.method().empty()));
  const PullResult<int, Rational> pulled = pull<Rational>(Gambler{}, options);
  CHECK((pulled.at(2, 1) == parse_rational("0.5") && pulled.values().size() == 4 &&
         printed(pulled) == "1/4"));
  const ChoiceResult<Point<2>, int, Rational> best = pull<Rational>(Chooser{});
  CHECK((best.action({0, 0}) == 0 && best.policy().size() == 1 &&
         paths<Rational>(Chooser{}).value() == Rational(7, 2)));
  CHECK(push<Mod>(with_policy(Chooser{}, [](Point<2> /*s*/) { return 1; })).value().residue() == 1);
  CHECK(pull<Rational>(with_payoff(Gambler{}, [](int s) { return s; })).value() == 1);
  CHECK(pull<Rational>(with_reward(Gambler{}, [](int s) { return s; })).value() == Rational(8, 3));
  CHECK((name_of(Gambler{}, 2) == "$2" && Ratio{2, 4}.numerator() == 1 &&
         Ratio{2, 4}.denominator() == 2));
}

TEST_CASE("other questions", "[interface]") {
  CHECK(variance<Rational>(Gambler{}).value() == Rational(2, 9));
  const Distribution<std::int64_t, double> times = stopping_time(Gambler{});
  CHECK((times.chance(1).value() == 0.5 && times.at_most(2).value() == 0.75 &&
         times.at_least(2).upper() >= 0.5));
  CHECK((times.quantile(0.7) == 2 && times.rest().value() < 1e-12 && times.size() > 9 &&
         times.begin()->first == 1));
  CHECK(total_reward(expected_steps(Gambler{})).chance(2).value() == 0.25);
  CHECK(distribution_of<Rational>(Gambler{}, [](int s) { return s > 0; }).chance(true).value() ==
        Rational(1, 3));
  const StateTable<int, Rational> visits = expected_visits<Rational>(Gambler{});
  CHECK((visits.at(1) == Rational(4, 3) && visits.entry(1).infinite() == 0 &&
         visits.states().size() == 4));
  CHECK(stationary(Gambler{}).values().size() == 2);
  CHECK(
      (count_paths(Gambler{}).infinite() == 1 && shortest_path(Gambler{}) == std::vector{1, 2, 3}));
  CHECK((find_path(Gambler{})->back() == 3 &&
         distances(Gambler{}).back() == std::pair<int, std::int64_t>(3, 2)));
}

TEST_CASE("verification", "[interface]") {
  const Simulation run = simulate(Gambler{}, {}, Sampling{.seed = 2, .runs = 999});
  CHECK(
      (run.low < run.value && run.value < run.high && run.runs == 999 && run.confidence == 0.999));
  const Verification report =
      verify(Gambler{}, {},
             Checks{.claim = 0.3, .tolerance = Tolerance::as_judges(0.1), .every_state = true});
  CHECK((report.ok() && report.exact == Rational(1, 3) && report.reference.starts_with("0.33") &&
         !report.source.empty()));
  const EngineCheck& check = report.checks.at(0);
  CHECK((check.engine == "pull" && !check.method.empty() && check.bounds_hold &&
         check.lower <= check.value && check.value <= check.upper));
  const Discrepancy& error = report.claim->error;
  CHECK((report.claim->accepted && report.claim->claim == "0.3" && error.digits <= 1 &&
         error.absolute < error.relative && error.ulps > 1));
  CHECK((report.every_state->bounds_hold && report.every_state->states == 4 &&
         !report.every_state->worst.empty()));
  CHECK((report.simulation && report.findings.empty() && printed(report).ends_with("verified\n")));
  const ModelCheck sound = check_model(Gambler{}, {.max_states = 99});
  CHECK((sound.ok() && sound.states == 4 && sound.findings.empty()));
  const Finding finding{
      .kind = Finding::Kind::never_absorbed, .state = "s", .path = {"s"}, .message = "m"};
  CHECK((!finding.fatal() && printed(finding).starts_with("m")));
  const std::optional<Disagreement<int>> found = verify(
      std::vector{7}, [](int /*p*/) { return Gambler{}; }, [](int /*p*/) { return 1.0; },
      Trial{.tolerance = {.absolute = 0, .relative = 1e-9}, .worst = true, .options = {}});
  CHECK((found->parameter == 7 && found->claim == 1 && found->reference == report.reference &&
         found->error.digits == 0));
}

TEST_CASE("pictures and files", "[interface]") {
  const Scratch scratch;
  const Picture picture =
      bars(push(Gambler{}).distribution(), Labels{.title = "t", .axes = {"x"}, .quantity = "q"});
  picture.save(scratch.path("p.svg"));
  CHECK((std::filesystem::file_size(scratch.path("p.svg")) == picture.svg().size() &&
         printed(picture) == picture.text()));
  CHECK(heat_map(pull(Chooser{}).values()).svg() != policy_map(pull(Chooser{}).policy()).svg());
  CHECK(state_diagram(Gambler{}).starts_with("digraph"));
  save_model(Gambler{}, scratch.path("m.csv"));
  const Query query{.ask = Query::Ask::chance,
                    .start = "$2",
                    .target = {"goal"},
                    .avoid = {"$0"},
                    .reward = "",
                    .objective = Objective::minimize,
                    .normalize = true,
                    .by_columns = false,
                    .max_bytes = 0};
  const LoadedChain chain = load_chain(scratch.path("m.csv"), query);
  CHECK((pull<Rational>(chain).value() == Rational(2, 3) && chain.start() == chain.state("$2") &&
         chain.notes().empty()));
  const LoadedDecisionProcess process = load_decision_process(scratch.path("m.csv"), query);
  CHECK(pull(process).action(process.start()).name == "0");
}

TEST_CASE("a model's own exception reaches the caller", "[interface]") {
  const auto thrower =
      with_payoff(Gambler{}, [](int /*s*/) -> int { throw std::domain_error("mine"); });
  CHECK_THROWS_AS(pull(thrower), std::domain_error);
  CHECK_THROWS_AS(push(thrower, {.steps = 99}), std::domain_error);
}

TEST_CASE("solves on several threads keep their own precisions and primes", "[interface]") {
  const auto often = [](auto holds) {
    return std::async(std::launch::async, [=] {
      return std::ranges::all_of(std::vector<int>(200), [&](int /*round*/) { return holds(); });
    });
  };
  const auto within = [](const auto& result, double width) {
    return result.tight() && result.upper() - result.lower() < width;
  };
  std::array runs{
      often([] { return pull<Modular<7>>(Gambler{}).value() == 5; }),
      often([] { return pull<Modular<11>>(Gambler{}).value() == 4; }),
      often([&] { return within(pull<BigFloat<30>>(Gambler{}, {.tolerance = 1e-25}), 1e-25); }),
      often([&] { return within(pull<BigFloat<200>>(Gambler{}, {.tolerance = 1e-190}), 1e-190); })};
  for (auto& run : runs) CHECK(run.get());
}

TEST_CASE("entries with bounds of their own", "[interface]") {
  const Result<double> value = pull(Gambler{}, {.steps = 2, .keep_steps = true}).entry(2, 1);
  CHECK((value.lower() <= 0.5 && value.upper() >= 0.5 && value.tight()));
  CHECK(pull<Rational>(Gambler{}).entry(2).value() == Rational(2, 3));
  const Result<Rational> chance = push<Rational>(Gambler{}).entry(3);
  CHECK(chance.value() == Rational(1, 3));
  CHECK(!Finding{.kind = Finding::Kind::rounding_dust, .state = "", .path = {}, .message = ""}
             .fatal());
  const Scratch scratch;
  save_model(expected_steps(Gambler{}), scratch.path("m.drn"));
  CHECK(pull<Rational>(
            load_chain(scratch.path("m.drn"), {.ask = Query::Ask::total, .reward = "total"}))
            .value() == 2);
}

TEST_CASE("exact claims", "[interface]") {
  const Verification report = verify(Gambler{}, {}, ExactChecks{.claim = Modular<7>(5)});
  const ResidueCheck& residue = *report.residue;
  CHECK((report.ok() && residue.prime == 7 && residue.value == "5" && residue.holds &&
         !residue.method.empty() && report.claim->remark.empty()));
  CHECK(verify(Gambler{}, {}, {.claim = Rational(1, 3)}).ok());
  const auto found = verify<Modular<7>>(
      {1, 2}, [](int /*p*/) { return std::vector<Gambler>(2); },
      [](int p) { return std::vector{5, 4 + p}; });
  CHECK((found->parameter == 2 && found->index == 1 && !found->message.empty()));
}

TEST_CASE("the judge", "[interface]") {
  struct Problem {
    int generate(std::mt19937_64& /*random*/, int size) const { return size; }
    void write(std::ostream& input, const int& test) const { input << test << '\n'; }
    auto answer(const int& test) const { return std::vector{test}; }
  };
  const std::array argv{"judge",  "--tests", "2",           "--max-size", "5",
                        "--seed", "3",       "--tolerance", "1e-6",       "--seconds",
                        "60",     "--jobs",  "1",           "--",         "cat"};
  CHECK(run_judge(Problem{}, static_cast<int>(argv.size()), argv.data()) == 0);
}

TEST_CASE("conditions, discounts and whole tables", "[interface]") {
  const auto wins = given(expected_steps(Gambler{}), [](int stake) { return stake == 3; });
  CHECK(pull<Rational>(wins).value() == Rational(8, 3));
  CHECK(pull<Rational>(with_discount(Gambler{}, Ratio{1, 2})).value() == Rational(1, 15));
  CHECK(pull<Rational>(Gambler{}, {.every_state = true}).at(2) == Rational(2, 3));
  CHECK(pull<Rational>(Chooser{}).action_value({0, 0}, 0, 0).value() ==
        pull<Rational>(Chooser{}).value());
  const auto course = push<Rational>(Gambler{}, {.steps = 2, .keep_steps = true});
  CHECK((course.chance(2, 1) == Rational(1, 2) && course.entry(3, 2).value() == Rational(1, 4)));
}

TEST_CASE("numbers with proofs", "[interface]") {
  Proven<> x = pull(Gambler{});
  x += Ratio{1, 3};
  x -= Rational(1, 3);
  x *= 6;
  x /= 0.5;
  const Proven<double> y = max(-x, min(x, 9)) + pull(Gambler{}) * 3 - 1 / x;
  CHECK((y.lower() <= 4.75 && y.upper() >= 4.75 && std::abs(y.value() - 4.75) < 1e-9));
  std::ostringstream text;
  text << Proven<Rational>(pull<Rational>(Gambler{})) << ' ' << Proven<Modular<7>>(9).value();
  CHECK(text.str() == "1/3 2");
}

TEST_CASE("tables of dice", "[interface]") {
  const Outcomes own =
      outcomes({{0, Ratio{1, 4}}, {1, Ratio{3, 4}}}) + outcomes(std::map<int, double>{{2, 1.0}});
  CHECK((1 + own - keep_highest(2, 2, 1) - -keep_lowest(2, 2, 1)).size() == 4);
  CHECK(own.map([](int x) { return x / 9; }).size() == 1);
  const Rolls pairs = rolls(2, 6);
  CHECK((pairs.size() == 21 &&
         pairs.map([](const std::vector<int>& roll) { return roll[0]; }).size() == 6));
}

TEST_CASE("lines, and pictures with names", "[interface]") {
  const std::map<int, double> points{{0, 1}, {1, 2}};
  const std::vector<Series> series{{"a", points}, {"b", {{0, 2}, {1, 1}}}};
  for (const Picture& picture :
       {lines(series, {.title = "t"}), lines(points),
        lines(std::map<std::string, decltype(points)>{{"a", points}}), bars(Gambler{}, points),
        heat_map(Gambler{}, points), policy_map(Gambler{}, points)})
    CHECK(!picture.text(60).empty());
}

TEST_CASE("observed runs, returns and encodings", "[interface]") {
  const Scratch scratch;
  const LoadedChain chain = load_chain(
      scratch.write("runs.txt", "a > b > a > a\n"),
      {.ask = Query::Ask::steps, .returns = true, .sequences = true, .encoding = "UTF-8"});
  CHECK(pull<Rational>(chain, {.must_stop = true}).value() == Rational(3, 2));
}

TEST_CASE("arithmetic on results, and tables that are sure or walked through", "[interface]") {
  const Result<Rational> third = pull<Rational>(Gambler{});
  const Proven sum = third + third;
  CHECK(((third - 1) * (2 / third)).value() == -4);
  CHECK((-third * sum).value() == Rational(-2, 9));
  CHECK((max(third, 1) + min(third, 1)).value() == Rational(4, 3));
  const Outcomes sure = 3;
  CHECK(sure.begin()->value == 3);
  const Rolls pairs = rolls(2, 2);
  CHECK((pairs.begin()->value == std::vector{1, 1} && pairs.end() - pairs.begin() == 3));
  CHECK(
      !verify({1, 2}, [](int /*p*/) { return Gambler{}; }, [](int /*p*/) { return Ratio{1, 3}; }));
}

TEST_CASE("reading a table of dice, and summing a table of states", "[interface]") {
  const Outcomes die = dice(1, 4);
  CHECK((die.chance(2) == die.at_most(1) && die.at_least(3) * 5 == die.mean()));
  const auto& [face, chance] = *die.begin();
  CHECK(outcomes({{face, chance * Ratio{2, 1}},
                  {2, Rational(1) * chance},
                  {3, chance * chance * Ratio{4, 1}}})
            .chance(1) == Rational(1, 2));
  CHECK(outcomes({{0, 2.0 * chance}, {1, chance * Proven<>(2)}}).size() == 2);
  const std::map<bool, Proven<Rational>> visits =
      expected_visits<Rational>(Gambler{}).sum_by([](int s) { return s == 1 || s == 2; });
  CHECK(visits.at(true).value() == 2);
}
