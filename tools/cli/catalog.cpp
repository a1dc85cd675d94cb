// To add a problem, include its header and add one entry.
#include "knight.hpp"
#include "new21.hpp"
#include "problem.hpp"
#include "soup.hpp"

namespace probdp::cli {

std::vector<Problem> catalog() {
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
  };
}

}  // namespace probdp::cli
