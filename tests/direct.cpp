// The pull that is compiled with the model, against exact arithmetic in every state.
#include "support.hpp"

namespace {

/// Ranges of several widths and kinds, in either direction, on three lines.
struct Strides {
  using State = Point<2>;
  int length, width, direction, kind;
  bool signs;

  State start() const { return {0, 0}; }
  bool absorbing(State s) const { return s[1] * direction >= length; }
  void transitions(State s, auto& next) const {
    const auto range = [&](int line, int near, int far, Ratio total) {
      next.uniform({line, s[1] + std::min(near * direction, far * direction)},
                   {line, s[1] + std::max(near * direction, far * direction)}, total);
    };
    const int done = s[1] * direction;
    if (kind == 0) range(s[0], 1, width, Ratio{2, 3});
    if (kind == 1) range(s[0], 0, width, Ratio{2, 3});
    if (kind == 2) range(s[0], 1, length - done, Ratio{2, 3});
    if (kind == 3) range(std::min(s[0] + 1, 2), 3, width + done % 5, Ratio{2, 3});
    range(s[0], 2, 21, Ratio{1, 4});
    next.otherwise(s, signs ? -1 : 0);
  }
  Ratio payoff(State s) const { return {s[1] * direction % 7 - (signs ? 3 : 0), 3}; }
};

struct BoxedStrides : Strides {
  Box<State> space() const { return {{0, -length}, {2, length}}; }
};

/// A walk in a corridor that pays for each step, and may choose to hurry at a risk.
struct Corridor {
  using State = Point<2>;
  using Action = int;
  int length;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {length, 9}}; }
  void actions(State /*s*/, auto& offer) const {
    for (Action way = 0; way < 3; ++way) offer(way);
  }
  Objective objective(State /*s*/) const { return Objective::minimize; }
  void transitions(State s, Action way, auto& next) const {
    if (way == 0) return next(s);
    if (way == 1) return next({s[0], (s[1] + 1) % 10});
    next({s[0] + 1, s[1]}, Ratio{9 + s[1] % 3, 12});
    next.otherwise({std::max(s[0] - 1, 0), s[1]});
  }
  bool absorbing(State s) const { return s[0] == length; }
  Ratio reward(State s) const { return {1 + s[0] % 3, 7}; }
};

struct Fickle {
  using State = int;
  mutable int calls = 0;
  State start() const { return 0; }
  bool absorbing(State s) const { return s > 0 && s % 2 == 0; }
  void transitions(State s, auto& next) const { next(s == 0 ? 2 * ++calls + 1 : s + 1); }
  bool payoff(State /*s*/) const { return true; }
};

}  // namespace

TEST_CASE("windows slide, grow, hold their own state and change lines", "[direct]") {
  int direct = 0;
  for (unsigned seed = 0; seed < 64; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Strides model{random.between(1, 250), random.between(10, 150), seed % 2 == 0 ? 1 : -1,
                        static_cast<int>(seed / 2 % 4), seed / 8 % 2 == 0};
    const auto exact = pull<Rational>(model);
    for (const auto& result : {pull(model), pull(BoxedStrides{model})}) {
      check_tight(result, exact.value());
      CHECK(result.states() == exact.states());
      direct += static_cast<int>(result.method() == "pull, direct search");
      double worst = 0;
      for (const auto& [state, value] : exact.values()) {
        worst = std::max(worst, std::abs(result.at(state) - value.convert_to<double>()));
      }
      CHECK(worst < 1e-11);
    }
  }
  CHECK(direct > 100);
}

TEST_CASE("a model that never answers the same still ends", "[direct]") {
  CHECK(pull(Fickle{}).value() == 1);
}

TEST_CASE("value iteration proves its bounds where a policy may circle at a cost", "[direct]") {
  const Corridor model{500};
  const auto quick = pull(model);
  const auto wide = pull<long double>(model);
  CHECK_THAT(quick.method(), mentions("value iteration"));
  CHECK((quick.tight() && quick.lower() <= wide.lower() && wide.upper() <= quick.upper()));
  const auto replay =
      pull<long double>(with_policy(model, [&](Point<2> s) { return quick.action(s); }));
  CHECK((quick.lower() <= replay.lower() && replay.upper() <= quick.upper()));
}

TEST_CASE("stored and banded rows agree with fractions", "[direct]") {
  const auto hurry = with_policy(Corridor{40}, [](Point<2> s) { return s[0] % 7 == s[1] ? 1 : 2; });
  for (const int steps : {30, 71, 150}) {
    const Rational truth = pull<Rational>(hurry, {.steps = steps}).value();
    check_tight(pull(hurry, {.steps = steps}), truth);
    check_tight(push(hurry, {.steps = steps}), truth);
    check_tight(pull(Corridor{40}, {.steps = steps}),
                pull<Rational>(Corridor{40}, {.steps = steps}).value());
  }
  CHECK(push(hurry, {.steps = 150}).method() == "push, banded rows");
  CHECK(pull(hurry, {.steps = 150}).method() == "pull, banded rows");
  CHECK(pull(Corridor{40}, {.steps = 150}).method() == "pull, stored rows");
}
