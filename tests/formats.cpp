// How a format is told, the formats beyond tables, and every reader against every question.
#include "scratch.hpp"

namespace {

/// The ending of `name` and the text choose the format.
LoadedChain load(const std::string& name, const std::string& text, const Query& query = {}) {
  return load_chain(Scratch().write(name, text), query);
}

using Refusals = std::vector<std::pair<std::string, std::string>>;

void check_refused(const std::string& name, const Refusals& refusals) {
  for (const auto& [text, words] : refusals) {
    CAPTURE(text.substr(0, 200));
    CHECK_THROWS_WITH(load(name, text), mentions(words));
  }
}

/// In each file, the first state stays with 0.5, wins with 0.2 and loses with 0.3.
void check_wins(const std::string& name, const std::string& text, const std::string& win) {
  CAPTURE(name, text);
  CHECK(pull<Rational>(load(name, text, {.target = {win}})).value() == Rational(2, 5));
}

}  // namespace

TEST_CASE("a format that is not read is named", "[formats]") {
  const std::string matrix = "0.5,0.5\n0,1\n";
  for (const auto& [name, words] : Refusals{{"m.XLSX", "save the sheet as CSV"},
                                            {"m.npy", "savetxt"},
                                            {"m.csv.gz", "gunzip"},
                                            {"m.umb", "UMB"},
                                            {"m.sta", ".tra"}}) {
    CHECK_THROWS_WITH(load(name, matrix), mentions(words));
  }
  check_refused("m.csv", {{"\x93NUMPY\x01", "savetxt"},
                          {"\x1F\x8B\x08", "gunzip"},
                          {"PK\x03\x04", ".xlsx"},
                          {"dtmc\nmodule m\nx : [0..1];\nendmodule\n", "source"}});
  CHECK(load("m.xls", matrix).start() == 0);
}

