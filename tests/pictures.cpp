#include <probdp/io/text.hpp>
#include <sstream>

#include "knight.hpp"
#include "reroll.hpp"
#include "support.hpp"

namespace {

struct Named {
  using State = int;
  State start() const { return 0; }
  bool absorbing(State s) const { return s == 1; }
  void transitions(State /*s*/, auto& next) const {
    next(1, Ratio{1, 6});
    next(1, Ratio{1, 6});
    next.otherwise(0, 5);
  }
  std::string name(State s) const { return s == 0 ? "a\"]; \\N" : "b"; }
};

}  // namespace

TEST_CASE("bars are in proportion, on both sides of zero", "[pictures]") {
  const std::string text = bars(std::map<std::string, double>{{"down", -1}, {"up", 39}}).text(80);
  CHECK_THAT(text, mentions("down  █ -1\n"));
  CHECK_THAT(text,
             mentions("up     " + detail::replaced(std::string(39, '#'), "#", "█") + " 39\n"));
}

TEST_CASE("a heat map puts each state in its place", "[pictures]") {
  const std::map<Point<2>, Rational> cells{{{-1, 5}, 0}, {{-1, 6}, 5}, {{0, 6}, 10}};
  const Picture small = heat_map(cells, {.axes = {"y", "x"}});
  CHECK_THAT(small.text(80), mentions("y down, x across\n     5  6\n-1   0  5\n 0     10\n"));
  CHECK_THAT(small.svg(), mentions(">5<") && mentions(">10<"));
  const auto wide = heat_map(pull(problems::Knight{300, 9, {0, 0}}).values());
  CHECK(std::ranges::count(wide.text(), '\n') < 45);
  CHECK(!heat_map(std::map<int, double>{}).svg().empty());
}

TEST_CASE("a policy map shows where the action changes", "[pictures]") {
  CHECK_THAT(policy_map(pull(problems::Reroll{2, 6}).policy()).text(),
             mentions("r r r k k k\nk = keep  r = roll"));
  CHECK_THAT(policy_map(pull(problems::Reroll{2, 6}).policy()).svg(),
             mentions(">r<") && mentions(">k<"));
}

TEST_CASE("bars keep the gaps between whole keys, and use names", "[pictures]") {
  CHECK_THAT(bars(std::map<int, double>{{29, 1}, {31, 1}}).text(80), mentions("1\n30\n31 "));
  CHECK_THAT(bars(Named{}, push(Named{}).distribution()).text(80), mentions("\nb "));
}

TEST_CASE("lines have round ticks and a name each", "[pictures]") {
  const std::map<double, double> rising{{0.013, 0.07}, {0.981, 0.93}};
  const Picture picture = lines({{"<up>", rising}, {"flat", {{0.2, 0.5}, {0.7, 0.5}}}});
  CHECK_THAT(picture.svg(), mentions(">0.4<") && mentions(">&lt;up&gt;<") && !mentions(">0.93<"));
  CHECK_THAT(picture.text(80), mentions("0.4 ┤") && mentions("* <up>   o flat"));
}

TEST_CASE("an action keeps its colour from one picture to the next", "[pictures]") {
  // An action fills more cells than anything else in its picture, beside a cell of another.
  const auto colour_beside = [](const std::string& action, const std::string& other) {
    std::map<int, std::string> policy{{0, other}};
    for (int state = 1; state < 9; ++state) policy[state] = action;
    const std::string svg = policy_map(policy).svg();
    std::map<std::string, int> fills;
    for (auto at = svg.find("<rect"); at != std::string::npos; at = svg.find("<rect", at + 1))
      ++fills[svg.substr(svg.find("fill=", at), 14)];
    return std::ranges::max_element(fills, {}, [](const auto& fill) { return fill.second; })->first;
  };
  const std::string stand = colour_beside("stand", "split");
  CHECK(stand == colour_beside("stand", "wait"));
  CHECK(stand != colour_beside("split", "stand"));
  CHECK(colour_beside("split", "hit") == colour_beside("split", "stand"));
}

TEST_CASE("random pictures fit the terminal, and have no stray number", "[pictures]") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const int reach = random.one_of({1, 9, 300, 2'000'000'000 / 2});
    const double size = random.one_of({0.0, 1e-300, 1.0, 1e5, 1e305});
    std::map<int, double> line;
    std::map<Point<2>, double> table;
    std::map<Point<2>, int> policy;
    for (int count = random.between(0, 60); count > 0; --count) {
      const Point<2> at{random.between(0, random.one_of({1, reach})),
                        random.between(-reach, reach)};
      line[at[1]] = table[at] = size * random.between(-9, 99) / 7;
      policy[at] = random.between(0, 25);
    }
    const auto columns = static_cast<std::size_t>(random.between(40, 120));
    const Labels labels{.title =
                            std::string(static_cast<std::size_t>(random.between(0, 150)), 'x')};
    for (const Picture& picture : {bars(line, labels), lines(line, labels), heat_map(table, labels),
                                   heat_map(line, labels), policy_map(policy, labels)}) {
      INFO("seed " << seed);
      std::istringstream text(picture.text(columns));
      for (std::string row; std::getline(text, row);)
        REQUIRE(detail::character_count(row) <= columns);
      REQUIRE_THAT(picture.svg(), !mentions("nan") && !mentions("\"inf") && !mentions("\"-inf"));
    }
  }
}

TEST_CASE("text stays text", "[pictures]") {
  const double infinity = std::numeric_limits<double>::infinity();
  const std::string svg =
      bars(std::map<std::string, double>{{"<b>&\x01\xFF", 1}, {"z", infinity}}, {.title = "</svg>"})
          .svg();
  CHECK_THAT(svg,
             mentions(">&lt;b&gt;&amp;?\?<") && mentions(">&lt;/svg&gt;<") && !mentions("nan"));
  const std::string dot = state_diagram(Named{});
  CHECK_THAT(dot, mentions(R"(s0 [label="a\"]; \\N"])") && mentions(R"(s0 -> s1 [label="1/3"])") &&
                      mentions(R"(s0 -> s0 [label="2/3\nreward 5"])"));
}

TEST_CASE("an action that is a letter is drawn as itself", "[pictures]") {
  const std::map<Point<2>, char> policy{{{0, 0}, 'N'}, {{0, 1}, 'E'}, {{1, 0}, 'W'}, {{1, 1}, 'N'}};
  CHECK_THAT(policy_map(policy).text(80), mentions("N E") && !mentions("'"));
}
