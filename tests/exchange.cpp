// PRISM's and Storm's formats, and models written out and read back.
#include "pig.hpp"
#include "random_model.hpp"
#include "reroll.hpp"
#include "scratch.hpp"

namespace {

struct GoNorth {
  using State = int;
  using Action = char;
  State start() const { return 0; }
  void actions(State /*s*/, auto& offer) const { offer('N'); }
  Objective objective(State /*s*/) const { return Objective::maximize; }
  void transitions(State /*s*/, Action /*a*/, auto& next) const { next(1); }
  bool absorbing(State s) const { return s == 1; }
  bool payoff(State /*s*/) const { return true; }
};

Rational total_of(const std::string& path, const std::string& reward) {
  const Query query{.ask = Query::Ask::reward, .reward = reward};
  return pull<Rational>(load_decision_process(path, query)).value();
}

std::string notes_of(const std::string& path) {
  const LoadedChain chain = load_chain(path, {.ask = Query::Ask::reward});
  return std::accumulate(chain.notes().begin(), chain.notes().end(), std::string());
}

struct Awkward {
  using State = int;
  State start() const { return 0; }
  bool absorbing(State s) const { return s == 5; }
  void transitions(State s, auto& next) const {
    next(s + 1, Ratio{1, 2});
    next.otherwise(0);
  }
  bool payoff(State s) const { return s == 5; }
  int reward(State /*s*/) const { return 1; }
  std::string name(State s) const {
    return std::array{"=1+1", "#a, \"b\"\n", "1", "1.0", "", "1"}.at(static_cast<std::size_t>(s));
  }
};

}  // namespace

TEST_CASE("PRISM's explicit files", "[exchange]") {
  const Scratch scratch;
  const std::string path = scratch.write(
      "m.tra", "# Transitions (DTMC)\n3 5\n0 0 1\n1 0 1/4 a\n1 2 0.5\n1 0 1/4 b\n2 1 1\n");
  scratch.write("m.lab", "0=\"init\" 1=\"deadlock\" 2=\"the end\"\n0: 2\n2: 0\n");
  scratch.write("m1.srew", "# Reward structure \"time\"\n3 2\n1 1\n2 1\n");
  scratch.write("m2.trew", "# Reward structure \"time\"\n3 1\n1 0 10\n");
  scratch.write("m1.trew", "# Reward structure: \"cost\"\n3 2\n1 0 2\n1 0 4\n");
  CHECK(pull<Rational>(load_chain(path, {.target = {"the end"}}), {.steps = 2}).value() ==
        Rational(1, 2));
  CHECK(total_of(path, "time") == 14);
  CHECK(total_of(path, "cost") == 3);
  CHECK_THROWS_WITH(total_of(path, ""), mentions("--reward with one of"));
  CHECK_THROWS_WITH(total_of(path, "tim"), mentions("did you mean 'time'"));
  scratch.write("m.lab", "0=\"init\"\n0: 0\n2: 0\n");
  CHECK_THROWS_WITH(load_chain(path), mentions("--start"));
}

TEST_CASE("other types, false headers and cut files are refused", "[exchange]") {
  const Scratch scratch;
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"# Transitions (CTMC)\n1 1\n0 0 1\n", "'CTMC'"},
           {"1000000000000 1\n0 0 1\n", "limit"},
           {"999999999 1\n0 0 1\n", "header claims"},
           {"2 2\n0 1 1\n", "claims 2 transitions"},
           {"2 1\n0 2 1\n", "no state 2"},
           {"@type: Markov Automaton\n", "'Markov Automaton'"},
           {"@type: DTMC\n@parameters\np\n", "parametric"},
           {"@type: DTMC\n@nr_states\n2\n@model\nstate 0\naction 0\n1 : 1\n", "claims 2 states"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(load_chain(scratch.write("m.tra", text)), mentions(words));
  }
}

TEST_CASE("the reward files of another model are left alone", "[exchange]") {
  const Scratch scratch;
  const std::string path = scratch.write("m.tra", "2 3\n0 0 0.5\n0 1 0.5\n1 1 1\n");
  scratch.write("m.srew", "# Reward structure \"cost\"\n2 1\n0 1\n");
  for (const char* name : {"m2.trew", "m21.trew"})
    scratch.write(name, "# Reward structure \"cost\"\n2 1\n0 1 100\n");
  scratch.write("m2.tra", "2 2\n0 1 1\n1 1 1\n");
  CHECK(total_of(path, "") == 2);
  CHECK(notes_of(path).empty());
  scratch.write("m3.trew", "# Reward structure \"cost\"\n2 1\n0 1 100\n");
  CHECK_THAT(notes_of(path), mentions("m3.trew") && mentions("another model"));
}

