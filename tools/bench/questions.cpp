// What the questions beyond one mean cost: each beside the plain code, or the trick, that it
// spares.
#include "../../examples/yahtzee/turn.hpp"
#include "ours.hpp"
#include "yahtzee_loop.hpp"

namespace bench {
namespace {

using probdp::given;
using probdp::Proven;
using probdp::pull;

double value_of(double x) { return x; }
double value_of(const Proven<>& x) { return (x.lower() + x.upper()) / 2; }

template <class Number>
double quicksort_comparisons(std::size_t n) {
  std::vector<Number> cost(n + 1);
  for (std::size_t size = 1; size <= n; ++size) {
    Number sum = 0;
    for (std::size_t left = 0; left < size; ++left) sum += cost[left] + cost[size - 1 - left];
    cost[size] = sum / static_cast<int>(size) + static_cast<int>(size - 1);
  }
  return value_of(cost[n]);
}

/// The sum of the cubes of the runs of heads.
template <class Number>
double cubed_runs(const std::vector<double>& chances) {
  Number length = 0;
  Number square = 0;
  Number score = 0;
  for (const double p : chances) {
    score += p * (3 * square + 3 * length + 1);
    square = p * (square + 2 * length + 1);
    length = p * (length + 1);
  }
  return value_of(score);
}

template <class Number>
double half_heads(std::size_t coins, double heads) {
  std::vector<Number> chances(coins + 1);
  chances[0] = 1;
  const Number p = heads;
  const Number q = 1 - p;
  for (std::size_t coin = 1; coin <= coins; ++coin) {
    for (std::size_t k = coin; k > 0; --k) chances[k] = chances[k] * q + chances[k - 1] * p;
    chances[0] *= q;
  }
  return value_of(chances[coins / 2]);
}

/// A forest that is cut or left to grow. `survives` below 1 ends the run in the state -1.
struct Forest {
  using State = int;
  using Action = bool;
  int oldest;
  Ratio survives{1};
  State start() const { return 0; }
  Box<State> space() const { return {0, oldest}; }
  bool absorbing(State age) const { return age < 0; }
  probdp::Objective objective(State /*age*/) const { return probdp::Objective::maximize; }
  void actions(State /*age*/, auto& offer) const {
    offer(false);
    offer(true);
  }
  void transitions(State age, Action cuts, auto& next) const {
    if (!cuts) next(std::min(age + 1, oldest), survives * Ratio{9, 10});
    next(0, cuts ? survives : survives * Ratio{1, 10});
    next.otherwise(-1);
  }
  int reward(State age, Action cuts) const { return cuts ? std::min(age, 20) : 0; }
};

/// A fair walk up and to the right, until it leaves the box. If `is_bent`, its chances are those
/// given that it leaves from the far corner.
struct Staircase {
  using State = Point<2>;
  int side;
  bool is_bent = false;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {side, side}}; }
  bool absorbing(State s) const { return s[0] > side || s[1] > side || s == State{side, side}; }
  int reward(State s) const { return s[0] == s[1] ? 1 : 0; }
  void transitions(State s, auto& next) const {
    next({s[0] + 1, s[1]}, is_bent ? Ratio{side - s[0], 2 * side - s[0] - s[1]} : Ratio{1, 2});
    next.otherwise({s[0], s[1] + 1});
  }
};

Race race(std::string work, const std::function<double()>& ours, std::function<double()> plain) {
  return {std::move(work), [=](int /*threads*/) { return ours(); }, {{"", 0, std::move(plain)}}};
}

Race forest_race(const char* work, Ratio factor) {
  return race(
      work, [=] { return pull(with_discount(Forest{opaque(200'000)}, factor)).value(); },
      [=] { return pull(Forest{opaque(200'000), factor}).value(); });
}

}  // namespace

std::vector<Race> question_races() {
  const auto size = [](int n) { return static_cast<std::size_t>(opaque(n)); };
  std::vector<double> chances(size(300'000));
  for (std::size_t i = 0; i < chances.size(); ++i) chances[i] = static_cast<double>(i % 7 + 1) / 10;
  const auto at_corner = [](Point<2> s) { return s[0] == s[1]; };
  return {race(
              "quicksort's recurrence on `Proven`, beside doubles",
              [=] { return quicksort_comparisons<Proven<>>(size(3000)); },
              [=] { return quicksort_comparisons<double>(size(3000)); }),
          race(
              "the moments of a run, likewise", [=] { return cubed_runs<Proven<>>(chances); },
              [=] { return cubed_runs<double>(chances); }),
          race(
              "the heads among 500 coins, likewise",
              [=] { return half_heads<Proven<>>(size(500), chances[3]); },
              [=] { return half_heads<double>(size(500), chances[3]); }),
          forest_race("a discount of 0.9 on 200,000 states, beside a state of death", {9, 10}),
          forest_race("a discount of 0.999999, likewise", {999'999, 1'000'000}),
          race(
              "an event on 10^6 states, beside chances bent by hand",
              [=] { return pull(given(Staircase{opaque(1000)}, at_corner)).value(); },
              [] { return pull(Staircase{opaque(1000), true}).value(); }),
          race(
              "Yahtzee, beside the usual loop",
              [] { return value_of(yahtzee::best_score(yahtzee::Boxes().set())); },
              [] { return yahtzee_loop(yahtzee::Boxes().set()); })};
}

}  // namespace bench
