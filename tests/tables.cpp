// Edge lists and matrices, as programs and people save them.
#include <probdp/io/text.hpp>

#include "scratch.hpp"

namespace {

LoadedChain load(const std::string& text, const Query& query = {}) {
  return load_chain(Scratch().write("chain.csv", text), query);
}

Rational chance(const std::string& text, const std::string& target, Query query = {}) {
  query.target = {target};
  return pull<Rational>(load(text, query)).value();
}

std::string utf16(const std::string& ascii, bool big) {
  std::string bytes = big ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

}  // namespace

// In each file, the first state stays with 0.5, wins with 0.2 and loses with 0.3.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are split over lines
TEST_CASE("one chain, saved in many ways", "[tables]") {
  const std::string plain = "from,to,probability\na,a,0.5\na,w,0.2\na,l,0.3\n";
  for (const std::string& text : std::vector<std::string>{
           plain,
           "\xEF\xBB\xBF" + plain,
           utf16(plain, true),
           utf16(plain, false),
           utf16(plain, false).substr(2),
           "Prob\tNext State\tState\r1/2\ta\ta\r1/5\tw\ta\r3/10\tl\ta",
           "sep=;\r\nReport 2024;;\r\n;;\r\nsource;target;p "
           "(%)\r\na;a;50\r\na;w;20,0\r\na;l;30\r\nTotal;;100\r\n",
           "\"\",\"t0\",\"t1\",\"prob\"\n\"1\",\"a\",\"a\",\"0,5\"\n\"2\",\"a\",\"w\",\"0,"
           "2\"\n\"3\",\"a\",\"l\",\"0,3\"\n",
           "\"from\" \"to\" \"p\"\n\"1\" \"a b\" \"a b\" 0.5\n\"2\" \"a b\" \"w\" 0.2\n\"3\" \"a "
           "b\" \"l\" 0.3\n",
           "a,w,0.1\na,\"l,\n\"\"x\"\"\",0.3\nw,w,1\na,a,5e-1\na,w,10%\na,z,0\n",
           "from,to,p\ncaf\xE9,caf\xE9,.5\ncaf\xE9,w,.2\ncaf\xE9,l,.3\n",
           ",a,w,l\na,0.5,0.2,0.3\nw,0,1,0\nl,0,0,0\n",
           ",l,w,a\na,0.3,0.2,0.5\n",
           "a,w,l\n0.5,0.2,0.3\n0,1,0\n0,0,1\n",
           "a,0.5,0.2,0.3\nw,0,1,0\nl,0,0,1\n",
           ",,a,w,l\n,a,0.5,0.2,0.3\n",
           "a,w,l,state,remark\n0.5,0.2,0.3,a,\n0,1,0,w,checked\n",
           "# a,w,l\n0.5,0.2,0.3\n0,1,0\n0,0,1\n",
           ",a,w,l\n0,0.5,0.2,0.3\n1,0,1,0\n2,0,0,1\n",
           "\"V1\" \"V2\" \"V3\"\n\"a\" 0.5 0.2 0.3\n\"w\" 0 1 0\n\"l\" 0 0 1\n",
           "\"\",\"X1.a\",\"w\",\"l\"\n\"1 a\",0.5,0.2,0.3\n",
           "Churn;;;;\nYear;2024;;;\nFrom\\To;a;w;l;Total\na;50 %;20 %;30 %;100 %\nw;;100 %;;100 "
           "%\nl;;;;\nTotal;50 %;120 %;30 %;\nSource: us\n"}) {
    CAPTURE(text);
    CHECK(chance(text, "w") == Rational(2, 5));
  }
  for (const std::string text :
       {"0.5,0.2,0.3\n0,1,0\n0,0,1\n", "0,1,2\n0.5,0.2,0.3\n0,1,0\n0,0,1\n",
        ",0,1,2\n0,0.5,0.2,0.3\n1,0,1,0\n2,0,0,1\n", "0,0.5,0.2,0.3\n1,0,1,0\n2,0,0,1\n",
        "state,0,1,2\n0,50,20,30\n", "prev,0,1,2\n0.0,50,20,30\n1.0,0,100,0\n",
        "to,0,1,2\nfrom,,,\n0,.5,.2,.3\n", "0,1,2\n0,0,.5\n0,1,.2\n0,2,.3\n1,1,1\n",
        "0,0,.5\n0,1,.2\n0,2,.3\n1,1,1\n", "0,5 0,2 0,3\n0 1 0\n0 0 1\n",
        "[[0.5 0.2 0.3]\n [0.  1.  0. ]\n [0.  0.  1. ]]",
        "from,to,p\n0,0.0,0.5\n0,1.0,0.2\n0,2.0,0.3\n"}) {
    CAPTURE(text);
    CHECK(chance(text, "1") == Rational(2, 5));
  }
  CHECK(chance(",a,w,l\na,0.5,0,0\nw,0.2,1,0\nl,0.3,0,1\n", "w", {.by_columns = true}) ==
        Rational(2, 5));
  CHECK(chance(",a,w,l\na,\"1,000.0\",\"2,000\",3000\n", "w", {.normalize = true}) ==
        Rational(2, 5));
}

// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_CASE("only rounding is rescaled", "[tables]") {
  const auto row = [](const std::string& entries) { return ",a,b,c\ns," + entries + "\n"; };
  CHECK(chance(row("0.333,0.333,0.333"), "a") == Rational(1, 3));
  CHECK(load(row("0.333,0.333,0.333")).notes().size() == 1);
  CHECK(load(row("0.25,0.25,1/2")).notes().empty());
  CHECK(chance(row("0.1000000000000000055511,0.9000000000000000222045,0"), "a") < Rational(1, 9));
  CHECK(chance(row("0.500,0.498,0"), "a") == Rational(500, 998));
  for (const std::string entries :
       {"0.33,0.33,0.33", "0.5000,0.4990,0", "0.333,0.333,0.331", "1/3,1/3,3333/10000"}) {
    CHECK_THROWS_WITH(load(row(entries)), mentions("line 2: the chances from state 's' sum to") &&
                                              mentions("--normalize"));
  }
}

