// Counting, shortest paths and any path.
#include <set>

#include "boundary_paths.hpp"
#include "geekland.hpp"
#include "knight_tour.hpp"
#include "random_chain.hpp"

using namespace probdp::problems;

namespace {

Rational naive_count(const Chain& chain, int state, int left) {
  if (chain.absorbing(state) || left == 0) return chain.payoff(state);
  Rational sum = 0;
  for_each_outcome(chain.row(state), [&](int to, const auto&... /*rest*/) {
    sum += naive_count(chain, to, left - 1);
  });
  return sum;
}

/// 0 -> 1 -> 2 -> 3, with a step back from `from` to `to`; or 0 -> 4 <-> 5, which is never paid.
struct Detour {
  using State = int;
  int from, to;
  State start() const { return 0; }
  bool absorbing(State s) const { return s == 3; }
  bool payoff(State s) const { return s == 3; }
  void transitions(State s, auto& next) const {
    if (s >= 4) return next(9 - s);
    next(4, 0.1);
    next(to, s == from ? 0.1 : 0);
    next.otherwise(s + 1);
  }
};

}  // namespace

TEST_CASE("counts agree with listing every path", "[routes]") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Chain chain = random_chain(random, {.cycles = true});
    const int steps = random.between(0, 3);
    Rational truth = 0;
    for_each_outcome(chain.first, [&](int s, const auto&... /*rest*/) {
      truth += naive_count(chain, s, steps);
    });
    CHECK(count_paths(chain, {.steps = steps}).value() == truth);
    CHECK(count_paths<Mod>(BoxedChain{chain}, {.steps = steps}).value() == Mod(truth));
  }
}

TEST_CASE("a cycle makes a count infinite only if it leads on to a payoff", "[routes]") {
  CHECK(count_paths(Detour{9, 0}).value() == 1);
  CHECK(count_paths(Detour{2, 1}).infinite() == 1);
  CHECK(count_paths<Mod>(Detour{1, 1}).infinite() == 1);
  CHECK(count_paths(Detour{1, 1}, {.steps = 10}).value() == 8);
  CHECK(count_paths<Mod>(Detour{1, 1}, {.steps = 1'000'000'000'000}).value() ==
        Mod(999'999'999'998));
}

TEST_CASE("published counts", "[routes]") {
  CHECK(count_paths(BoundaryPaths{1, 3, 3, {0, 1}}).value() == 12);  // LeetCode 576
  CHECK(count_paths<Modular<1'000'000'007>>(BoundaryPaths{36, 5, 50, {15, 3}}).value() ==
        390153306);
  CHECK(count_paths(KnightTour<>(5, 5)).value() == 304);
  check_pull(KnightTour<>(4, 5), Rational(301, 82944));
}

TEST_CASE("shortest paths agree with relaxing every edge", "[routes]") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Chain chain = random_chain(random, {.size = 30, .cycles = true, .ranges = seed % 4 == 0});
    std::map<int, std::int64_t> truth;
    for_each_outcome(chain.first, [&](int s, const auto&... /*rest*/) { truth[s] = 0; });
    std::int64_t nearest_goal = 99;
    for (int round = 0; round < 32; ++round) {
      for (const auto& [state, steps] : std::map(truth)) {
        if (!chain.absorbing(state)) {
          for_each_outcome(chain.row(state),
                           [&](int to, const auto&... /*rest*/) { truth.emplace(to, round + 1); });
        } else if (chain.payoff(state) > 0) {
          nearest_goal = std::min(nearest_goal, steps);
        }
      }
    }
    const auto found = distances(chain);
    CHECK(std::map(found.begin(), found.end()) == truth);
    const auto shortest = shortest_path(chain);
    CHECK((shortest ? std::ssize(*shortest) - 1 : 99) == nearest_goal);
    CHECK(find_path(chain).has_value() == shortest.has_value());
  }
}

TEST_CASE("a tour is found, or shown not to exist", "[routes]") {
  CHECK(!find_path(KnightTour<>(4, 4)));
  const auto tour = find_path(KnightTour<>(8, 8)).value();
  std::set<std::size_t> squares{0};
  for (std::size_t i = 1; i < tour.size(); ++i) {
    const auto from = static_cast<int>(tour[i - 1].square);
    const auto to = static_cast<int>(tour[i].square);
    CHECK(std::abs((to / 8 - from / 8) * (to % 8 - from % 8)) == 2);
    squares.insert(tour[i].square);
  }
  CHECK((squares.size() == 64 && tour.size() == 64));
}

TEST_CASE("geekland", "[routes]") {
  const Geekland model{{{1, 6, 8}, {9, 1, 0}, {6, 2, 8}}, {0, 0}};
  CHECK(model.totals() == std::vector<std::size_t>{18, 17, 14, 15, 8});
  CHECK(Geekland::best_layer({3, 7, 7}) == 1);
}
