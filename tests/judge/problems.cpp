// The judges that the scripts beside this file try; $PROBLEM picks one. In each, a fair walk starts
// at `start` and ends at 0 or at `goal`, so it reaches the goal with chance start / goal.
#include <csignal>
#include <iostream>
#include <probdp/judge.hpp>

#include "ruin.hpp"

namespace {

struct Walk {
  int start, goal;
};

probdp::problems::Ruin model_of(Walk walk) { return {walk.start, walk.goal, probdp::Ratio{1, 2}}; }

/// Tosses until the first head, and then pays start / goal. It has no last state.
struct Endless {
  using State = int;
  Walk walk;
  static State start() { return 0; }
  static void transitions(State tails, auto& next) {
    next(tails + 1, probdp::Ratio{1, 2});
    next.otherwise(-1);
  }
  static bool absorbing(State tails) { return tails < 0; }
  probdp::Ratio payoff(State /*tails*/) const { return {walk.start, walk.goal}; }
};

/// Pays 1/8, unless `tosses` coins all show tails.
struct NearlyAnEighth {
  using State = int;
  int tosses;
  static State start() { return 0; }
  static void transitions(State tails, auto& next) { Endless::transitions(tails, next); }
  bool absorbing(State tails) const { return tails < 0 || tails == tosses; }
  static probdp::Ratio payoff(State tails) { return {tails < 0 ? 1 : 0, 8}; }
};

template <class Answer>
struct Problem {
  Answer answer;
  std::size_t padding;

  static Walk generate(std::mt19937_64& random, int size) {
    return {1 + static_cast<int>(random() % static_cast<unsigned>(size)), size + 1};
  }
  void write(std::ostream& input, const Walk& walk) const {
    input << walk.start << ' ' << walk.goal << std::string(padding, ' ') << '\n';
  }
};

/// The chance from each start in turn.
auto whole_table(Walk walk) {
  const auto solved = probdp::pull(model_of(walk));
  std::vector<probdp::Result<double>> chances;
  for (int start = 1; start < walk.goal; ++start) chances.push_back(solved.entry(start));
  return chances;
}

/// "Yes" and the chance from an odd start, and "No" and -1 from an even one.
auto mixed(Walk walk) {
  using Chance = std::variant<int, probdp::Result<double>>;
  return walk.start % 2 == 1 ? std::pair<std::string, Chance>("Yes", probdp::pull(model_of(walk)))
                             : std::pair<std::string, Chance>("No", -1);
}

/// Its first bounds are some 1e-3 apart.
auto loose(Walk walk) {
  return probdp::pull(Endless{walk}, {.negligible = 1e-3, .value_range = probdp::Bounds{0, 1}});
}

probdp::Rational over_a_million_digits(Walk /*walk*/) {
  return probdp::parse_rational("1e100000") * probdp::parse_rational(std::string(999'999, '7'));
}

/// Both write their ids to a file.
[[noreturn]] void hang_with_child() {
  fork();
  std::ofstream("ids", std::ios::app) << getpid() << '\n';
  for (;;) pause();
}

/// Fails at size 7, in the way that `how` names.
double failing(Walk walk, std::string_view how) {
  if (walk.goal == 8) {
    if (how == "throws") throw std::domain_error("the setter's own error");
    if (how == "dies") std::raise(SIGSEGV);
    if (how == "nan") return std::nan("");
    if (how == "hangs") hang_with_child();
  }
  return 1.0 * walk.start / walk.goal;
}

}  // namespace

int main(int argc, char** argv) try {
  const char* chosen = std::getenv("PROBLEM");
  const std::string name = chosen != nullptr ? chosen : "";
  const auto judge = [&](auto answer, std::size_t padding = 0) {
    return probdp::run_judge(Problem<decltype(answer)>{answer, padding}, argc, argv);
  };
  using probdp::pull;
  const auto chance = [](Walk walk) { return pull(model_of(walk)); };
  if (name.empty()) return judge(chance);
  if (name == "padded") return judge(chance, 3'000'000);
  if (name == "fraction") return judge([](Walk w) { return pull<probdp::Rational>(model_of(w)); });
  if (name == "residue")
    return judge([](Walk w) { return pull<probdp::Modular<998244353>>(model_of(w)); });
  if (name == "table") return judge(whole_table);
  if (name == "proven") return judge([&](Walk walk) { return 1 - (1 - chance(walk)); });
  if (name == "recurrence") {
    return judge(
        [](Walk w) { return probdp::Proven<probdp::Modular<998244353>>(w.start) / w.goal; });
  }
  if (name == "mixed") return judge(mixed);
  if (name == "loose") return judge(loose);
  if (name == "bare") return judge([](Walk walk) { return loose(walk).value(); });
  if (name == "unbounded")
    return judge([](Walk w) { return pull(Endless{w}, {.negligible = 1e-3}); });
  if (name == "eighth") return judge([](Walk walk) { return pull(NearlyAnEighth{walk.goal}); });
  if (name == "large")
    return judge([](Walk w) { return pull(probdp::expected_steps(model_of(w))); });
  if (name == "rand") return judge([](Walk /*w*/) { return std::rand(); });
  if (name == "long") return judge(over_a_million_digits);
  if (name == "infinite") return judge([](Walk /*w*/) { return HUGE_VAL; });
  return judge([&](Walk walk) { return failing(walk, name); });
} catch (...) {
  return 3;
}
