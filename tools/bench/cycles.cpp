// Races for cycles and choices. rivals.py builds the same models.
#include "elimination.hpp"
#include "ours.hpp"
#include "pig.hpp"

namespace bench {
namespace {

using probdp::Objective;
using probdp::problems::Pig;

/// The expected steps of a walk from the centre of a square until it leaves.
struct Exit {
  using State = Point<2>;
  int n;
  int drift = 0;  // in 20ths
  State start() const { return {n / 2, n / 2}; }
  Box<State> space() const { return {{0, 0}, {n - 1, n - 1}}; }
  auto moves() const {
    return std::vector<probdp::Move<State>>{{{0, 1}, Ratio{5 + drift, 20}},
                                            {{0, -1}, Ratio{5 - drift, 20}},
                                            {{1, 0}, Ratio{1, 4}},
                                            {{-1, 0}, Ratio{1, 4}}};
  }
  bool absorbing(State s) const { return !space().contains(s); }
  int reward(State /*s*/) const { return 1; }
};

std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ (x >> 15U)) * 2654435761U;
  return (x ^ (x >> 13U)) * 2246822519U >> 8U;
}

/// A robot on ice crosses a square, and slips to either side with chance 1/10. With `pits`, the
/// greatest chance of arriving; without, the least cost.
struct Ice {
  using State = Point<2>;
  using Action = std::size_t;
  int n;
  bool pits;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {n - 1, n - 1}}; }
  void actions(State /*s*/, auto& offer) const {
    for (Action way = 0; way < 4; ++way) offer(way);
  }
  Objective objective(State /*s*/) const {
    return pits ? Objective::maximize : Objective::minimize;
  }
  void transitions(State s, Action way, auto& next) const {
    constexpr std::array<State, 4> ways{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
    for (const Action turn : {0U, 1U, 3U}) {
      const State to = s + ways.at((way + turn) % 4);
      next(space().contains(to) ? to : s, Ratio{turn == 0 ? 8 : 1, 10});
    }
  }
  std::uint32_t noise(State s) const {
    return scramble(static_cast<std::uint32_t>(s[0] * n + s[1] + 1));
  }
  bool absorbing(State s) const {
    return s == space().last || (pits && noise(s) % 5 == 0 && s[0] + s[1] > 4);
  }
  bool payoff(State s) const { return pits && s == space().last; }
  std::uint32_t reward(State s) const { return pits ? 0 : 1 + noise(s) % 5; }
};

/// Three actions with three scattered successors each, and a discount of 0.96.
struct Scatter {
  using State = std::uint32_t;
  using Action = std::uint32_t;
  State n;
  State start() const { return 0; }
  Box<State> space() const { return {0, n}; }
  void actions(State /*s*/, auto& offer) const {
    for (Action action = 0; action < 3; ++action) offer(action);
  }
  Objective objective(State /*s*/) const { return Objective::maximize; }
  void transitions(State s, Action action, auto& next) const {
    for (State i = 0; i < 3; ++i)
      next(scramble(16 * s + 4 * action + i + 1) % n, Ratio{16 * (i + 1), 100});
    next.otherwise(n);
  }
  bool absorbing(State s) const { return s == n; }
  std::uint32_t reward(State s, Action action) const {
    return scramble(16 * s + 4 * action + 4) % 100;
  }
};

std::function<void(const std::string&)> saving(auto model) {
  return [=](const std::string& path) { probdp::save_model(model, path); };
}

Race exact_exit(int n, int drift) {
  const std::string side = std::to_string(n);
  return {"exact exit time, " + side + "x" + side + (drift != 0 ? ", drift" : ""),
          pulling<Rational>(Exit{n, drift}),
          {{"Storm, exact", 20, nullptr, {"storm_exact", "MODEL"}},
           {"Icepool", 20, nullptr, {"icepool_exit", side, std::to_string(drift)}}},
          saving(Exit{n, drift})};
}

Race exit_time(int n, int drift, double floor) {
  const std::string side = std::to_string(n);
  return {"exit time, " + side + "x" + side + (drift != 0 ? ", drift" : ""),
          pulling(Exit{n, drift}),
          {{"SciPy spsolve, best ordering",
            floor,
            nullptr,
            {"scipy_exit", side, std::to_string(drift)}}}};
}

Race decisions(const std::string& name, auto model, const std::string& property) {
  return {name,
          pulling(model),
          {{"Storm, sound", 2, nullptr, {"storm_sound", "MODEL", property}}},
          saving(model)};
}

}  // namespace

std::vector<Race> cycle_races() {
  Race scatter = decisions("scattered decision process, 200k states", Scatter{200'000},
                           R"(R{"reward"}max=? [F "done"])");
  scatter.rivals.push_back(
      {"QuantEcon, modified policy iteration", 0, nullptr, {"quantecon_scatter", "200000"}});
  // Elimination on 50x50 would take minutes, so the time is that of 30x30 and the answer Eigen's.
  Race exact = exact_exit(50, 0);
  exact.rivals.push_back({"elimination in Rational, on 30x30", 100, [] {
                            rational_elimination(30);
                            return sparse_lu(50);
                          }});
  Race grid = exit_time(300, 0, 1);
  grid.rivals.push_back({"Eigen's SparseLU with no proof", 0.67, [] { return sparse_lu(300); }});
  return {exact_exit(30, 0),
          exact_exit(30, 2),
          exact,
          exact_exit(50, 2),
          grid,
          exit_time(1000, 0, 2.5),
          exit_time(1000, 2, 2.5),
          {"two-player Pig to 100",
           pulling(Pig{100, 2}),
           {{"Numba written for the game", 0.3, nullptr, {"numba_pig", "100"}}}},
          decisions("least cost on ice, 250k states", Ice{500, false},
                    R"(R{"reward"}min=? [F "done"])"),
          decisions("best chance among pits, 160k states", Ice{400, true}, R"(Pmax=? [F "goal"])"),
          decisions("solitaire Pig to 1000, 500k states", Pig{1000, 1},
                    R"(R{"reward"}min=? [F "done"])"),
          scatter};
}

std::vector<Growth> cycle_growth() {
  return {{"exit time", pulling(Exit{316}), pulling(Exit{1000})},
          {"two-player Pig", pulling(Pig{100, 2}), pulling(Pig{215, 2})},
          {"scattered decision process", pulling(Scatter{200'000}), pulling(Scatter{2'000'000})}};
}

}  // namespace bench
