// Reads a command line, and runs its verb.
#pragma once

#include <filesystem>

#include "probdp/command/file_verbs.hpp"
#include "probdp/command/flags.hpp"
#include "probdp/io/suggestion.hpp"

namespace probdp::detail {

class CommandLine {
 public:
  CommandLine(const std::vector<CatalogEntry>& problems, std::string program, Respell respell)
      : problems_(problems),
        app_(single() ? problems[0].question
                      : "Probability dynamic programming, with proven bounds or exactly.",
             std::move(program)) {
    flags_.file.respell = respell;
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.set_help_flag("-h,--help", "Print this; after a command or a problem, print its flags");
    app_.set_version_flag("--version", "probdp " + std::string(version), "Print the version");
    app_.require_subcommand(1);
    if (!single()) add_list_and_explain();
    add_verb({"run", add_run_flags, run_entry},
             single() ? "Solve the model (the default)" : "Solve a problem of the catalog");
    add_verb({"verify", add_verify_flags, verify_entry},
             "Check your own answer, or the floating-point one, against the true value");
    CLI::App& exporting = add_verb({"export", add_export_flags, export_entry},
                                   "Write the states and transitions to a file");
    if (single()) return;
    app_.footer(examples);
    add_file_verb(*exporting.add_subcommand(any_file, "Convert any file that solve reads"),
                  add_export_file_flags, export_file);
    add_file_verb(
        *app_.add_subcommand("solve", "Solve a Markov chain or a decision process from a file"),
        add_solve_flags, solve_file);
  }

  int run(std::vector<std::string> words) {
    single() ? supply_verb(words) : check_names(words);
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ExtrasError&) {
      const std::string word = app_.remaining(true).at(0);
      throw Error(in_quotes(word) + " is not expected here; " + advice_on_extra(word));
    } catch (const CLI::ParseError& error) {
      throw Error(std::string(error.what()) + "; add --help to see what is accepted");
    }
    return status_;
  }

 private:
  static constexpr const char* examples =
      "Examples:\n"
      "  probdp run knight --n 8 --k 30 --exact\n"
      "  probdp verify new21 --n 21 --k 17 --w 10 --claim 0.73278 --tolerance 1e-5\n"
      "  probdp solve examples/data/customers.csv --target upgrade";
  static constexpr const char* sweep_help =
      "\nTo sweep a parameter, write it as FIRST:LAST:STEP; --plot then draws the curve.";
  static constexpr const char* verb_names = "list, explain, run, verify, solve or export";
  /// Among the problems of export, this one stands for a file.
  static constexpr const char* any_file = "FILE";

  using FlagAdder = void (*)(CLI::App&, GivenFlags&);

  struct Verb {
    std::string name;
    FlagAdder add_flags;
    int (*execute)(const CatalogEntry&, const Arguments& parameters, Settings);
  };

  bool single() const { return problems_[0].name.empty(); }

  static void supply_verb(std::vector<std::string>& words) {
    if (words.empty() || (words[0].starts_with('-') && words[0] != "--version")) {
      words.insert(words.begin(), "run");
    }
  }

  std::string advice_on_extra(const std::string& word) const {
    const CLI::App* verb = &app_;
    while (!verb->get_subcommands().empty()) verb = verb->get_subcommands().front();
    std::vector<std::string> flags;
    for (const CLI::Option* option : verb->get_options()) {
      for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
    }
    if (const std::string* close = closest_name(word, flags); close && word.starts_with("--"))
      return "did you mean " + *close + "?";
    if (NumeralScanner(word).try_scan())
      return "write a list with commas and no spaces, as in 1,2,3";
    return "add --help to see what is accepted";
  }

  bool is_problem(const std::string& word) const {
    return std::ranges::count(problems_, word, &CatalogEntry::name) != 0;
  }

