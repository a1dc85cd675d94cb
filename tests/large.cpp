// Large or awkward models. Each test holds the method that is chosen or the work that is counted.
#include "galton.hpp"
#include "record.hpp"
#include "ruin.hpp"
#include "scratch.hpp"

using detail::Engine;

namespace {

/// A fair gambler bets 1, 2 or 3. Each is as good for reaching the goal.
struct Bets {
  using State = int;
  using Action = int;
  int goal;
  Objective aim;
  bool counts_bets;
  State start() const { return goal / 2; }
  Box<State> space() const { return {0, goal}; }
  bool absorbing(State s) const { return s == 0 || s == goal; }
  void actions(State s, auto& offer) const {
    for (int bet = 1; bet <= std::min({3, s, goal - s}); ++bet) offer(bet);
  }
  Objective objective(State /*s*/) const { return aim; }
  static void transitions(State s, Action bet, auto& next) {
    next(s + bet, Ratio{1, 2});
    next.otherwise(s - bet);
  }
  bool payoff(State s) const { return s == goal && !counts_bets; }
  bool reward(State /*s*/) const { return counts_bets; }
};

/// A corridor where one may wait, walk back, or try to go on. Past `risky`, going on may be fatal.
struct Corridor {
  using State = int;
  using Action = int;
  int length, risky;
  Objective aim = Objective::maximize;
  static State start() { return 0; }
  bool absorbing(State s) const { return s < 0 || s == length; }
  static void actions(State /*s*/, auto& offer) {
    for (const int way : {0, -1, 1}) offer(way);
  }
  Objective objective(State /*s*/) const { return aim; }
  void transitions(State s, Action way, auto& next) const {
    if (way == 1) next(s + 1, Ratio{1, 3});
    if (way == 1 && s == risky) next(-1, Ratio{1, 3});
    next.otherwise(way == 0 ? s : std::max(s - 1, 0));
  }
  bool payoff(State s) const { return s == length; }
};

/// A walk on a square that drifts to the right. Its column less the drift is a martingale.
struct Square {
  using State = Point<2>;
  int side;
  int drift;  // in 20ths
  State start() const { return {side / 2, side / 2}; }
  Box<State> space() const { return {{0, 0}, {side - 1, side - 1}}; }
  void transitions(State s, auto& next) const {
    next({s[0], s[1] + 1}, Ratio{5 + drift, 20});
    next({s[0], s[1] - 1}, Ratio{5 - drift, 20});
    next({s[0] + 1, s[1]}, Ratio{1, 4});
    next.otherwise({s[0] - 1, s[1]});
  }
  bool absorbing(State s) const { return !space().contains(s); }
  int payoff(State s) const { return side - s[1]; }
  Ratio reward(State /*s*/) const { return {2 * drift, 20}; }
  int value() const { return side - side / 2; }
};

/// The same between two walls, and the chance of leaving against the drift.
struct Channel {
  using State = Point<2>;
  int side;
  State start() const { return {0, side - 1}; }
  Box<State> space() const { return {{0, 0}, {side - 1, side - 1}}; }
  void transitions(State s, auto& next) const {
    next({s[0], s[1] + 1}, Ratio{4, 10});
    next({s[0], s[1] - 1}, Ratio{1, 10});
    next({std::min(s[0] + 1, side - 1), s[1]}, Ratio{1, 4});
    next.otherwise({std::max(s[0] - 1, 0), s[1]});
  }
  bool absorbing(State s) const { return !space().contains(s); }
  static bool payoff(State s) { return s[1] < 0; }
};

/// A robot crosses a square at a cost of 1 a move, and slips to either side with chance 1/10.
struct Ice {
  using State = Point<2>;
  using Action = std::size_t;
  int side;
  static State start() { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {side - 1, side - 1}}; }
  bool absorbing(State s) const { return s == space().last; }
  static void actions(State /*s*/, auto& offer) {
    for (Action way = 0; way < 4; ++way) offer(way);
  }
  static Objective objective(State /*s*/) { return Objective::minimize; }
  void transitions(State s, Action way, auto& next) const {
    constexpr std::array<State, 4> ways{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
    for (const Action turn : {0U, 1U, 3U}) {
      const State to = s + ways.at((way + turn) % 4);
      next(space().contains(to) ? to : s, Ratio{turn == 0 ? 8 : 1, 10});
    }
  }
  static int reward(State /*s*/) { return 1; }
};

/// Two blocks, each of which mixes by permutations. A step crosses from the first with a chance of
/// 1 in `rare`, and from the second with twice that; or with `stops`, ends the run.
struct Blocks {
  using State = std::int64_t;
  State size;  // of each; a prime
  std::int64_t rare;
  bool stops;
  static State start() { return 0; }
  Box<State> space() const { return {0, 2 * size - 1}; }
  static bool absorbing(State s) { return s < 0; }
  void transitions(State s, auto& next) const {
    const State first = s / size * size;
    next(stops ? -1 : (s + size) % (2 * size), Ratio{s < size ? 1 : 2, rare});
    next(first + (s + 1) % size, Ratio{4, 10});
    next(first + (s * 37 + 11) % size, Ratio{3, 10});
    next.otherwise(first + (s * 101 + 5) % size);
  }
};

/// Each state goes to every other, and stops with a chance of 1 in 100.
struct Crowd {
  using State = int;
  int size;
  static State start() { return 0; }
  static bool absorbing(State s) { return s < 0; }
  void transitions(State s, auto& next) const {
    for (int i = 1; i <= size; ++i) next((s + i) % size, Ratio{99 * i, 50 * size * (size + 1)});
    next.otherwise(-1);
  }
};

/// Has the rows of a file, and reaches the solvers as any other model does.
struct Unstored : LoadedDecisionProcess {};

std::string random_decision_process(Random& random) {
  const int size = random.between(2, 14);
  std::string text = "from,action,to,p,reward\n";
  for (int s = 0; s < size; ++s) {
    for (int action = random.one_of({1, 1, 2, 3}); action > 0; --action) {
      for (int edge = random.one_of({1, 1, 2, 3}); edge > 0; --edge) {
        const std::string to = random.one_in(7) ? random.one_of({"goal", "goal", "trap"})
                                                : std::to_string(random.between(0, size - 1));
        text += std::to_string(s) + ",a" + std::to_string(action) + ',' + to + ',' +
                random.one_of({"1", "2", "0.37", "1/7", "1", "3", "1e-40"}) + ',' +
                random.one_of({"0", "0", "1", "2.5"}) + '\n';
      }
    }
  }
  return text + "trap,a,trap,1,0\ngoal,a,goal,1,0\n";
}

template <class R>
bool is_exactly(const R& result, double x) {
  return result.lower() == x && result.upper() == x;
}

}  // namespace

