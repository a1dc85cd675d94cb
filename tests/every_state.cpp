// Whole tables: every state, every action and every step.
#include <numeric>

#include "reroll.hpp"
#include "ruin.hpp"
#include "support.hpp"

namespace {

/// The highest dice of each side meet in pairs, and the defence wins ties.
Outcomes defenders_lost(int attacking, int defending) {
  return rolls(attacking, 6).map([&](const std::vector<int>& attack) {
    return rolls(defending, 6).map([&](const std::vector<int>& defence) {
      return std::inner_product(attack.rbegin(), attack.rbegin() + std::min(attacking, defending),
                                defence.rbegin(), 0, std::plus(), std::greater());
    });
  });
}

/// A battle in Risk, between so many attackers and defenders.
struct Battle {
  using State = Point<2>;
  State start() const { return {1, 1}; }
  Box<State> space() const { return {{1, 1}, {10, 10}}; }
  bool absorbing(State s) const { return s[0] == 0 || s[1] == 0; }
  int payoff(State s) const { return s[1] == 0 ? 1 : 0; }
  void transitions(State s, auto& next) const {
    next.draw(defenders_lost(std::min(s[0], 3), std::min(s[1], 2)), [&](int lost) {
      return State{s[0] - (std::min({s[0], s[1], 2}) - lost), s[1] - lost};
    });
  }
};

struct Endless {
  using State = int;
  State start() const { return 0; }
  bool absorbing(State s) const { return s == 1; }
  void transitions(State s, auto& next) const { next(s + 1); }
};

}  // namespace

TEST_CASE("Risk's table from one solve", "[every_state]") {
  // Osborne, "Markov Chains for the RISK Board Game Revisited" (2003), table 3.
  constexpr std::array even{0.417, 0.363, 0.470, 0.477, 0.506, 0.521, 0.536, 0.547, 0.558, 0.568};
  const auto table = pull(Battle{}, {.every_state = true});
  for (int armies = 1; const double published : even) {
    CHECK(std::abs(table.at({armies, armies}) - published) < 5e-4);
    ++armies;
  }
  CHECK(std::abs(table.at({3, 2}) - 0.656) < 5e-4);
  const auto exact = pull<Rational>(Battle{}, {.every_state = true});
  CHECK(exact.value() == Rational(5, 12));
  CHECK(exact.at({1, 10}) == Rational(5, 12) * power(Rational(55, 216), 9));
  for (int cell = 0; cell < 100; ++cell) {
    const Point<2> state{cell / 10 + 1, cell % 10 + 1};
    check_tight(table.entry(state), exact.at(state));
  }
  CHECK_THROWS_WITH(pull(Battle{}).at({10, 10}), mentions("every_state"));
}

TEST_CASE("every state needs a box", "[every_state]") {
  CHECK_THROWS_WITH(pull(Endless{}, {.every_state = true}), mentions("space()"));
}

TEST_CASE("the cost of a mistake", "[every_state]") {
  using enum problems::Reroll::Action;
  const problems::Reroll game{3, 6};
  const auto exact = pull<Rational>(game);
  // With two rolls to come, rolling on is worth 17/4.
  CHECK(exact.action_value({0, 4}, roll).value() == Rational(17, 4));
  CHECK((exact.entry({0, 4}) - exact.action_value({0, 4}, keep)).value() == Rational(1, 4));
  const auto close = pull(game, {.keep_steps = true});
  check_tight(close.action_value({0, 6}, roll, 1), Rational(7, 2));
  check_encloses(close.entry({0, 6}) - close.action_value({0, 6}, roll), Rational(7, 4));
  CHECK(pull<Mod>(game).action_value({0, 6}, roll).value() == Mod(Rational(17, 4)));
  CHECK_THROWS_WITH(close.action_value({0, 1}, problems::Reroll::Action{2}),
                    mentions("does not offer"));
  CHECK_THROWS_WITH(close.action_value({1, 1}, keep, 1), mentions("no action"));
}

TEST_CASE("the time course of a push", "[every_state]") {
  const problems::Ruin walk{1, 3, Ratio{1, 2}};
  const auto course = push<Rational>(walk, {.steps = 40, .keep_steps = true});
  const auto close = push(walk, {.steps = 40, .keep_steps = true});
  for (std::int64_t pairs = 0; pairs <= 20; ++pairs) {
    const Rational going = power(Rational(1, 4), static_cast<unsigned>(pairs));
    CHECK(course.chance(1, 2 * pairs) == going);
    CHECK(course.chance(2, 2 * pairs) == 0);
    check_tight(close.entry(3, 2 * pairs), (1 - going) / 3);
  }
  CHECK_THROWS(course.chance(1, 41));
  CHECK_THROWS_WITH(push(walk, {.steps = 4}).chance(1, 2), mentions("keep_steps"));
}
