// Limits on memory and work: a job that fits runs, and one that does not is refused early.
#include <probdp/platform/platform.hpp>
#include <probdp/solve/cancellable.hpp>

#include "knight.hpp"
#include "record.hpp"
#include "ruin.hpp"
#include "scratch.hpp"
#include "sushi.hpp"

using namespace problems;

namespace {

/// A walk that never comes back to a state, in a box that is far larger than it needs.
struct Diagonal {
  using State = Point<2>;
  int length;
  static State start() { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {length + 9, length + 9}}; }
  bool absorbing(State s) const { return s[0] >= length; }
  static void transitions(State s, auto& next) {
    next({s[0] + 1, s[0] + 1}, Ratio{1, 2});
    next.otherwise({s[0] + 1, s[0] + 2});
  }
  static int reward(State /*s*/) { return 1; }
};

/// A triangle of states that fills half of its box, and that runs cross slowly.
struct Slow {
  using State = Point<2>;
  int side;
  static State start() { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {side, side}}; }
  bool absorbing(State s) const { return s[0] + s[1] >= side; }
  static void transitions(State s, auto& next) {
    next({s[0], s[1] + 1}, Ratio{1, 3});
    next({s[0] + s[1], 0}, Ratio{1, 3});
    next({s[0] + 1, 0}, Ratio{1, 6});
    next.otherwise({s[0], 0});
  }
  static int reward(State /*s*/) { return 1; }
};

/// A triangle of states, in the corner of a box that is only generous.
struct Corner {
  using State = Point<2>;
  int steps_taken;
  static State start() { return {0, 0}; }
  static Box<State> space() { return {{0, 0}, {1'000'000'000, 1'000'000'000}}; }
  bool absorbing(State s) const { return s[0] + s[1] == steps_taken; }
  static void transitions(State s, auto& next) {
    next({s[0] + 1, s[1]}, Ratio{1, 2});
    next.otherwise({s[0], s[1] + 1});
  }
  static int reward(State /*s*/) { return 1; }
};

}  // namespace

TEST_CASE("the limits of a control group and of those above it", "[limits]") {
  const Scratch scratch;
  std::filesystem::create_directories(scratch.path("a/b"));
  std::filesystem::create_directories(scratch.path("memory/old"));
  scratch.write("memory.max", "max\n");
  scratch.write("a/memory.max", "5000\n");
  scratch.write("a/b/memory.max", "7000\n");
  scratch.write("a/cpu.max", "max 100000\n");
  scratch.write("a/b/cpu.max", "150000 100000\n");
  scratch.write("memory/old/memory.limit_in_bytes", "300\n");
  const auto read = [&](const std::string& listing) {
    return detail::read_control_groups(scratch.write("listing", listing), scratch.path(""));
  };
  CHECK(read("0::/a/b\n").bytes == 5000);
  CHECK(read("0::/a/b\n").cores == 2);
  CHECK(std::isinf(read("0::/a\n").cores));
  CHECK(std::isinf(read("0::/\n").bytes));
  CHECK(read("5:cpu,cpuacct:/\n4:memory:/old\n").bytes == 300);
}

TEST_CASE("a job that fits its limit keeps its method", "[limits]") {
  const Knight board{.n = 300, .k = 200, .from = {150, 150}};
  CHECK(push(board, {.max_bytes = 4'500'000}).method() == push(board).method());
  CHECK(pull(board, {.max_bytes = 4'500'000}).method() == pull(board).method());
  const Options far{.steps = 1'000'000'000'000'000'000, .max_bytes = 20'000'000};
  CHECK_THAT(push<Mod>(Knight{.n = 25, .k = 1, .from = {0, 0}}, far).method(),
             mentions("recurrence"));
}

