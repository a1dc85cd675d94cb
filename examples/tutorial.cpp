#include <iostream>
#include <probdp/probdp.hpp>

// [model]
struct Craps {
  enum class Phase : std::uint8_t { first_roll, point, won, lost };
  struct State {
    Phase phase;
    int point = 0;
    bool operator==(const State&) const = default;
  };

  State start() const { return {Phase::first_roll}; }
  bool absorbing(State s) const { return s.phase == Phase::won || s.phase == Phase::lost; }
  bool payoff(State s) const { return s.phase == Phase::won; }

  void transitions(State s, auto& next) const {
    next.draw(probdp::dice(2, 6), [&](int roll) -> State {
      if (s.phase == Phase::point) {
        if (roll == s.point) return {Phase::won};
        return roll == 7 ? State{Phase::lost} : s;
      }
      if (roll == 7 || roll == 11) return {Phase::won};
      return roll <= 3 || roll == 12 ? State{Phase::lost} : State{Phase::point, roll};
    });
  }
};
// [model]

namespace {

void solve() {
  // [solve]
  std::cout << probdp::check_model(Craps{});
  const auto rounded = probdp::pull(Craps{});
  std::cout << rounded.value() << ", off by at most " << rounded.upper() - rounded.lower() << '\n';
  std::cout << "exactly " << probdp::pull<probdp::Rational>(Craps{}).value() << '\n';
  // [solve]
}

void ask_more() {
  // [more]
  std::cout << probdp::pull<probdp::Rational>(probdp::expected_steps(Craps{})).value()
            << " rolls\n";
  std::cout << "95% end within " << *probdp::stopping_time(Craps{}).quantile(0.95) << "\n\n";
  std::cout << probdp::bars(probdp::stopping_time(Craps{}, {.steps = 8}),
                            {.title = "Games cut off after 8 rolls", .axes = {"rolls"}});
  // [more]
}

void judge() {
  // [judge]
  std::cout << probdp::verify(Craps{}, {}, {.claim = 0.4929, .tolerance = {.absolute = 1e-4}});
  // [judge]
}

}  // namespace

int main(int argc, char** argv) {
  const std::string part = argc > 1 ? argv[1] : "solve";
  if (part == "solve") solve();
  if (part == "more") ask_more();
  if (part == "judge") judge();
}
