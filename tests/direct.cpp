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