TEST_CASE("a PRISM file that can be meant in two ways gets a note or an error", "[exchange]") {
  const Scratch scratch;
  const std::string path = scratch.write("m.tra", "2 3\n0 1 0.5 free\n0 1 0.5 paid\n1 1 1\n");
  scratch.write("m.trew", "2 1\n0 1 10\n");
  CHECK_THAT(notes_of(path), mentions("line 2") && mentions("repeated"));
  scratch.write("m.trew", "2 2\n0 1 0\n0 1 10\n");
  CHECK((total_of(path, "") == 5 && notes_of(path).empty()));
  scratch.write("m.trew", "2 1\n0 0 10\n");
  CHECK_THAT(notes_of(path), mentions("no chance"));
  scratch.write("m.tra", "2 2\n0 1 1\n1 0 9\n");
  CHECK_THROWS_WITH(load_chain(path), mentions("rates") && !mentions("--normalize"));
  CHECK_THAT(load_chain(path, {.normalize = true}).notes().at(0), mentions("by jumps"));
}

TEST_CASE("a reward structure with no name goes by its number", "[exchange]") {
  const Scratch scratch;
  const auto write = [&](const std::string& names, const std::string& rewards) {
    return scratch.write("m.drn", "@type: DTMC\n@parameters\n\n@reward_models\n" + names +
                                      "\n@nr_states\n2\n@model\nstate 0 " + rewards +
                                      " init\naction 0\n1 : 1\nstate 1\naction 0\n1 : 1\n");
  };
  for (const char* names : {" ", ""}) CHECK(total_of(write(names, "[3]"), "") == 3);
  for (const char* names : {"cost  ", "cost"}) {
    CHECK((total_of(write(names, "[3, 4]"), "cost") == 3 &&
           total_of(write(names, "[3, 4]"), "2") == 4));
  }
  CHECK((total_of(write(" cost ", "[3, 4]"), "cost") == 4 &&
         total_of(write(" cost", "[3, 4]"), "1") == 3));
  CHECK(total_of(write("  ", "[3, 4]"), "2") == 4);
  CHECK_THROWS_WITH(total_of(write("", ""), ""), mentions("no rewards"));
  CHECK_THROWS_WITH(total_of(write("a b", "[3]"), "a"), mentions("one reward for each"));
}

TEST_CASE("a saved model reads back the same", "[exchange]") {
  const Scratch scratch;
  for (const std::string& path : {scratch.path("m.csv"), scratch.path("m.drn")}) {
    const auto check = [&](const auto& model, const Options& options) {
      save_model(model, path, options);
      const auto truth = pull<Rational>(model, options);
      const auto back = pull<Rational>(
          load_decision_process(path, {.ask = Query::Ask::reward, .reward = "total"}));
      REQUIRE(back.infinite() == truth.infinite());
      if (truth.infinite() == 0) CHECK(back.value() == truth.value());
    };
    for (unsigned seed = 0; seed < 150; ++seed) {
      CAPTURE(path, seed);
      Random random(seed);
      const bool limited = seed % 3 == 0;
      check(random_chain(random, limited).first,
            limited ? Options{.steps = random.between(0, 4)} : Options{});
    }
    check(problems::Pig{8, 2}, {});
    check(problems::Reroll{3, 6}, {});
    check(Awkward{}, {});
    CHECK(pull<Rational>(load_chain(path, {.target = {"goal"}}), {.steps = 5}).value() ==
          Rational(1, 32));
  }
}

TEST_CASE("files of format version 1 load, and are still what is written", "[exchange]") {
  const Scratch scratch;
  const std::string csv = R"file(from,action,to,probability,reward,total,from_labels
"(start)",start,"(0, 1) @0",1/2,0,1,init
"(start)",start,"(0, 2) @0",1/2,0,2,
"(0, 1) @0",stop,"(0, 1) @0",1,0,0,done goal
"(0, 2) @0",stop,"(0, 2) @0",1,0,0,done goal
)file";
  const std::string drn = R"file(// Exported by probdp
@type: MDP
@parameters

@reward_models
reward total
@nr_states
3
@nr_choices
3
@model
state 0 [0, 0] init
//[(start)]
	action start [0, 3/2]
		1 : 1/2
		2 : 1/2
state 1 [0, 0] done goal
//[(0, 1) @0]
	action stop [0, 0]
		1 : 1
state 2 [0, 0] done goal
//[(0, 2) @0]
	action stop [0, 0]
		2 : 1
)file";
  for (const auto& [name, text] : {std::pair("m.csv", csv), std::pair("m.drn", drn)}) {
    CHECK(total_of(scratch.write(name, text), "total") == Rational(3, 2));
    save_model(problems::Reroll{1, 2}, scratch.path(name));
    CHECK((std::ostringstream() << std::ifstream(scratch.path(name)).rdbuf()).str() == text);
  }
}

TEST_CASE("an action that is a letter is exported in quotes, as in version 1", "[exchange]") {
  const Scratch scratch;
  save_model(GoNorth{}, scratch.path("m.csv"));
  const auto process = load_decision_process(scratch.path("m.csv"), {.target = {"goal"}});
  CHECK(pull(process).action(process.start()).name == "'N'");
}
