// Reads a command line. Values stay text until our own parser reads them: CLI11 takes 010 for 8.
#pragma once

#include <CLI/CLI.hpp>

#include "probdp/command.hpp"
#include "probdp/command/output.hpp"

namespace probdp::detail {

class CommandLine {
 public:
  CommandLine(const std::vector<Problem>& problems, std::string program)
      : problems_(problems),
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
    add_verb(true, "run", single() ? "Solve the model (the default)" : "Solve a problem");
    add_verb(false, "verify", "Compare the double, or your own number, with the true value");
  }

  int run(std::vector<std::string> words) {
    single() ? supply_verb(words) : check_names(words);
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw Error(std::string(error.what()) + "; add --help to see what is accepted");
    }
    return status_;
  }

 private:
  using Texts = std::map<std::string, std::string>;

  bool single() const { return problems_[0].name.empty(); }

  static void supply_verb(std::vector<std::string>& words) {
    if (words.empty() || (words[0].starts_with('-') && words[0] != "--version")) {
      words.insert(words.begin(), "run");
    }
  }

  /// CLI11 would only say that a word was unexpected.
  void check_names(std::vector<std::string> words) const {
    words.resize(2);
    if (words[0] != "run" && words[0] != "verify") {
      if (words[0].empty() || words[0] == "list" || words[0].starts_with('-')) return;
      throw Error("unknown command '" + words[0] + "'; the commands are list, run and verify");
    }
    std::string names;
    for (const Problem& problem : problems_) {
      if (words[1] == problem.name || words[1] == "--help" || words[1] == "-h") return;
      names += (names.empty() ? "" : ", ") + problem.name;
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
    add_switch(app, "stationary", "The share of the time in each state in the long run")
        ->excludes(engine, variance, quantile, app.get_option("--steps"),
                   app.get_option("--expect"));
    add_value(app, "seed", "N", "For a simulation");
    add_value(app, "runs", "N", "For a simulation");
  }

  void add_verify_flags(CLI::App& app) {
    auto* claim =
        add_value(app, "claim", "X", "Judge this number; the exit status is 1 if it is off");
    add_value(app, "tolerance", "T", "The absolute or relative error allowed in the claim (1e-9)")
        ->needs(claim);
    add_switch(app, "relative", "Allow the claim a relative error only")->needs(claim);
    add_switch(app, "every-state", "Check the value of every state, and name the worst");
  }

  void add_problem(CLI::App& app, bool running, const Problem& problem) {
    for (const auto& [name, meaning, fallback] : problem.parameters) {
      add_text(app, parameters_, name, "X", meaning)
          ->required(fallback.empty())
          ->default_str(fallback)
          ->group("Parameters");
    }
    add_value(app, "steps", "K", "Stop after K steps");
    add_value(app, "expect", "WHAT", "steps or reward: count that, until the process stops");
    running ? add_run_flags(app) : add_verify_flags(app);
    add_switch(app, "json", "Print one JSON object");
    auto* negligible =
        add_value(app, "negligible", "P", "Leave up to this chance of an endless model unexplored");
    add_value(app, "value-range", "LOW:HIGH", "Bounds on the value of any state left out")
        ->needs(negligible);
    add_value(app, "threads", "N", "Use at most N threads");
    add_value(app, "max-states", "N", "Hold at most N states");
    add_value(app, "max-bytes", "N", "Use at most about N bytes of memory");
    app.callback([this, running, &problem] { execute(running, problem); });
  }

  void add_verb(bool running, const std::string& name, const std::string& meaning) {
    CLI::App* verb = app_.add_subcommand(name, meaning);
    if (single()) {
      if (running) verb->footer("To check the answer, put `verify` before the flags.");
      return add_problem(*verb, running, problems_[0]);
    }
    for (const Problem& problem : problems_) {
      add_problem(*verb->add_subcommand(problem.name, problem.question)->group("Problems"), running,
                  problem);
    }
    verb->require_subcommand(1);
  }

  void execute(bool running, const Problem& problem) {
    for (const Parameter& each : problem.parameters) parameters_.emplace(each.name, each.fallback);
    Settings settings = read_settings(Arguments(flags_));
    const AnyModel model = problem.make(Arguments(parameters_));
    if (running) return print_reply(answer(model, settings), settings);
    settings.request.arithmetic = arithmetic_of<double>();
    const Verification report = verify_session(model(settings.request), settings.inquiry);
    settings.json ? print_json(to_json(report)) : void(std::cout << report);
    status_ = report.ok() ? 0 : 1;
  }

  const std::vector<Problem>& problems_;
  CLI::App app_;
  Texts flags_;
  Texts parameters_;
  int status_ = 0;
};

template <class Catalog>
int command_main(int argc, const char* const* argv, const Catalog& problems) {
  const std::span all(argv, static_cast<std::size_t>(argc));
  const std::string path = all.empty() ? "probdp" : all[0];
  const std::string program = path.substr(path.find_last_of('/') + 1);
  // 10^18 steps can leave a chance far below MPFR's usual range.
  const mpfr_exp_t usual_least = mpfr_get_emin();
  mpfr_set_emin(mpfr_get_emin_min());
  int status = 2;
  try {
    const int done =
        CommandLine(problems, program).run({all.begin() + (all.empty() ? 0 : 1), all.end()});
    if (!std::cout.flush()) throw Error("the result could not be written to standard output");
    status = done;
  } catch (const std::bad_alloc&) {
    std::cerr << program << ": out of memory; make the job smaller\n";
  } catch (const std::exception& error) {
    std::cerr << program << ": " << error.what() << '\n';
  }
  mpfr_set_emin(usual_least);
  return status;
}

}  // namespace probdp::detail
