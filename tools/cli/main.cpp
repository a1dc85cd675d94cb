// The probdp command. To add a problem, include its header and add one entry to the catalog.
#include <probdp/command.hpp>

#include "knight.hpp"
#include "ladders.hpp"
#include "new21.hpp"
#include "pig.hpp"
#include "reroll.hpp"
#include "ruin.hpp"
#include "soup.hpp"

namespace probdp {
namespace {

using detail::Arguments;

/// "1:38,4:14", or "none".
std::map<int, int> read_jumps(const Arguments& given) {
  if (given.text("jumps") == "classic") return problems::Ladders::classic_jumps();
  std::map<int, int> jumps;
  std::istringstream list(given.text("jumps") == "none" ? "" : given.text("jumps"));
  for (std::string jump; std::getline(list, jump, ',');) {
    const std::size_t colon = jump.find(':');
    if (colon == std::string::npos) given.reject("jumps", "a list like 1:38,16:6, or none");
    const int from = Arguments({{"jumps", jump.substr(0, colon)}}).whole("jumps", 1, 99);
    const int to = Arguments({{"jumps", jump.substr(colon + 1)}}).whole("jumps", 0, 100);
    if (!jumps.emplace(from, to).second) {
      throw Error("--jumps lists square " + std::to_string(from) + " twice; keep one of its jumps");
    }
  }
  return jumps;
}

std::vector<detail::Problem> catalog() {
  using namespace problems;
  constexpr int billion = 1'000'000'000;
  constexpr std::int64_t huge = std::int64_t{billion} * billion;
  return {
      {"knight",
       "The chance that a knight is still on the board after k random moves",
       {{"n", "The board is n x n"},
        {"k", "The number of moves"},
        {"row", "The starting row, from 0", "0"},
        {"col", "The starting column, from 0", "0"}},
       [](const Arguments& given) {
         const int n = given.whole("n", 1, billion);
         return Knight{n,
                       given.whole<std::int64_t>("k", 0, huge),
                       {given.whole("row", 0, n - 1), given.whole("col", 0, n - 1)}};
       }},
      {"new21",
       "The chance of ending on at most n, drawing 1..w while the total is under k",
       {{"n", "The highest total that wins"},
        {"k", "Drawing stops at this total"},
        {"w", "The highest draw"}},
       [](const Arguments& given) {
         return New21{given.whole("n", 0, 2 * billion), given.whole("k", 0, billion),
                      given.whole("w", 1, billion)};
       }},
      {"soup",
       "The chance that soup A empties first, plus half that both empty at once",
       {{"n", "Millilitres of each soup"}},
       [](const Arguments& given) { return Soup{given.whole<std::int64_t>("n", 0, huge)}; }},
      {"ruin",
       "The chance that a gambler who bets 1 at a time reaches the goal before 0",
       {{"start", "The money at first"},
        {"goal", "The money to stop at"},
        {"p", "The chance of winning a bet", "1/2"}},
       [](const Arguments& given) {
         const int goal = given.whole("goal", 1, billion);
         return Ruin{given.whole("start", 0, goal), goal, given.chance("p")};
       }},
      {"ladders",
       "The expected turns in Snakes and Ladders, from square 0 to 100 with one die",
       {{"jumps", "The snakes and ladders, as in 1:38,16:6; or classic, or none", "classic"},
        {"overshoot", "What a roll past 100 does: stay, win or bounce", "stay"}},
       [](const Arguments& given) {
         const auto rule = given.one_of("overshoot", {"stay", "win", "bounce"});
         return Ladders{read_jumps(given), static_cast<Ladders::Overshoot>(rule)};
       }},
      {"reroll",
       "The expected last roll of a die, rolling up to a limit and stopping when it is best",
       {{"rolls", "The most rolls allowed"}, {"faces", "The faces of the die", "6"}},
       [](const Arguments& given) {
         return Reroll{given.whole("rolls", 1, billion), given.whole("faces", 1, billion)};
       }},
      {"pig",
       "Pig under best play: the fewest expected turns alone, or the first of two players' chance",
       {{"goal", "The score that wins", "100"}, {"players", "1 or 2", "2"}},
       [](const Arguments& given) {
         return Pig{given.whole("goal", 1, 1'000'000), given.whole("players", 1, 2)};
       }},
  };
}

}  // namespace
}  // namespace probdp

int main(int argc, char** argv) {
  return probdp::detail::command_main(argc, argv, probdp::catalog());
}
