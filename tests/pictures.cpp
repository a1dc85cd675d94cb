#include <probdp/io/text.hpp>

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
  const std::string text = bars(std::map<std::string, double>{{"down", -1}, {"up", 39}}).text();
  CHECK_THAT(text, mentions("down  █ -1\n"));
  CHECK_THAT(text,
             mentions("up     " + detail::replaced(std::string(39, '#'), "#", "█") + " 39\n"));
}

TEST_CASE("a heat map puts each state in its place", "[pictures]") {
  const std::map<Point<2>, Rational> cells{{{-1, 5}, 0}, {{-1, 6}, 5}, {{0, 6}, 10}};
  CHECK_THAT(heat_map(cells, {.axes = {"y", "x"}}).text(),
             mentions("y down, x across\n   5 6\n-1 ··▒▒\n0    ██\n"));
  const auto wide = heat_map(pull(problems::Knight{300, 9, {0, 0}}).values());
  CHECK(std::ranges::count(wide.text(), '\n') < 45);
  CHECK(!heat_map(std::map<int, double>{}).svg().empty());
}

TEST_CASE("a policy map shows where the action changes", "[pictures]") {
  CHECK_THAT(policy_map(pull(problems::Reroll{2, 6}).policy()).text(),
             mentions("r r r k k k\nr = roll  k = keep"));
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