TEST_CASE("chances of 0 and 1 come from the graph, exactly", "[large]") {
  const Record record;
  const auto sure = pull(Corridor{5000, -1});
  CHECK(is_exactly(sure, 1));
  CHECK(sure.action(0) == 1);  // although waiting is offered first, and is worth 1 too
  CHECK(is_exactly(pull(Corridor{5000, -1, Objective::minimize}), 0));
  CHECK(is_exactly(pull<long double>(Corridor{50, -1}), 1));
  CHECK(is_exactly(pull(with_payoff(Square{80, 1}, [](Point<2> /*s*/) { return 1; })), 1));
  for (const Method method : {Method::value_iteration, Method::elimination, Method::multigrid})
    CHECK(record.runs(method) == 0);

  // Past the risk one can always go on. Before it, falling back means trying again.
  const auto risky = pull(Corridor{5000, 4999});
  check_tight(risky, Rational(1, 2));
}

TEST_CASE("a file's stored rows give what its transitions do", "[large]") {
  const Scratch scratch;
  Random random(3);
  std::uint64_t searches = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string text = random_decision_process(random);
    const Query query{.ask = random.one_of({Query::Ask::chance, Query::Ask::chance,
                                            Query::Ask::steps, Query::Ask::reward}),
                      .target = {"goal"},
                      .objective = random.one_of({Objective::minimize, Objective::maximize}),
                      .normalize = true};
    INFO(text << "ask " << static_cast<int>(query.ask));
    Options options{.must_stop = query.ask != Query::Ask::chance};
    if (random.one_in(5)) options.steps = 12;
    const auto model = load_decision_process(scratch.write("random.csv", text), query);
    const auto exact = pull<Rational>(Unstored{model}, options);
    const Record record;
    detail::tuning.least_packed_work = 0;
    const auto found = pull(model, options);
    searches += record.runs(Method::stored_search);
    REQUIRE(found.infinite() == exact.infinite());
    if (exact.infinite() != 0) continue;
    check_tight(found, exact.value());
    CHECK(pull<Rational>(model, options).value() == exact.value());
    if (options.steps || query.ask != Query::Ask::chance) continue;
    for (const auto& [state, truth] : exact.values()) {
      if (truth == 0 || truth == 1) CHECK(is_exactly(found.entry(state), truth == 0 ? 0 : 1));
    }
  }
  CHECK(searches > 50);
}

