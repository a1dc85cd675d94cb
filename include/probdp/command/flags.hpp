// Reads a command line. Values stay text until our own parser reads them: CLI11 takes 010 for 8.
#pragma once

#include <CLI/CLI.hpp>

#include "probdp/command/solve_file.hpp"

namespace probdp::detail {

class CommandLine {
 public:
  CommandLine(const std::vector<CatalogEntry>& problems, std::string program, Respell respell)
      : problems_(problems),
        respell_(respell),
        app_(single() ? problems[0].question
                      : "Probability dynamic programming, with proven bounds or exactly.",
             std::move(program)) {
    app_.set_version_flag("--version", "probdp " + std::string(version));
    app_.require_subcommand(1);
    if (!single()) {
      CLI::App* list = app_.add_subcommand("list", "Name the problems and their parameters");
      add_switch(*list, "json", "Print one JSON object");
      list->callback([this] { print_catalog(problems_, flags_.contains("json")); });
    }
    if (!single()) add_explain();
    add_verb({"run", &CommandLine::add_run_flags, run_entry},
             single() ? "Solve the model (the default)" : "Solve a problem");
    add_verb({"verify", &CommandLine::add_verify_flags, verify_entry},
             "Compare the double, or your own number, with the true value");
    add_verb({"export", &CommandLine::add_export_flags, export_entry},
             "Write the states and transitions to a file");
    if (!single()) add_solve();
  }

  int run(std::vector<std::string> words) {
    single() ? supply_verb(words) : check_names(words);
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ExtrasError&) {
      throw Error(in_quotes(app_.remaining(true).at(0)) +
                  " is not expected here; add --help to see what is accepted");
    } catch (const CLI::ParseError& error) {
      throw Error(std::string(error.what()) + "; add --help to see what is accepted");
    }
    return status_;
  }

 private:
  using Texts = std::map<std::string, std::string>;

  static constexpr const char* sweep_help =
      "One parameter may be FIRST:LAST:STEP, for a table of answers, or with --plot a curve.";

  struct Verb {
    std::string name;
    void (CommandLine::*add_flags)(CLI::App&);
    int (*execute)(const CatalogEntry&, const Arguments& parameters, const Arguments& flags);
  };

  bool single() const { return problems_[0].name.empty(); }

  static void supply_verb(std::vector<std::string>& words) {
    if (words.empty() || (words[0].starts_with('-') && words[0] != "--version")) {
      words.insert(words.begin(), "run");
    }
  }

  /// CLI11 would only say that a word was unexpected.
  void check_names(std::vector<std::string> words) const {
    words.resize(2);
    if (words[0] != "run" && words[0] != "verify" && words[0] != "explain" &&
        words[0] != "export") {
      if (words[0].empty() || words[0] == "list" || words[0] == "solve" ||
          words[0].starts_with('-'))
        return;
      throw Error("unknown command '" + words[0] +
                  "'; the commands are list, explain, run, verify, solve and export");
    }
    std::string names;
    for (const CatalogEntry& entry : problems_) {
      if (words[1] == entry.name || words[1] == "--help" || words[1] == "-h") return;
      names += (names.empty() ? "" : ", ") + entry.name;
    }
    const bool missing = words[1].empty() || words[1].starts_with('-');
    throw Error((missing ? "name a problem right after '" + words[0] + "'"
                         : "unknown problem '" + words[1] + "'") +
                "; the problems are " + names);
  }

  static CLI::Option* add_text(CLI::App& app, Texts& texts, const std::string& name,
                               const std::string& type, const std::string& meaning) {
    const auto store = [&texts, name](const std::string& text) { texts[name] = text; };
    return app.add_option_function<std::string>("--" + name, store, meaning)->type_name(type);
  }

  CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& type,
                         const std::string& meaning) {
    return add_text(app, flags_, name, type, meaning);
  }

  CLI::Option* add_switch(CLI::App& app, const std::string& name, const std::string& meaning) {
    return app.add_flag_callback("--" + name, [this, name] { flags_[name] = ""; }, meaning);
  }

  void add_run_flags(CLI::App& app) {
    auto* exact = add_switch(app, "exact", "Answer with an exact fraction");
    auto* digits = add_value(app, "digits", "N", "Answer with N proven digits")->excludes(exact);
    auto* mod = add_value(app, "mod", "P", "Answer modulo the prime P")->excludes(exact, digits);
    auto* engine = add_value(app, "engine", "NAME", "push, pull, paths or simulate");
    auto* table =
        add_switch(app, "table",
                   "List each state's value (pull) or chance (push), or a quantile's distribution");
    auto* variance =
        add_switch(app, "variance", "The variance of the total")->excludes(engine, table);
    auto* quantile = add_value(app, "quantile", "Q", "The least total reached with chance Q")
                         ->excludes(engine, mod, variance);
    auto* stationary =
        add_switch(app, "stationary", "The share of the time in each state in the long run")
            ->excludes(engine, variance, quantile, app.get_option("--steps"),
                       app.get_option("--expect"));
    add_value(app, "plot", "FILE.svg", "Draw that table")->excludes(variance, mod);
    add_switch(app, "trace", "Work through a small input step by step")
        ->excludes(variance, quantile, stationary);
    add_switch(app, "every-state", "Solve and list every state, even those that cannot be reached");
    add_twin_flags(app);
    add_value(app, "seed", "N", "For a simulation");
    add_value(app, "runs", "N", "For a simulation");
  }

  void add_twin_flags(CLI::App& app) {
    auto* count = add_switch(app, "count", "Count the paths, each by its payoff");
    auto* fewest =
        add_switch(app, "fewest", "The fewest steps to an end that pays")->excludes(count);
    add_switch(app, "find", "Find one path to an end that pays")->excludes(count, fewest);
  }

  void add_export_flags(CLI::App& app) {
    const auto store = [this](const std::string& path) { flags_["output"] = path; };
    app.add_option_function<std::string>("-o,--output", store, "A .csv, a .drn, or a .dot diagram")
        ->type_name("FILE")
        ->required();
  }

  void add_verify_flags(CLI::App& app) {
    auto* claim =
        add_value(app, "claim", "X", "Judge this number; the exit status is 1 if it is off");
    auto* exact = add_switch(app, "exact", "The claim is a fraction, and must be exactly right");
    auto* mod =
        add_value(app, "mod", "P", "The claim is a residue modulo the prime P")->excludes(exact);
    add_value(app, "tolerance", "T", "The absolute or relative error allowed in the claim (1e-9)")
        ->needs(claim)
        ->excludes(exact, mod);
    add_switch(app, "relative", "Allow the claim a relative error only")
        ->needs(claim)
        ->excludes(exact, mod);
    add_switch(app, "every-state", "Check the value of every state, and name the worst")
        ->excludes(mod);
    add_twin_flags(app);
  }

  void add_common_flags(CLI::App& app, void (CommandLine::*add_flags)(CLI::App&)) {
    add_value(app, "steps", "K", "Stop after K steps");
    add_value(app, "expect", "WHAT",
              "steps or reward, for a run that must stop; or total, the rewards of any run");
    add_value(app, "discount", "F", "What comes after t steps counts F^t");
    add_names(app, "given", "Count only the runs that stop in this state; repeat it for several");
    (this->*add_flags)(app);
    if (add_flags != &CommandLine::add_export_flags)
      add_switch(app, "json", "Print one JSON object");
    auto* negligible =
        add_value(app, "negligible", "P", "Leave up to this chance of an endless model unexplored");
    add_value(app, "value-range", "LOW:HIGH", "Bounds on the value of any state left out")
        ->needs(negligible);
    add_value(app, "threads", "N", "Use at most N threads");
    add_value(app, "max-states", "N", "Hold at most N states");
    add_value(app, "max-bytes", "N", "Use at most about N bytes of memory");
  }

  void add_entry(CLI::App& app, const Verb& verb, const CatalogEntry& entry) {
    for (const auto& [name, meaning, fallback] : entry.parameters) {
      add_text(app, parameters_, name, "X", meaning)
          ->required(fallback.empty())
          ->default_str(fallback)
          ->group("Parameters");
    }
    add_common_flags(app, verb.add_flags);
    app.callback([this, verb, &entry] {
      for (const Parameter& each : entry.parameters) parameters_.emplace(each.name, each.fallback);
      if (verb.name == verifying) flags_[verifying] = "";
      status_ = verb.execute(entry, Arguments(parameters_), Arguments(flags_));
    });
  }

  void add_verb(const Verb& verb, const std::string& meaning) {
    CLI::App* app = app_.add_subcommand(verb.name, meaning);
    if (single()) {
      if (verb.name == "run") {
        app->footer(std::string(sweep_help) +
                    "\nPut `verify` or `export` before the flags for those.");
      }
      return add_entry(*app, verb, problems_[0]);
    }
    for (const CatalogEntry& entry : problems_) {
      CLI::App* one = app->add_subcommand(entry.name, entry.question)->group("Problems");
      if (verb.name == "run") one->footer(sweep_help);
      add_entry(*one, verb, entry);
    }
    app->require_subcommand(1);
  }

  void add_names(CLI::App& app, const std::string& name, const std::string& meaning) {
    const auto store = [this, name](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) flags_[name] += text + '\0';
    };
    app.add_option_function<std::vector<std::string>>("--" + name, store, meaning)
        ->type_name("NAME")
        ->allow_extra_args(false);
  }

  void add_solve() {
    CLI::App& app =
        *app_.add_subcommand("solve", "Solve a chain or a decision process from a file");
    const auto store = [this](const std::string& path) { flags_["file"] = path; };
    app.add_option_function<std::string>(
           "file", store, "CSV, TSV, PRISM's .tra or Storm's .drn; - is standard input")
        ->type_name("FILE")
        ->required();
    add_value(app, "start", "NAME", "The first state, in place of the file's");
    add_names(app, "target", "A state or label to reach; repeat it for several");
    add_names(app, "avoid", "A state or label that stops the run short of the target");
    add_switch(app, "min", "Choose the actions that give the least value")
        ->excludes(add_switch(app, "max", "Choose those that give the greatest"));
    add_value(app, "reward", "NAME", "The reward structure or column, if there are several");
    add_switch(app, "normalize", "Divide each row by its sum, as for counts");
    add_switch(app, "by-columns", "Each column holds the chances from one state");
    add_common_flags(app, &CommandLine::add_run_flags);
    app.callback([this] { status_ = solve_file(Arguments(flags_), respell_); });
  }

  void add_explain() {
    CLI::App* app =
        app_.add_subcommand("explain", "Give a problem's pattern, recurrence, cost and source");
    for (const CatalogEntry& entry : problems_) {
      CLI::App* one = app->add_subcommand(entry.name, entry.question)->group("Problems");
      add_switch(*one, "json", "Print one JSON object");
      one->callback([this, &entry] { print_lesson(entry, flags_.contains("json")); });
    }
    app->require_subcommand(1);
  }

  const std::vector<CatalogEntry>& problems_;
  Respell respell_;
  CLI::App app_;
  Texts flags_;
  Texts parameters_;
  int status_ = 0;
};

}  // namespace probdp::detail
