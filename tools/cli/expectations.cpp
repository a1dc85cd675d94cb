// Problems that ask for an expected total, or for the best play.
#include <numeric>

#include "cards.hpp"
#include "catalog.hpp"
#include "coupon.hpp"
#include "ladders.hpp"
#include "levels.hpp"
#include "pig.hpp"
#include "reroll.hpp"
#include "robot.hpp"
#include "sushi.hpp"

namespace probdp::catalog {
namespace {

CatalogEntry coupon() {
  return {"coupon",
          "The expected draws to see all of n equally likely kinds",
          {{"n", "The number of kinds"}},
          [](const Arguments& given) { return problems::Coupon{given.whole("n", 0, billion)}; },
          {"kinds seen"},
          {"Expected value with self-loops", "How many kinds have been seen",
           "E(s) = 1 + s/n E(s) + (n-s)/n E(s+1), so E(s) = n/(n-s) + E(s+1), with E(n) = 0",
           "O(n) time and memory", "self-loops"}};
}

CatalogEntry sushi() {
  CatalogEntry entry{
      "sushi",
      "The expected steps to eat every piece, picking one of all the dishes at each",
      {{"ones", "Dishes with 1 piece", "0"},
       {"twos", "Dishes with 2", "0"},
       {"threes", "Dishes with 3", "0"}},
      [](const Arguments& given) {
        constexpr int most = billion / 3;
        return problems::Sushi{given.whole("ones", 0, most), given.whole("twos", 0, most),
                               given.whole("threes", 0, most)};
      },
      {"threes", "twos", "ones"},
      {"Expected value with self-loops", "How many dishes hold 3, 2 and 1 pieces: (c, b, a)",
       "E(c,b,a) = (n + c E(c-1,b+1,a) + b E(c,b-1,a+1) + a E(c,b,a-1)) / (a+b+c) for n "
       "dishes, with E(0,0,0) = 0",
       "O(n^3) time and memory: at most about n^3 / 6 states", "self-loops"}};
  // With two axes, the far corner has more dishes than there are.
  entry.box_has_impossible_states = [](const Arguments& given) {
    return given.number("twos") + given.number("threes") > 0;
  };
  return entry;
}

CatalogEntry cards() {
  return {"cards",
          "The expected packs to collect every card, when each card has its own chance",
          {{"p", "The chance that a pack holds each card, as in 0.1,1/3,50%"}},
          [](const Arguments& given) {
            constexpr std::size_t most_cards = 30;
            const std::vector<Rational> p = listed_chances(given, "p");
            if (p.size() > most_cards || std::accumulate(p.begin(), p.end(), Rational(0)) > 1)
              given.reject("p", "up to 30 chances that sum to at most 1");
            return problems::Cards{p};
          },
          {"cards owned"},
          {"A set as a bitmask", "The set S of cards owned, with bit i for card i",
           "E(S) = (1 + the sum of p[i] E(S + i)) / the sum of p[i], both over the cards i not in "
           "S, with E(all) = 0",
           "O(n 2^n) time and O(2^n) memory", "bitmasks"}};
}

CatalogEntry levels() {
  return {"levels",
          "The expected tries to pass every level, when any failure starts the game again",
          {{"p", "The chance of passing each level, as in 0.1,1/3,50%"}},
          [](const Arguments& given) { return problems::Levels{listed_chances(given, "p")}; },
          {"level"},
          {"A restart: every cycle passes through the start",
           "The levels passed since the last failure",
           "E(i) = 1 + p[i] E(i+1) + (1-p[i]) E(0), with E(n) = 0. So E(0) is the mean tries in "
           "one game, over the chance of winning it.",
           "O(n) time and memory", "restarts"}};
}

CatalogEntry robot() {
  return {"robot",
          "The expected steps to the bottom row for a robot that stays or goes left, right or down",
          {{"rows", "The rows of the board"},
           {"cols", "Its columns"},
           {"row", "The starting row, from 0 at the top", "0"},
           {"col", "The starting column, from 0", "0"}},
          [](const Arguments& given) {
            const int rows = given.whole("rows", 1, billion);
            const int cols = given.whole("cols", 1, billion);
            return problems::Robot{
                rows, cols, {given.whole("row", 0, rows - 1), given.whole("col", 0, cols - 1)}};
          },
          {"row", "column"},
          {"Thin cycles: each row is a line of equations", "The square",
           "E(r,c) = 1 + the mean of E(r,c), E(r,c-1), E(r,c+1) and E(r+1,c), leaving out squares "
           "off the board. E is 0 in the bottom row.",
           "O(rows x cols) time, by elimination along each row", "restarts"}};
}

/// "1:38,4:14", "classic" or "none".
std::map<int, int> read_jumps(const Arguments& given) {
  if (given.text("jumps") == "classic") return problems::Ladders::classic_jumps();
  std::map<int, int> jumps;
  if (given.text("jumps") == "none" || given.text("jumps").empty()) return jumps;
  for (const Arguments& jump : given.items("jumps")) {
    const std::vector<Arguments> ends = jump.items("jumps", ':');
    if (ends.size() != 2) given.reject("jumps", "a list like 1:38,16:6, or none");
    const int from = ends[0].whole("jumps", 1, 99);
    if (!jumps.emplace(from, ends[1].whole("jumps", 0, 100)).second) {
      throw Error("--jumps lists square " + std::to_string(from) + " twice; keep one of its jumps");
    }
  }
  return jumps;
}

CatalogEntry ladders() {
  return {"ladders",
          "The expected turns in Snakes and Ladders, from square 0 to 100 with one die",
          {{"jumps", "The snakes and ladders, as in 1:38,16:6; or classic, or none", "classic"},
           {"overshoot", "What a roll past 100 does: stay, win or bounce", "stay"}},
          [](const Arguments& given) {
            const auto rule = given.one_of("overshoot", {"stay", "win", "bounce"});
            return problems::Ladders{read_jumps(given),
                                     static_cast<problems::Ladders::Overshoot>(rule)};
          },
          {"square"},
          {"Cycles: a system of linear equations", "The square, after any jump",
           "E(s) = 1 + the mean of E over the six squares that a roll leads to, with E(100) = 0",
           "Sparse elimination on 100 equations", "cycles"}};
}

CatalogEntry reroll() {
  return {"reroll",
          "The expected last roll of a die, rolling up to a limit and stopping when it is best",
          {{"rolls", "The most rolls allowed"}, {"faces", "The faces of the die", "6"}},
          [](const Arguments& given) {
            return problems::Reroll{given.whole("rolls", 1, billion),
                                    given.whole("faces", 1, billion)};
          },
          {"kept", "face"},
          {"Optimal choice under a step limit", "Whether the roll is kept, and the face that shows",
           "V[r](f) = max(f, the mean of V[r-1]) with r rolls left, and V[0](f) = f",
           "O(rolls x faces) time, and two layers of O(faces)", "choices"}};
}

CatalogEntry pig() {
  return {
      "pig",
      "The dice game Pig, played best: the expected turns alone, or the chance that the first of "
      "two wins",
      {{"goal", "The score that wins", "100"}, {"players", "1 or 2", "2"}},
      [](const Arguments& given) {
        return problems::Pig{given.whole("goal", 1, 1'000'000), given.whole("players", 1, 2)};
      },
      {"player", "score", "other score", "turn total"},
      {"Optimal choice with cycles; with two players, a game",
       "Who moves, both scores, and the turn total t",
       "V = the best, for whoever moves, of bank: V(next turn, with t scored), and roll: V(next "
       "turn) / 6 + (V(t+2) + ... + V(t+6)) / 6",
       "O(goal^2) states alone and O(goal^3) for two, with policy iteration on each pair of scores",
       "choices"}};
}

}  // namespace

std::vector<CatalogEntry> expectations() {
  return {coupon(), sushi(), cards(), levels(), robot(), ladders(), reroll(), pig()};
}

}  // namespace probdp::catalog