TEST_CASE("a bad or ambiguous table gets a message", "[tables]") {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "no probabilities"},
           {"from,to,p\n", "no transitions"},
           {"PK\x03\x04", "not a text file"},
           {"from,to,p\na,b,NaN\n", "line 2: the probability 'NaN'"},
           {"from,to,p\na,b,-1\n", "negative"},
           {"from,to,p\na,b,1e-9999\n", "exponent"},
           {"from,to,p\na,b,0,5\na,c,0.5\n", "4 cells for 3"},
           {"from,to,p\na,,1\n", "lacks a state"},
           {"from,to,p\n\"a,b,1\n", "never closed"},
           {"from,to,p\na,b,\"1,500\"\n", "thousands"},
           {"from,to,p,p\na,b,1,1\n", "two columns"},
           {"from,to,rate\na,b,1\n", "name it probability"},
           {",a,a\na,0.5,0.5\n", "two columns"},
           {",a,b\na,x,0.5\nb,0,1\n", "line 2: the probability 'x'"},
           {"a,b\nNaN,0.5\n0,1\n", "line 2: the probability 'NaN'"},
           {"a,b,c\n0.5,0.5,0\n0,0.5,0.5\n", "square"},
           {",a,b\nx,1,0\ny,0,1\n", "no row is labelled like"},
           {",a,b\na,0.5,0\nb,0.5,1\n", "--by-columns"},
           {"from,action,to,p\na,x,b,1\na,y,c,1\n", "has choices"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(load(text), mentions(words));
  }
  CHECK_THROWS_WITH(load("from,to,n\na,b,3\na,c,1\na,Sum,4\n", {.normalize = true}),
                    mentions("half of every row"));
  CHECK_THROWS_WITH(load(",1,2\n0,.5,.5\n1,.2,.8\n"), mentions("only count the rows"));
  CHECK(chance("a,w,l,Total\n5,2,3,10\n0,1,0,1\n0,0,1,1\n5,3,4,12\n", "w", {.normalize = true}) ==
        Rational(2, 5));
  CHECK(load("from,to,p\na,b,1\nb,a,\n").notes().size() == 1);
  CHECK_THROWS_WITH(chance("from,to,p\na,upgrade,1\n", "Upgarde"),
                    mentions("did you mean 'upgrade'?"));
}