TEST_CASE("a refusal says what is needed, and its advice fits the number type", "[limits]") {
  const Knight board{.n = 40, .k = 1, .from = {0, 0}};
  const Options cramped{.steps = 1'000'000'000'000'000'000, .max_bytes = 5'000'000};
  CHECK_THROWS_WITH(push<Mod>(board, cramped),
                    mentions("memory") && mentions("at least") && !mentions("fractions"));
  const Ruin walk{5000, 10'000, Rational(1, 3)};
  CHECK_THROWS_WITH(pull(walk, {.max_bytes = 300'000}),
                    mentions("memory") && !mentions("fractions"));
  CHECK_THROWS_WITH(pull<Rational>(walk, {.max_bytes = 300'000}), mentions("fractions"));
  CHECK_THROWS_WITH(pull<BigFloat<50>>(walk, {.max_bytes = 300'000}), mentions("fewer digits"));
}

TEST_CASE("a box that would be filled is refused from a sample, and no other", "[limits][slow]") {
  const Record record;
  detail::tuning.forecast_states = 20'000;
  std::uint64_t checks = 0;
  const auto count = [&](const Progress& /*progress*/) { return ++checks < 1000; };
  CHECK_THROWS_WITH(pull(Sushi{0, 0, 4000}, {.progress = count}), mentions("seems to have"));
  CHECK_THROWS_WITH(pull(Slow{100'000}, {.progress = count}), mentions("seems to have"));
  check_tight(pull(Diagonal{40'000}), 40'000);
  check_tight(pull(Corner{300}), 300);
}

TEST_CASE("a simulation keeps no states", "[limits]") {
  const Simulation run = simulate(Diagonal{50'000}, {.max_bytes = 1'000'000}, {.runs = 1});
  CHECK(run.value == 50'000);
}

TEST_CASE("a frontier of a few states ends", "[limits]") {
  const Options tiny{.max_states = 3, .negligible = 1e-9, .value_range = Bounds{0, 1}};
  check_encloses(pull(Ruin{5, 10, Rational(1, 2)}, tiny), Rational(1, 2));
}

TEST_CASE("a solve can be cancelled while Eigen works", "[limits]") {
  const Knight board{.n = 120, .k = 1, .from = {60, 60}};
  for (const Method method : {Method::multigrid, Method::sparse_factors}) {
    const Record record;
    detail::tuning.large_system = method == Method::multigrid ? 1 : 1'000'000;
    detail::tuning.most_factor_work = 1e9;
    int checks_inside = 0;
    const auto go_on = [&](const Progress& /*progress*/) {
      return record.runs(method) == 0 || ++checks_inside < 20;
    };
    CHECK_THROWS_AS(stationary(board, {.progress = go_on}), Cancelled);
    CHECK(record.runs(method) == 1);
  }
}

TEST_CASE("a long pass reports progress although it counts no work", "[limits]") {
  constexpr std::size_t stretch = detail::Pulse::turns_between_beats;
  detail::Graph line;
  for (detail::Local node = 0; node < 10 * stretch; ++node) {
    line.targets.push_back(node / 2);
    line.close_row();
    line.close_node();
  }
  int reports = 0;
  int allowed = 1000;
  const Options options{.progress = [&](const Progress& /*now*/) { return ++reports < allowed; }};
  const Progress progress;
  {
    const detail::Pulse pulse = detail::pulse_for(options, progress);
    detail::GraphSearch search(line);
    search.index();
    CHECK(reports >= 20);  // two passes
    allowed = reports + 3;
    CHECK_THROWS_AS(search.index(), Cancelled);
  }
  detail::GraphSearch(line).index();
  CHECK(reports == allowed);
}

TEST_CASE("a call that cannot be interrupted is left behind by a cancelled solve", "[limits]") {
  std::promise<void> release;
  const auto job = [released = release.get_future().share()] {
    released.wait();
    return 7;
  };
  {
    const detail::Pulse cancelling([] { throw Cancelled(); });
    CHECK_THROWS_AS(detail::run_cancellably(job), Cancelled);
  }
  release.set_value();
  const detail::Pulse patient([] {});
  CHECK(detail::run_cancellably(job) == 7);
  CHECK_THROWS_AS(detail::run_cancellably([]() -> int { throw std::bad_alloc(); }), std::bad_alloc);
}

TEST_CASE("following the progress changes no result", "[limits]") {
  const Record record;
  detail::tuning.large_system = 1'000'000;
  detail::tuning.most_entries_ordered_at_once = 0;
  const Knight board{.n = 60, .k = 1, .from = {30, 30}};
  const auto followed = stationary(board, {.progress = [](const Progress&) { return true; }});
  CHECK(record.runs(Method::sparse_factors) != 0);
  const auto alone = stationary(board);
  CHECK(followed.entry(board.from).lower() == alone.entry(board.from).lower());
  CHECK(followed.entry(board.from).upper() == alone.entry(board.from).upper());
}