TEST_CASE("MatrixMarket", "[formats]") {
  const std::string banner = "%%MatrixMarket matrix ";
  for (const std::string name : {"m.mtx", "m.txt"}) {
    check_wins(name, banner + "coordinate real general\n% 9 9 9\n3 3 3\n1 3 .3\n1 1 5E-1\n1 2 .2\n",
               "2");
    check_wins(name, banner + "ARRAY integer general\n3 3\n50\n0\n0\n20\n0\n0\n30\n0\n0\n", "2");
  }
  const auto first_step = [&](const std::string& text, bool by_columns = false) {
    const Query query{.target = {"2"}, .normalize = true, .by_columns = by_columns};
    return pull<Rational>(load("m.mtx", banner + text, query), {.steps = 1}).value();
  };
  CHECK(first_step("array real symmetric\n3 3\n1\n2\n4\n9\n9\n9\n") == Rational(2, 7));
  CHECK(first_step("coordinate pattern symmetric\n3 3 3\n1 1\n2 1\n3 1\n") == Rational(1, 3));
  CHECK(first_step("array real general\n2 2\n1\n2\n3\n4\n", true) == Rational(2, 3));
  check_refused("m.mtx", {{"2 2 1\n1 1 1\n", "%%MatrixMarket"},
                          {banner + "coordinate complex general\n", "no chances"},
                          {banner + "coordinate real general\n2 3 0\n", "square"},
                          {banner + "coordinate real general\n2 2 1\n0 1 1\n", "counted from 1"},
                          {banner + "coordinate real general\n2 2 2\n1 1 1\n", "claims 2"},
                          {banner + "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "one side"},
                          {banner + "array real general\n1 1\n1\n1\n", "claims only 1"}});
  CHECK_THROWS_AS(load("m.mtx", banner + "coordinate real general\n999999999 999999999 0\n",
                       {.max_bytes = 1U << 30U}),
                  LimitError);
}

TEST_CASE("JSON", "[formats]") {
  for (
      const std::string text :
      {R"({"a": {"a": 0.5, "w": 2e-1, "l": "3/10"}, "w": {}, "l": null})",
       R"({"a": [0.5, 0.2, 0.3], "w": [0, 1, 0], "l": [0, 0, null]})",
       R"({"a": {"a": {"weight": 0.5}, "\u0077": {"weight": 0.2}, "l": {"weight": 0.3}}})",
       R"({"a": [["a", 0.5], ["w", 0.2], ["l", 0.3]]} // pairs)",
       R"({"a": [{"to": "w", "p": 0.4}, {"p": 0.6, "to": "l"}]})",
       R"([{"from": "a", "to": "w", "p": 0.4, "tags": [1]}, {"to": "l", "from": "a", "p": 0.6}])",
       R"([["a", "w", 0.4], ["a", "l", 0.6]])", R"([["", "w", "l"], ["a", 40, 60]])",
       R"({"states": ["l", "w", "a"], "initial": "a", "P": [[1, 0, 0], [0, 1, 0], [0.3, 0.2, 0.5]]})",
       R"({"name": "x", "transitions": {"a": {"w": 0.4, "l": 0.6}}})",
       R"({"columns": ["a", "w", "l"], "index": ["a"], "data": [[0.5, 0.2, 0.3]]})",
       R"({"from": {"0": "a", "1": "a"}, "to": {"0": "w", "1": "l"}, "p": {"0": 0.4, "1": 0.6}})",
       R"({"start": {"end": 0.6, "p": 0.4}, "p": {"w": 1}, "end": {"end": 1}})"}) {
    for (const std::string name : {"m.json", "m.txt"}) check_wins(name, text, "w");
  }
  check_wins("m.json", "[[0.5, 0.2, 0.3], [0, 1, 0], [0, 0, 1]]", "1");
  const auto best = [](const std::string& text, const Query& query) {
    return pull<Rational>(load_decision_process(Scratch().write("m.json", text), query)).value();
  };
  CHECK(
      best(
          R"({"s": {"x": {"w": 0.1000000000000000000001, "l": 0.8999999999999999999999}, "y": {"l": 1}}})",
          {.target = {"w"}, .objective = Objective::maximize}) ==
      parse_rational("0.1000000000000000000001"));
  CHECK(best(R"({"0": {"0": [[0.5, 0, 2, false], [0.5, 0, 4, true]], "1": [[1.0, 0, 5, true]]}})",
             {.ask = Query::Ask::reward, .objective = Objective::maximize}) == 6);
  check_refused(
      "m.json",
      {{"", "not valid JSON"},
       {"{'a': {}}", "double quotes"},
       {"7", "no shape"},
       {R"({"a": 1})", "no shape"},
       {"{\"a\": {\"b\": 0.5,\n\"b\": 0.5}}", "line 2: the key 'b' is repeated"},
       {"{\"a\": {\"b\": 1},\n\"b\": {\"a\": 0.5}}", "line 2: the chances from state 'b'"},
       {R"({"a": {"a": 0.5, "b": 0.5}, "b": {"a": 0.1, "b": true}})", "'true'"},
       {R"({"a": {"a": 0.9, "b": 0.5}, "b": {"a": 0.1, "b": 0.5}})", "--by-columns"},
       {R"({"states": ["a"], "matrix": [[1, 0], [0, 1]]})", "2 rows for 1 state"},
       {"[[1]] [[1]]", "second table"},
       {"[[[1]], [[1]]]", "two tables"},
       {std::string(100'000, '['), "limit of 32"}});
  CHECK_THROWS_AS(load("m.json", "[[1, 0], [0, 1]]", {.max_bytes = 500}), LimitError);
}

TEST_CASE("a .tra in each form, with or without its ending", "[formats]") {
  for (const std::string name : {"m.tra", "m.txt"}) {
    for (const std::string text :
         {"3 3\n0 0 .5\n0 1 .2\n0 2 .3\n", "3 4\n0 .5:0 .2:1:go .3:2\n1 1:1\n",
          "dtmc\n0 0 .5\n0 1 .2\n0 2 .3\n", "3 1 3\n0 .5:0 .2:1 .3:2 go\n",
          "MDP\n0 0 0 .5\n0 0 1 .2\n0 0 2 .3\n"}) {
      check_wins(name, text, "1");
    }
  }
  // R's table of the states 2 and 3 begins much like one.
  CHECK(pull<Rational>(load("m.txt", "2 3\n2 0 1\n3 1 0\n", {.target = {"3"}})).value() == 1);
  check_refused("m.tra", {{"ctmc\n0 1 3\n", "'ctmc'"},
                          {"dtmc\n", "no transitions"},
                          {"dtmc\n0 999999999 1\n", "whole"},
                          {"2 3\n0 .5:0 .5:1\n", "claims 3"},
                          {"2 2\n0 .5:0 .5\n", "NUMBER:STATE"}});
}

TEST_CASE("Storm's labels and rewards", "[formats]") {
  const Scratch scratch;
  const std::string path = scratch.write("m.tra", "mdp\n0 0 0 1\n1 0 0 1/2\n1 0 1 1/2\n1 1 0 1\n");
  scratch.write("m.lab", "#DECLARATION\ninit end\nspare\n#END\n0 end\n1 init\n");
  scratch.write("m.time.state.rew", "1 3\n");
  scratch.write("m.time.trans.rew", "1 0 0 1\n1 1 0 5\n");
  scratch.write("m.trans.rew", "mdp\n1 1 0 1\n");
  const auto least = [&](const std::string& reward) {
    return pull<Rational>(load_decision_process(path, {.ask = Query::Ask::reward,
                                                       .target = {"end"},
                                                       .reward = reward,
                                                       .objective = Objective::minimize}))
        .value();
  };
  CHECK((least("time") == 7 && least("1") == 0));
  scratch.write("m.lab", "#DECLARATION\ninit\n#END\n0 end\n");
  CHECK_THROWS_WITH(least("time"), mentions("line 4") && mentions("not declared"));
}

TEST_CASE("PRISM's variables name states and choose them", "[formats]") {
  const Scratch scratch;
  const std::string path = scratch.write("m.tra", "4 3\n0 1/8:1 2/8:2 5/8:3\n");
  scratch.write("m.trew", "4 1\n0 8:2\n");
  scratch.write("m.sta", "# States\n(x,lost)\n0:(0,false)\n1:(-1,false)\n2:(1,true)\n3:(2,true)\n");
  for (const auto& [target, eighths] : std::vector<std::pair<std::string, int>>{{"lost=true", 7},
                                                                                {"lost", 7},
                                                                                {"x!=0 & !lost", 1},
                                                                                {"x >= 2,x<0", 6},
                                                                                {"2", 2},
                                                                                {"x=9", 0}}) {
    CHECK(pull<Rational>(load_chain(path, {.target = {target}})).value() == Rational(eighths, 8));
  }
  const LoadedChain chain = load_chain(path, {.ask = Query::Ask::reward, .start = "x=0"});
  CHECK(pull<Rational>(chain).value() == 2);
  CHECK((chain.name(2) == "x=1 & lost=true" && chain.state(chain.name(1)) == 1));
  CHECK(pull<Rational>(load_chain(path, {.start = "x=0=1/2,1=1/2", .target = {"1"}})).value() ==
        Rational(9, 16));
  CHECK_THROWS_WITH(load_chain(path, {.target = {"lost=1"}}), mentions("condition"));
  scratch.write("m.sta", "(x)\n0:(0)\n");
  CHECK_THROWS_WITH(load_chain(path), mentions("export them together"));
}

TEST_CASE("a decision process with several starts, and a return", "[formats]") {
  const Scratch scratch;
  const std::string path = scratch.write("m.csv",
                                         "from,action,to,p,cost\na,walk,b,1,1\na,wait,a,1,9\nb,"
                                         "slow,a,1/2,2\nb,slow,b,1/2,2\nb,fast,a,1,7\n");
  const auto cost = [&](Objective objective, const std::string& start) {
    return load_decision_process(path, {.ask = Query::Ask::reward,
                                        .start = start,
                                        .target = {"a"},
                                        .objective = objective,
                                        .returns = true});
  };
  check_pull(cost(Objective::minimize, "a"), 5, {.must_stop = true});
  check_pull(cost(Objective::minimize, "a=1/4,b=3/4"), Rational(17, 4), {.must_stop = true});
  check_pull(cost(Objective::maximize, "a=1/4,b=3/4"), Rational(15, 2), {.must_stop = true});
}

TEST_CASE("several starts", "[formats]") {
  const std::string text = "from,to,p\n\"(0,1)\",w,1\na=b,w,1/2\na=b,l,1/2\n";
  const auto from = [&](const std::string& start) {
    return load("m.csv", text, {.start = start, .target = {"w"}});
  };
  check_engines(from("(0,1)=25%, a=b=1/2,l=.25,w=0"), Rational(1, 2));
  CHECK((from("a=b").start() == 2 && from("l=1").start() == 3));
  CHECK_THROWS_WITH(from("w=.5,l=.5").start(), mentions("several starts"));
  for (const auto& [start, words] : Refusals{{"w=.5,l=.4", "sum to"},
                                             {"w=.5,w=.5", "twice"},
                                             {"w=2,l=-1", "chance"},
                                             {"w=1,l", "chance"},
                                             {"x=1", "no state"}}) {
    CHECK_THROWS_WITH(from(start), mentions(words));
  }
}

namespace {

/// Counts of steps between states that are numbered from 1. The last is the target.
struct Counts {
  std::vector<std::vector<int>> rows;

  explicit Counts(Random& random) : rows(static_cast<std::size_t>(random.between(2, 6))) {
    for (std::vector<int>& row : rows) {
      row.resize(rows.size());
      for (int& count : row) count = random.one_in(2) ? 0 : random.between(1, 3);
      row[static_cast<std::size_t>(random.between(0, size() - 1))] += 2;
    }
  }

  int size() const { return static_cast<int>(rows.size()); }
  int at(int from, int to) const {
    return rows[static_cast<std::size_t>(from - 1)][static_cast<std::size_t>(to - 1)];
  }
  int sum(int from) const {
    const std::vector<int>& row = rows[static_cast<std::size_t>(from - 1)];
    return std::accumulate(row.begin(), row.end(), 0);
  }

  static constexpr int forms = 8;

  std::string text(int form) const {
    std::ostringstream out;
    const std::array<std::string, forms> openings{
        "from,to,count\n",
        "id,page_from,page_to\n",
        "",
        "{\"transitions\": [",
        "dtmc\n",
        "%%MatrixMarket matrix coordinate integer general\n",
        "%%MatrixMarket matrix array real general\n",
        "From"};
    out << openings.at(static_cast<std::size_t>(form));
    if (form == 5) out << size() << ' ' << size() << ' ' << size() * size() << '\n';
    if (form == 6) out << size() << ' ' << size() << '\n';
    for (int to = 1; to <= size() && form == 7; ++to) out << ";To " << to;
    for (int from = 1; from <= size(); ++from) {
      if (form == 7) out << '\n' << from;
      for (int to = 1; to <= size(); ++to) write(out, form, from, to);
    }
    return out.str() + (form == 3 ? "]}" : "");
  }

  void write(std::ostream& out, int form, int from, int to) const {
    const int count = at(from, to);
    if (form == 0) out << from << ',' << to << ',' << count << '\n';
    for (int i = 0; i < count && form == 1; ++i) out << i << ',' << from << ',' << to << '\n';
    for (int i = 0; i < count && form == 2; ++i) out << from << " > " << to << '\n';
    if (form == 3) {
      out << (from + to > 2 ? "," : "") << R"({"from":)" << from << R"(,"to":)" << to << R"(,"n":)"
          << count << '}';
    }
    if (form == 4 || form == 5) out << from << ' ' << to << ' ' << count << '\n';
    if (form == 6) out << at(to, from) << '\n';
    if (form == 7) out << ';' << count;
  }
};

/// The same chain on the trait. Under a return, state 0 is the last one before it has been left.
struct Written {
  using State = int;
  Counts counts;
  std::map<int, Ratio> start_chances;
  bool returns;

  void starts(auto& next) const {
    for (const auto& [s, chance] : start_chances) next(returns && absorbing(s) ? 0 : s, chance);
  }
  bool absorbing(State s) const { return s == counts.size(); }
  bool payoff(State s) const { return absorbing(s); }
  void transitions(State s, auto& next) const {
    const int from = s == 0 ? counts.size() : s;
    for (int to = 1; to <= counts.size(); ++to)
      next(to, Ratio{counts.at(from, to), counts.sum(from)});
  }
};

void check_same(const auto& loaded, const auto& written, const Options& options) {
  const auto truth = pull<Rational>(written, options);
  REQUIRE(pull(loaded, options).infinite() == truth.infinite());
  if (truth.infinite() != 0) return;
  CHECK(push<Rational>(loaded, options).value() == truth.value());
  check_tight(pull(loaded, options), truth.value());
  check_tight(push(loaded, options), truth.value());
}

}  // namespace

TEST_CASE("random chains in every form, with several starts and returns", "[formats]") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const Counts counts(random);
    const int form = random.between(0, Counts::forms - 1);
    const int first = random.between(1, counts.size() - 1);
    const int second = random.between(first + 1, counts.size());
    const int fifths = random.between(0, 5);
    const Written written{
        counts, {{first, Ratio{fifths, 5}}, {second, Ratio{5 - fifths, 5}}}, random.one_in(2)};
    std::ostringstream start;
    start << second << '=' << 5 - fifths << "/5," << first << '=' << fifths * 20 << '%';
    Query query{.start = start.str(),
                .target = {std::to_string(counts.size())},
                .normalize = true,
                .returns = written.returns,
                .sequences = form == 2};
    const std::string text = counts.text(form);
    CAPTURE(seed, text, query.start, query.returns);
    const LoadedChain chain = load("m.txt", text, query);
    check_same(chain, written, {});
    check_same(with_discount(chain, Ratio{1, 2}), with_discount(written, Ratio{1, 2}), {});
    if (pull<Rational>(written).value() != 0) {
      const auto wins = [&](auto s) { return chain.payoff(s); };
      const auto steps =
          pull<Rational>(expected_steps(given(written, [&](int s) { return written.payoff(s); })));
      check_tight(pull(expected_steps(given(chain, wins))), steps.value());
    }
    check_same(chain, written, {.steps = random.between(0, 5)});
    query.ask = Query::Ask::steps;
    check_same(load("m.txt", text, query), expected_steps(written), {.must_stop = true});
  }
}

TEST_CASE("the time to come back is one over the long-run share", "[formats]") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    Random random(seed);
    Counts counts(random);
    for (std::size_t i = 0; i < counts.rows.size(); ++i)
      ++counts.rows[i][(i + 1) % counts.rows.size()];
    const LoadedChain chain = load("m.csv", counts.text(0), {.normalize = true});
    const LoadedChain back = load("m.csv", counts.text(0),
                                  {.ask = Query::Ask::steps, .normalize = true, .returns = true});
    check_tight(pull(back, {.must_stop = true}), 1 / stationary<Rational>(chain).at(0U));
  }
}