TEST_CASE("targets and avoided states stop the run", "[tables]") {
  const std::string text =
      "from,to,p,cost\na,b,1/2,4\na,end,1/2,2\nb,c,1,1\nc,a,1,1\nend,end,1,9\n";
  const auto expected = [&](Query::Ask ask, std::vector<std::string> target) {
    return pull<Rational>(load(text, {.ask = ask, .target = std::move(target)}),
                          {.must_stop = true});
  };
  CHECK(chance(text, "end") == 1);
  CHECK(chance(text, "end", {.avoid = {"c"}}) == Rational(1, 2));
  CHECK(expected(Query::Ask::steps, {}).value() == 4);
  CHECK(expected(Query::Ask::reward, {}).value() == 8);
  CHECK(expected(Query::Ask::steps, {"c"}).infinite() == 1);
  CHECK(expected(Query::Ask::steps, {"c,end"}).value() == Rational(3, 2));
}

TEST_CASE("a line that begins with # is a row if its name stands elsewhere", "[tables]") {
  std::string far_apart = "from,to,p\n#a,b,1\n";
  for (int i = 0; i < 20'000; ++i) far_apart += "x" + std::to_string(i) + ",b,1\n";
  for (const std::string& text : std::vector<std::string>{
           "from,to,p\n#1,#2,1\n#2,w,.5\n#2,#1,.25\n#2,l,.25\n",
           "from,to,p\n#a,l,1\na,# 1,1\n# 1,w,2/3\n# 1,l,1/3\n", "# a,l,1\na,w,2/3\na,l,1/3\n",
           "#a,l,1\na,w,2/3\na,l,1/3\n", "#from,to,p\na,w,2/3\na,l,1/3\n",
           "#from,to,p\nfrom,to,p\na,#,1\n#,w,2/3\n#,l,1/3\n",
           ",#1,w,#3\n#1,.25,.5,.25\n#3,0,0,1\n", ",a,w,l\n#a,1,0,0\na,0,2/3,1/3\n",
           "# 5\" nails, see #3\nfrom to p\n# version 2\na w 2/3\na l 1/3\n",
           "@type,from,to,p\nx,user@type,w,2/3\nx,user@type,l,1/3\n",
           "# Transitions (yearly)\na,w,2/3\na,l,1/3\n",
           far_apart + "b,w,2/3\nb,l,1/3\nunmet,#a,1\n"}) {
    CAPTURE(text.substr(0, 99));
    CHECK(chance(text, "w") == Rational(2, 3));
  }
  CHECK(chance("id,from,to,p\n#1,a,w,.5\n# 2,a,w,9\n#3,a,l,.5\n", "w") == Rational(1, 2));
  CHECK(chance("from,to,p,ticket\na,w,1,#7\n#7,closed,2024,\n", "w") == 1);
  CHECK_THROWS_WITH(load("id,from,to,p\n1,a,w,1\n#2,a,l,1\n"),
                    mentions("sum to 2") && mentions("line 3 is taken as a row"));
  CHECK(load(far_apart + "unmet,#a,1\n").state("#a") == 0);
  CHECK_THAT(load(far_apart).notes().at(0), mentions("line 2 is taken as a comment"));
  CHECK_THROWS_WITH(load(far_apart, {.max_bytes = 99'999}), mentions("max_bytes"));
  CHECK(chance("# 1,0\n.5,.5\n0,1\n", "1") == 1);
  CHECK_THROWS_WITH(load("from,to,p\n#1,b,1\n"), mentions("put it in quotes"));
}

TEST_CASE("a loop with a reward collects it under a step limit", "[tables]") {
  const std::string text =
      "from,to,p,reward\nwell,well,.8,100\nwell,ill,.2,100\nill,ill,1,-9\nfar,far,1,5\n";
  const LoadedChain chain = load(text, {.ask = Query::Ask::reward});
  check_engines(chain, 100 + (80 - Rational(9, 5)), {.steps = 2});
  check_engines(chain, 500, {.must_stop = true});
  CHECK(total_reward<Rational>(chain, {.steps = 2}).chance(91).value() == Rational(1, 5));
  CHECK(pull<Rational>(expected_steps(chain), {.steps = 2}).value() == Rational(9, 5));
  CHECK_THAT(chain.notes().at(0), mentions("ill") && !mentions("far"));
  CHECK(load(text, {.ask = Query::Ask::reward, .target = {"ill"}}).notes().empty());
  CHECK(load(text, {.ask = Query::Ask::steps}).notes().empty());
  CHECK(pull(load(text, {.ask = Query::Ask::reward, .target = {"far"}}), {.must_stop = true})
            .infinite() == -1);
  check_engines(load(text, {.ask = Query::Ask::total, .target = {"far"}}), 500);

  const auto process = load_decision_process(
      Scratch().write("m.csv", "from,action,to,p,reward\ns,rest,s,1,1\ns,work,s,1,3\n"),
      {.ask = Query::Ask::total, .objective = Objective::maximize});
  const auto best = pull<Rational>(process, {.steps = 4});
  CHECK((best.value() == 12 && best.action(0).name == "work"));
  check_engines(with_policy(process, [&](auto s) { return best.action(s); }), 12, {.steps = 4});
}

TEST_CASE("actions are gathered wherever their rows stand", "[tables]") {
  const Scratch scratch;
  const std::string path = scratch.write("m.csv",
                                         "from,action,to,p\ns,grind,s,1/2\ns,shot,win,3/"
                                         "5\ns,grind,win,1/3\ns,shot,lose,2/5\ns,grind,lose,1/6\n");
  const auto model =
      load_decision_process(path, {.target = {"win"}, .objective = Objective::maximize});
  CHECK(pull<Rational>(model).value() == Rational(2, 3));
  CHECK(pull(model).action(model.state("s")).name == "grind");
  CHECK_THROWS_WITH(load_decision_process(path, {}), mentions("--min or --max"));
}

TEST_CASE("labels as people write them", "[tables]") {
  for (const std::string text :
       {"From Stage,To a,To w,To l\na,0.5,0.2,0.3\n",
        ",To_a,To_w,To_l\nFrom_a,0.5,0.2,0.3\nFrom_w,0,1,0\n",
        ",from a,from w,from l\nto a,0.5,0,0\nto w,0.2,1,0\nto l,0.3,0,1\n",
        "l,w,a,\n0.3,0.2,0.5,a\n1,0,0,l\n",
        "To l,To w,To a,From Stage\n0.3,0.2,0.5,a\n1,0,0,l\n0,1,0,w\n",
        "From,To do,w,l\nTo do,0.5,0.2,0.3\nw,-,1,-\n",
        "       a   w   l\n[1,] 0.5 0.2 0.3\n[2,] 0.0 1.0 0.0\n[3,] 0.0 0.0 1.0\n",
        "> P\n  [,1] [,2] [,3]\na  0.5  0.2  0.3\nw  0.0  1.0  0.0\nl  0.0  0.0  1.0\n",
        "page_from,page_to,step_probability,\na,a,0.5,1\na,w,0.2,2\na,l,0.3,3\n",
        "source,pagefrom,pageto,n,myProbability\nx,a,a,9,0.5\nx,a,w,9,0.2\nx,a,l,9,0.3\n",
        "From page;To page;Prob. of step\na;a;0,5\na;w;0,2\na;l;0,3\n",
        "From,To,,\n,a,w,l\na,0.5,0.2,0.3\n", "start,end,0.3\nstart,w,0.2\nstart,start,0.5\n",
        "from,to,p\na,a,0.5\n\na,w,0.1\nfrom,to,p\na,w,0.1\na,l,0.3\n",
        "[['a', 'a', 1 / 2], ['a', 'w', 0.2], ['a', 'l, [#]', 0.3]]"}) {
    CAPTURE(text);
    CHECK(chance(text, "w") == Rational(2, 5));
  }
  CHECK(chance("To a,To w\n0.5,0.5\n0,1\n", "To w") == 1);
  CHECK(chance("     [,1] [,2] [,3]\n[1,] .5 .2 .3\n[2,] 0 1 0\n[3,] 0 0 1\n", "2") ==
        Rational(2, 5));
  for (const std::string text :
       {"# from 0, 1\nP = np.array([  # rows\n[.5, .2, .3],  # a [9], b's\n[0, 1, 0], \\\n[0, 0, "
        "1]], dtype=float)",
        "double p[3][3] = {{.5, .2, .3},  // 1, 2\n{0, 1, /* 7,\n 8 */ 0}, {0, 0, 1}};",
        "P = [50% 20 % 30%;  % 1 2\n0 1 0; 0 0 1];", "[.5, .2, .3]\n[0, 1, 0]\n[0, 0, 1]\n"}) {
    CAPTURE(text);
    CHECK(chance(text, "1") == Rational(2, 5));
  }
  CHECK_THROWS_WITH(load("P = [.5 0; .5 1]'"), mentions("outside the brackets"));
  CHECK_THROWS_WITH(load(std::string(100'000, '[')), mentions("never closed"));
}

TEST_CASE("matrices as MATLAB, Julia and Markdown show them", "[tables]") {
  for (const std::string text :
       {"P = [.5 .2 .3\n 0 1 0\n 0 0 1];\n", "P = [\n.5, .2, .3 % first\n\n0, 1, 0\n0, 0, 1\n]",
        "[.5 .2 ...\n.3\n0 1 0 /* a\n*/\n0 0 1]", "[.5 .2 .3; ...\n0 1 0; ...\n0 0 1]",
        "[.5 .2\n.3; 0 1\n0; 0 0 1]", "P =\n\n  .5 .2 .3\n  0 1 0\n  0 0 1\n",
        "3\u00d73 Matrix{Float64}:\n .5 .2 .3\n 0 1 0\n 0 0 1\n",
        "The transition matrix:\n.5 .2 .3\n0 1 0\n0 0 1\n",
        "| | 0 | 1 | 2 |\n|---|--:|:-:|---|\n| 0 | .5 | .2 | .3 |\n| 1 | - | 1 | - |\n",
        "| from | to | p |\n| --- | --- | --- |\n|0|0|.5|\n|0|1|.2|\n|0|2|.3|\n"}) {
    CAPTURE(text);
    CHECK(chance(text, "1") == Rational(2, 5));
  }
  CHECK(chance("| | a | w | l |\n|--|--|--|--|\n| a | .5 | .2 | .3 |\n", "w") == Rational(2, 5));
  CHECK(chance("[.5 .2 .3" + std::string(100'000, '\n') + "0 1 0\n0 0 1]", "1") == Rational(2, 5));
  CHECK(chance("+ = -\n.5 .2 .3\n0 1 0\n0 0 1\n", "=") == Rational(2, 5));
  CHECK(chance("+ - =\n.5 .3 .2\n0 1 0\n0 0 1\n", "=") == Rational(2, 5));
  CHECK(chance("[0 1 0\n 2 3 0 3 4]", "2", {.sequences = true}) == Rational(2, 3));
  CHECK_THROWS_WITH(load("[[5 1 2 ... 4 0 0]\n ...\n [0 3 3 ... 1 0 2]]", {.normalize = true}),
                    mentions("left values out"));
  CHECK_THROWS_WITH(load("[0 1 2 ... 1 2 0]", {.sequences = true}), mentions("left values out"));
}

TEST_CASE("two tables in one file are refused as that", "[tables]") {
  for (const std::string text :
       {"a,9,1\nb,1,9\n,,\na,.9,.1\nb,.1,.9\n", "a,9,1,0\nb,1,9,0\nc,0,0,1\na,1,0,0\n",
        ",a,b\na,9,1\nb,1,9\n,a,b\na,.9,.1\nb,.1,.9\n",
        ",a,b\na,9,1\nb,1,9\n\nCosts\n,x,y\nx,1,2\n", ",0,1\n0,9,1\n1,1,9\n\n,0,1\n0,1,0\n",
        ".5,.5\n0,1\n\n.5,.5\n0,1\n", ".5,.5\n0,1\n.5,.5\n0,1\n",
        ".5,.5,0\n0,1,0\n0,0,1\n\n.5,.5,0\n0,1,0\n0,0,1\n", "[[[.5,.5],[0,1]],[[1,0],[0,1]]]",
        ",a,b,,a,b\na,1,0,,1,0\nb,0,1,,0,1\n", "from,to,p\na,b,1\nfrom,to,p\na,b,1\n",
        "from,to,p\na,b,1\n\nstate,cost\na,3\n", "from,to,p\na,b,1\nLater\nfrom,to,p\nb,c,1\n"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(load(text), mentions("two tables"));
    CHECK_THROWS_WITH(load(text, {.normalize = true}), mentions("two tables"));
  }
  CHECK_THROWS_WITH(load("from,to,p\na,b,1\n\na,b,1\n"), mentions("line 4: a second table"));
}

TEST_CASE("a row that is done stops the run", "[tables]") {
  const std::string text = "from,to,p,reward,terminated\na,b,1/2,4,True\na,b,1/2,2,0\nb,a,1,1,no\n";
  check_engines(load(text, {.ask = Query::Ask::reward}), 7, {.must_stop = true});
  check_engines(load(text, {.ask = Query::Ask::steps, .start = "b"}), 4, {.must_stop = true});
  CHECK(pull<Rational>(load(text, {.target = {"b"}}), {.steps = 1}).value() == 1);
  CHECK(pull<Rational>(load(text, {.target = {"done"}}), {.steps = 2}).value() == Rational(1, 2));
  check_engines(load("from,to,p,r,done\na,a,1,5,1\n", {.ask = Query::Ask::total}), 5, {.steps = 9});
  CHECK_THROWS_WITH(load("from,to,p,done\na,b,1,Monday\n"), mentions("true or false"));
}

TEST_CASE("observed steps are counted", "[tables]") {
  const Query counted{.normalize = true};
  for (const std::string text :
       {"from,to\na,w\na,l\na,a\na,w\n", "From To\na w\na l\na a\na w\n",
        "id;start;end;status_from;status_to\n1;2;3;a;w\n1;3;4;a;l\n\n2;2;3;a;w\n",
        "\"from\",\"to\"\n\"1\",\"a\",\"w\"\n\"2\",\"a\",\"l\"\n\"3\",\"a\",\"w\"\n"}) {
    CAPTURE(text);
    CHECK(chance(text, "w", counted) == Rational(2, 3));
    CHECK_THROWS_WITH(load(text), mentions("--normalize"));
  }
  CHECK(chance("from,to\n0,1\n0,2\n", "1", counted) == Rational(1, 2));
  CHECK_THAT(load("from,to\na,b\na,b\na,c\nb,c\nb,c\n", counted).notes().at(0),
             mentions("5 observed steps") && mentions("'b', rests on 2"));
  CHECK_THROWS_WITH(load("from,to,Anzahl\na,b,30\na,c,10\n", counted), mentions("name it count"));
  CHECK_THROWS_WITH(load("from,to,rate\na,b,3\na,b,1\n", counted), mentions("rates"));
  check_engines(load("from,to,reward\na,b,3\na,b,0\na,b,0\na,b,5\n",
                     {.ask = Query::Ask::reward, .normalize = true}),
                2);
}

TEST_CASE("observed runs are counted", "[tables]") {
  const Query runs{.sequences = true};
  for (const std::string text : {"a,b,w\na,l\na,w\n", "a b  w\r\na l\r\n\r\na w",
                                 "path\n\"a > b c > w\"\n\"a > l\"\n\"a>w\"\n",
                                 "# runs, in order\na -> \"b, c\" -> w\na \u2192 l\na => w\nz\n",
                                 "t1;t2;t3\na;b;w\na;l;\na;w;\n", "a,b,w,,x\na,l\na,w\n",
                                 "['a', 'b', 'w']\n['a', 'l']\n['a', 'w']\n",
                                 R"({"u": ["a", "b", "w"], "v": ["a", "l"], "w": ["a", "w"]})"}) {
    CAPTURE(text);
    CHECK(chance(text, "w", runs) == Rational(2, 3));
  }
  CHECK(chance("2 1\n0 1 1\n0 0 1\n", "0", runs) == 0);
  CHECK(chance("x y\na b\na c\n", "y", runs) == 1);
  CHECK_THAT(load("u1,a,b\nu2,a,c\nu3,b,c\n", runs).notes().at(0), mentions("ids"));
  CHECK_THROWS_WITH(load("a > b,3\n", runs), mentions("keep only the runs"));
  CHECK_THROWS_WITH(load("a\nb\n", runs), mentions("no run has a step"));
}

TEST_CASE("tables that could be taken for others", "[tables]") {
  const Query counted{.normalize = true};
  const auto notes = [](const LoadedChain& chain) {
    return std::accumulate(chain.notes().begin(), chain.notes().end(), std::string());
  };
  for (const std::string text :
       {"state,next_state,reward\n1,2,5\n2,3,1\n1,3,4\n", "source,target\n1,2\n1,3\n2,3\n2,3\n",
        "previous_state,state\n1,2\n1,3\n", "state,next_state,target\n1,2,x\n1,3,x\n",
        ",from,to,count\n,1,2,4\n,1,3,4\n,2,3,1\n", ",Next 1,Next 2,Next 3\nCurrent 1,0,1,1\n",
        "A 3 - dimensional chain with these states:\n1 2 3\n1 0 1 1\n2 0 0 1\n3 0 0 1\n"}) {
    CAPTURE(text);
    CHECK(chance(text, "2", counted) == Rational(1, 2));
  }
  CHECK(chance("origin,hub,destination\n0,1,1\n0,0,1\n0,0,1\n", "hub", counted) == Rational(1, 2));
  for (const std::string text : {"to\\from,a,b\na,9,5\nb,1,5\n", "   from\nto a b\na 9 5\nb 1 5\n",
                                 "from,a,b\nto,,\na,9,5\nb,1,5\n"})
    CHECK_THAT(notes(load(text, counted)), mentions("--by-columns"));
  const std::string zones = "from,to,p,zone\na,b,1,US\na,b,.5,EU\na,c,.5,EU\n";
  CHECK_THROWS_WITH(load(zones), mentions("two tables") && mentions("zone"));
  CHECK_THAT(notes(load(zones, counted)), mentions("two tables"));
  CHECK_THROWS_WITH(load("a,1,0,,a,1,0\nb,0,1,,b,0,1\n"), mentions("two tables"));
  CHECK_THAT(notes(load("from,to,users\na,b,30\na,b,10\n", counted)), mentions("may hold counts"));
  for (const std::string header : {"id,t1,t2\n", ",0,1\n"})
    CHECK(chance(header + "0,1,2\n1,1,3\n2,1,2\n", "2", {.sequences = true}) == Rational(2, 3));
}

TEST_CASE("a file has one encoding", "[tables]") {
  std::string long_ascii = "from,to,p\n";
  for (int i = 0; i < 9000; ++i) long_ascii += "x" + std::to_string(i) + ",x0,1\n";
  for (std::size_t pad = 0; pad < 4; ++pad) {  // so that some character spans two blocks
    std::string wide = "from,to,p\n" + std::string(pad, ' ');
    for (int i = 0; i < 3000; ++i)
      wide += "\U0001F3B2\U0001F3B2\U0001F3B2\U0001F3B2,\u20AC\u20AC,1\n";
    CHECK(chance(wide, "\u20AC\u20AC", {.normalize = true}) == 1);
  }
  CHECK(chance(long_ascii + "a,\x80,1", "\u20AC", {.start = "a"}) == 1);
  CHECK(chance("p,from,to\n1,a,caf\xE9", "caf\u00E9") == 1);
  CHECK_THAT(load("from,to,p\na,\xE9,1\n").notes().at(0), mentions("Windows-1252"));
  CHECK(chance("p,from,to\n1,a,\xE0", "\u05D0", {.encoding = "CP1255"}) == 1);
  CHECK_THROWS_WITH(load("# \u00E9\n" + long_ascii + "a,\xE9,1\n"),
                    mentions("line 9003") && mentions("--encoding"));
  CHECK_THROWS_WITH(load(utf16("from,to,p\na,b,1\n", false) + "x"), mentions("cut short"));
  CHECK(detail::printable("a\xFF\x80\u00E9\xED\xA0\x80\xF4\x90\x80\x80\n\xC3")
            .find_first_not_of("a?\u00E9") == std::string::npos);
}