  /// CLI11 would only say that a word was unexpected. It is also told when export is of a file.
  void check_names(std::vector<std::string>& words) const {
    const std::string verb = words.empty() ? "" : words[0];
    if (verb.empty())
      throw Error(std::string("name a command: ") + verb_names + "; --help has examples");
    if (verb.starts_with('-') || verb == "list" || verb == "solve") return;
    if (is_problem(verb)) throw Error("put a command before the problem, as in `run " + verb + "`");
    if (verb != "run" && verb != "verify" && verb != "explain" && verb != "export") {
      throw Error("unknown command " + in_quotes(verb) + "; use " + verb_names);
    }
    const std::string subject = words.size() > 1 ? words[1] : "";
    if (is_problem(subject) || subject == "--help" || subject == "-h") return;
    const bool is_flag = subject.size() > 1 && subject.starts_with('-');
    const bool has_problem_later =
        std::ranges::any_of(words, [&](auto& word) { return is_problem(word); });
    if (verb == "export" && (is_flag ? !has_problem_later : may_be_file(subject))) {
      words.insert(words.begin() + 1, any_file);
      return;
    }
    std::string names;
    for (const CatalogEntry& entry : problems_) names += (names.empty() ? "" : ", ") + entry.name;
    const std::string kind = verb == "export" ? "problem or file" : "problem";
    throw Error((subject.empty() || is_flag ? "name a " + kind + " right after '" + verb + "'"
                                            : "unknown " + kind + " " + in_quotes(subject)) +
                "; the problems are " + names);
  }

  static bool may_be_file(const std::string& word) {
    std::error_code ignored;
    return word == "-" || word == any_file || word.find_first_of("./") != std::string::npos ||
           std::filesystem::exists(word, ignored);
  }

  Settler settler_for(const CLI::App& parsed) {
    for (const CLI::Option* option : parsed.parse_order())
      flags_.names.insert(option->get_single_name());
    return Settler(flags_);
  }

  void add_entry(CLI::App& app, const Verb& verb, const CatalogEntry& entry) {
    for (const auto& [name, meaning, fallback] : entry.parameters) {
      const auto store = [this, &key = name](const std::string& text) { parameters_[key] = text; };
      app.add_option_function<std::string>("--" + name, store, meaning)
          ->type_name("X")
          ->required(fallback.empty())
          ->default_str(fallback)
          ->group(parameter_flags);
    }
    verb.add_flags(app, flags_);
    hide_help_flag(app);
    app.callback([this, verb, &app, &entry] {
      for (const Parameter& each : entry.parameters) parameters_.emplace(each.name, each.fallback);
      const Twin twin = verb.name == "export" ? Twin::absent : entry.twin;
      status_ = verb.execute(entry, Arguments(parameters_), settler_for(app).settings(twin));
    });
  }

  CLI::App& add_verb(const Verb& verb, const std::string& meaning) {
    CLI::App& app = *app_.add_subcommand(verb.name, meaning);
    if (single()) {
      if (verb.name == "run") {
        app.footer(std::string(sweep_help) +
                   "\nTo check an answer or write the model to a file, see `verify --help` and "
                   "`export --help`.");
      }
      add_entry(app, verb, problems_[0]);
      return app;
    }
    for (const CatalogEntry& entry : problems_) {
      CLI::App* one = app.add_subcommand(entry.name, entry.question)->group("Problems");
      if (verb.name == "run") one->footer(sweep_help);
      add_entry(*one, verb, entry);
    }
    return *app.require_subcommand(1);
  }

  void add_file_verb(CLI::App& app, FlagAdder add_flags, int (*execute)(FileRequest, Settings)) {
    add_flags(app, flags_);
    hide_help_flag(app);
    app.callback([this, &app, execute] {
      Settler settler = settler_for(app);
      status_ = execute(settler.file(), settler.settings());
    });
  }

  void add_list_and_explain() {
    CLI::App* list = app_.add_subcommand("list", "Name the problems and their parameters");
    add_json_flag(*list, flags_);
    list->callback([this] { print_catalog(problems_, flags_.settings.json); });

    CLI::App* explain =
        app_.add_subcommand("explain", "Give a problem's pattern, recurrence, cost and source");
    for (const CatalogEntry& entry : problems_) {
      CLI::App* one = explain->add_subcommand(entry.name, entry.question)->group("Problems");
      add_json_flag(*one, flags_);
      one->callback([this, &entry] { print_lesson(entry, flags_.settings.json); });
    }
    explain->require_subcommand(1);
  }

  const std::vector<CatalogEntry>& problems_;
  CLI::App app_;
  GivenFlags flags_;
  /// A problem reads its own, as any may be a sweep.
  std::map<std::string, std::string> parameters_;
  int status_ = 0;
};

}  // namespace probdp::detail