TEST_CASE("stored rows under a discount give every state its exact value", "[large]") {
  const Scratch scratch;
  Random random(4);
  std::uint64_t sweeps = 0;
  std::uint64_t shifts = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string text = random_decision_process(random);
    const Query query{.ask = random.one_of({Query::Ask::chance, Query::Ask::steps,
                                            Query::Ask::reward, Query::Ask::reward}),
                      .target = {"goal"},
                      .objective = random.one_of({Objective::minimize, Objective::maximize}),
                      .normalize = true};
    const Ratio factor{random.one_of({1, 500, 950, 999}), 1000};
    INFO(text << "ask " << static_cast<int>(query.ask) << ", discount " << Rational(factor));
    const Options options{.every_state = random.one_in(2)};
    const auto model = load_decision_process(scratch.write("random.csv", text), query);
    const auto exact = pull<Rational>(with_discount(Unstored{model}, factor), options);
    const Record record;
    detail::tuning.least_packed_work = 0;
    detail::tuning.large_component = 1;
    detail::tuning.least_iterated_component = 0;
    detail::tuning.least_iterated_states = 0;
    const auto found = pull(with_discount(model, factor), options);
    sweeps += record.runs(Method::swept_component);
    shifts += record.runs(Method::iteration_with_shifts);
    check_tight(found, exact.value());
    for (const auto& [state, truth] : exact.values()) check_encloses(found.entry(state), truth);
  }
  CHECK(sweeps > 50);
  CHECK(shifts > 50);
}

