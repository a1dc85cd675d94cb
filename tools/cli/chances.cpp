// Problems that ask for a chance.
#include "catalog.hpp"
#include "coins.hpp"
#include "galton.hpp"
#include "knight.hpp"
#include "new21.hpp"
#include "ruin.hpp"
#include "soup.hpp"
#include "streak.hpp"

namespace probdp::catalog {
namespace {

CatalogEntry knight() {
  return {"knight",
          "The chance that a knight is still on the board after k random moves",
          {{"n", "The board is n x n"},
           {"k", "The number of moves"},
           {"row", "The starting row, from 0", "0"},
           {"col", "The starting column, from 0", "0"}},
          [](const Arguments& given) {
            const int n = given.whole("n", 1, billion);
            return problems::Knight{n,
                                    given.whole<std::int64_t>("k", 0, huge),
                                    {given.whole("row", 0, n - 1), given.whole("col", 0, n - 1)}};
          },
          {"row", "column"},
          {"Forward push for a fixed number of steps", "The square. The moves made are the layer.",
           "P[t+1][s] = the sum of P[t][r] / 8 over the squares r one move from s. The answer is "
           "the sum of P[k].",
           "O(k n^2) time, and two layers of n^2", "forward-push"}};
}

CatalogEntry galton() {
  return {"galton",
          "The chance that a ball lands in a bin, going right with chance p at each peg",
          {{"rows", "The pegs that it passes"},
           {"p", "The chance of going right", "1/2"},
           {"bin", "The bin, from 0 on the left"}},
          [](const Arguments& given) {
            const int rows = given.whole("rows", 0, billion);
            return problems::Galton{rows, given.chance("p"), given.whole("bin", 0, rows)};
          },
          {"bin"},
          {"Forward push for a fixed number of steps", "How often the ball has gone right",
           "P[t+1][r] = p P[t][r-1] + (1-p) P[t][r]. The answer is P[rows][bin].",
           "O(rows^2) time, and two layers of O(rows)", "forward-push"}};
}

CatalogEntry coins() {
  return {
      "coins",
      "The chance of exactly `target` heads from coins that each have their own chance",
      {{"p", "The chance of heads for each coin, as in 0.2,1/3,50%"},
       {"target", "The number of heads"}},
      [](const Arguments& given) {
        return problems::Coins{listed_chances(given, "p"), given.whole("target", 0, billion)};
      },
      {"heads"},
      {"Knapsack: one step for each item", "The heads so far. The step says which coin is next.",
       "P[i+1][h] = p[i] P[i][h-1] + (1-p[i]) P[i][h]. The answer is P[n][target].",
       "O(n^2) time, and two layers of O(n)", "knapsack"}};
}

CatalogEntry new21() {
  return {"new21",
          "The chance of ending on at most n, drawing 1..w while the total is under k",
          {{"n", "The highest total that wins"},
           {"k", "Drawing stops at this total"},
           {"w", "The highest draw"}},
          [](const Arguments& given) {
            return problems::New21{given.whole("n", 0, 2 * billion), given.whole("k", 0, billion),
                                   given.whole("w", 1, billion)};
          },
          {"total"},
          {"Sliding window", "The total so far",
           "V(x) = (V(x+1) + ... + V(x+w)) / w for x < k. From k on, V(x) is 1 if x <= n, else 0.",
           "O(k + w) time and memory", "sliding-window"}};
}

CatalogEntry soup() {
  return {"soup",
          "The chance that soup A empties first, plus half that both empty at once",
          {{"n", "Millilitres of each soup"}},
          [](const Arguments& given) {
            return problems::Soup{given.whole<std::int64_t>("n", 0, huge)};
          },
          {"A left", "B left"},
          {"Backward pull with absorbing states", "What is left of each soup, in units of 25 ml",
           "V(a,b) = (V(a-4,b) + V(a-3,b-1) + V(a-2,b-2) + V(a-1,b-3)) / 4. V is 1 if only A is "
           "empty, 1/2 if both are, and 0 if only B is.",
           "O(n^2), until a proven bound on the distance from 1 meets the tolerance; O(1) beyond",
           "backward-pull"}};
}

CatalogEntry ruin() {
  return {"ruin",
          "The chance that a gambler who bets 1 at a time reaches the goal before 0",
          {{"start", "The money at first"},
           {"goal", "The money to stop at"},
           {"p", "The chance of winning a bet", "1/2"}},
          [](const Arguments& given) {
            const int goal = given.whole("goal", 1, billion);
            return problems::Ruin{given.whole("start", 0, goal), goal, given.chance("p")};
          },
          {"money"},
          {"Cycles: a system of linear equations", "The money",
           "V(m) = p V(m+1) + (1-p) V(m-1), with V(0) = 0 and V(goal) = 1",
           "O(goal) time and memory, by elimination", "cycles"}};
}

CatalogEntry streak() {
  return {"streak",
          "The chance of n heads in a row within k tosses, for k up to 10^18",
          {{"n", "The heads in a row"},
           {"k", "The number of tosses"},
           {"p", "The chance of heads", "1/2"}},
          [](const Arguments& given) {
            return problems::Streak{given.whole("n", 0, billion),
                                    given.whole<std::int64_t>("k", 0, huge), given.chance("p")};
          },
          {"heads"},
          {"Very many steps: powers of a matrix", "The heads since the last tail",
           "P[t+1] = P[t] M, where M takes h to h+1 with chance p and to 0 otherwise, and keeps n. "
           "So P[k] = P[0] M^k, and the answer is P[k][n].",
           "O(n^3 log k) by squaring, and O(n^2 log k) modulo a prime", "many-steps"}};
}

}  // namespace

std::vector<CatalogEntry> chances() {
  return {knight(), galton(), coins(), new21(), soup(), ruin(), streak()};
}

}  // namespace probdp::catalog