TEST_CASE("tied bets take few rounds, and no wider type", "[large]") {
  const Record record;
  const auto solve = [](const Bets& model) {
    return solve_within(problem_on(model, Engine::pull), 2e7);
  };
  check_solution(solve({10'000, Objective::maximize, false}), Rational(1, 2));
  check_solution(solve({10'000, Objective::maximize, true}), 25'000'000);
  // Bets of 3 all the way take a ninth of that, and none can take less.
  check_solution(solve({12'000, Objective::minimize, true}), 4'000'000);
  CHECK(record.runs(Method::policy_iteration) == 3);
  CHECK(record.runs(Method::wider_floats) == 0);
}

TEST_CASE("value iteration is not given up before news has crossed a grid", "[large]") {
  const Record record;
  detail::tuning.rounds_against_slow_policies = 128;  // as a far larger grid has, for its side
  const auto iterated = pull(Ice{120});
  CHECK(record.runs(Method::iteration_on_costs) == 1);
  CHECK(record.runs(Method::policy_iteration) == 0);
  CHECK(iterated.tight());

  detail::tuning.least_iterated_states = 1'000'000;
  const auto solved = pull(Ice{120});
  CHECK(record.runs(Method::policy_iteration) == 1);
  CHECK(iterated.lower() <= solved.upper());
  CHECK(solved.lower() <= iterated.upper());
}

TEST_CASE("multigrid takes the same work for each state, with or without a drift",
          "[large][slow]") {
  constexpr double work_per_state = 3000;
  for (const Square& model : {Square{150, 0}, Square{450, 0}, Square{150, 2}, Square{450, 2}}) {
    const Record record;
    check_solution(
        solve_within(problem_on(model, Engine::pull), work_per_state * model.side * model.side),
        model.value());
    CHECK(record.runs(Method::multigrid) != 0);
    CHECK(record.runs(Method::sparse_factors) + record.runs(Method::wider_floats) == 0);
  }
  const auto pushed = push(Square{150, 0});
  CHECK_THAT(pushed.method(), mentions("multigrid"));
  check_tight(pushed, 75);
}

TEST_CASE("entries of very different sizes are left to factors, and keep their digits", "[large]") {
  const auto result = pull(Channel{160});
  CHECK_THAT(result.method(), mentions("sparse factors") && !mentions("bit floats"));
  check_tight(result, 3 / (power(4, 161) - 1));
  // Multigrid gives up after two rounds, and not six.
  check_solution(solve_within(problem_on(Channel{160}, Engine::pull), 5.5e7),
                 3 / (power(4, 161) - 1));
}

TEST_CASE("nearly decomposable chains need no wider type and no factors", "[large]") {
  constexpr std::int64_t rare = 1'000'000'000'000;
  constexpr int size = 4999;
  const Record record;
  const auto shares = stationary(Blocks{size, rare, false});
  check_tight(shares.entry(17), Rational(2, 3 * size));
  check_tight(shares.entry(size + 17), Rational(1, 3 * size));
  check_tight(pull(expected_steps(Blocks{size, rare, true})), rare);
  check_tight(push(expected_steps(Blocks{size, rare, true})), rare);
  CHECK(record.runs(Method::refinement) != 0);
  CHECK(record.runs(Method::exact_weights) == 2);
  for (const Method method : {Method::wider_floats, Method::sparse_factors, Method::elimination})
    CHECK(record.runs(method) == 0);
}

TEST_CASE("a dense component goes to dense factors", "[large]") {
  const auto pulled = pull(expected_steps(Crowd{300}));
  const auto pushed = push(expected_steps(Crowd{300}));
  CHECK_THAT(pulled.method(), mentions("dense factors"));
  CHECK_THAT(pushed.method(), mentions("dense factors"));
  check_tight(pulled, 100);
  check_tight(pushed, 100);
}

TEST_CASE("a value far below any double needs no MPFR", "[large]") {
  const problems::Ruin ruin{1, 20'000, Rational(1, 10)};
  const detail::Solution ruined = detail::solve(problem_on(ruin, Engine::pull));
  CHECK_THAT(ruined.method, mentions("64-bit"));
  check_solution(ruined, 8 / (power(9, 20'000) - 1));

  const problems::Galton board{6000, Rational(9, 10), 1};
  for (const Engine engine : {Engine::push, Engine::pull}) {
    const detail::Solution landed = detail::solve(problem_on(board, engine));
    CHECK_THAT(landed.method, mentions("scaled cells") && mentions("64-bit"));
    check_solution(landed, 6000 * 9 / power(10, 6000));
  }
}

TEST_CASE("many steps with choices run on packed rows", "[large]") {
  const Record record;
  const Bets model{600, Objective::maximize, true};
  const auto result = pull(model, {.steps = 700});
  CHECK(record.runs(Method::packed_rows) == 1);
  const auto wide = pull<long double>(model, {.steps = 700});
  CHECK(result.tight());
  CHECK(result.lower() <= wide.lower());
  CHECK(result.upper() >= wide.upper());
}
