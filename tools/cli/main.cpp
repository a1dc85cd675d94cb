// Reads the command line.
#include <CLI/CLI.hpp>
#include <iostream>

#include "actions.hpp"

namespace probdp::cli {
namespace {

using Texts = std::map<std::string, std::string>;

/// Values stay text until our own parser reads them: CLI11 would take 010 for 8.
CLI::Option* add_text(CLI::App& app, Texts& texts, const std::string& name, const std::string& type,
                      const std::string& meaning) {
  const auto store = [&texts, name](const std::string& text) { texts[name] = text; };
  return app.add_option_function<std::string>("--" + name, store, meaning)->type_name(type);
}

void add_flags(CLI::App& app, bool running, Settings& settings, Texts& texts) {
  if (running) {
    auto* exact = app.add_flag("--exact", settings.exact, "Answer with an exact fraction");
    auto* digits = add_text(app, texts, "digits", "N", "Answer with N proven digits");
    auto* mod = add_text(app, texts, "mod", "P", "Answer modulo the prime P");
    exact->excludes(digits)->excludes(mod);
    digits->excludes(mod);
    add_text(app, texts, "engine", "NAME", "push, pull or paths");
  }
  add_text(app, texts, "expect", "WHAT",
           "steps or reward: its expected total until the process stops");
  app.add_flag("--json", settings.json, "Print one JSON object");
  add_text(app, texts, "threads", "N", "Use at most N threads");
  add_text(app, texts, "max-states", "N", "Hold at most N states");
  add_text(app, texts, "max-bytes", "N", "Use at most about N bytes of memory");
}

void read_flags(const Texts& texts, Settings& settings) {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  const Arguments given(texts);
  const auto read = [&]<class T>(const std::string& name, T& into, T least, T greatest) {
    if (texts.contains(name)) into = given.whole(name, least, greatest);
  };
  read("digits", settings.digits, 1L, 100'000L);
  read("mod", settings.prime, std::uint64_t{0}, most);
  read("threads", settings.options.threads, 1, 256);
  read("max-states", settings.options.max_states, std::uint64_t{1}, most);
  read("max-bytes", settings.options.max_bytes, std::uint64_t{1}, most);
  if (texts.contains("mod") && !detail::is_prime(settings.prime)) {
    given.reject("mod", "a prime, such as 998244353 or 1000000007");
  }
  if (texts.contains("expect")) {
    const std::string& what = given.text("expect");
    if (what != "steps" && what != "reward") given.reject("expect", "steps or reward");
    settings.question = what == "steps" ? detail::Question::steps : detail::Question::reward;
    settings.options.must_stop = true;
  }
  if (!texts.contains("engine")) return;
  for (const auto engine : {detail::Engine::push, detail::Engine::pull, detail::Engine::paths}) {
    if (given.text("engine") == detail::engine_name(engine)) settings.engine = engine;
  }
  if (!settings.engine) given.reject("engine", "push, pull or paths");
}

/// The problem that follows `run` or `verify`. CLI11 would only say that a word was unexpected.
void check_problem_name(std::span<char*> words, const std::vector<Problem>& problems) {
  const auto word = [&](std::size_t i) { return std::string(i < words.size() ? words[i] : ""); };
  if (word(1) != "run" && word(1) != "verify") {
    if (word(1).empty() || word(1) == "list" || word(1).starts_with('-')) return;
    throw Error("unknown command '" + word(1) + "'; the commands are list, run and verify");
  }
  std::string names;
  for (const Problem& problem : problems) {
    if (word(2) == problem.name || word(2) == "--help" || word(2) == "-h") return;
    names += (names.empty() ? "" : ", ") + problem.name;
  }
  const bool missing = word(2).empty() || word(2).starts_with('-');
  throw Error((missing ? "name a problem right after '" + word(1) + "'"
                       : "unknown problem '" + word(2) + "'") +
              "; the problems are " + names);
}

int dispatch(std::span<char*> words) {
  const std::vector<Problem> problems = catalog();
  check_problem_name(words, problems);
  CLI::App app("Probability dynamic programming, with proven bounds or exactly.", "probdp");
  app.set_version_flag("--version", "probdp " + std::string(version));
  app.require_subcommand(1);
  Settings settings;
  Texts flags;
  Texts parameters;
  int status = 0;

  auto* listing = app.add_subcommand("list", "Name the problems and their parameters");
  listing->add_flag("--json", settings.json, "Print one JSON object");
  listing->callback([&] { status = list(problems, settings.json); });
  for (const bool running : {true, false}) {
    auto* verb = running ? app.add_subcommand("run", "Solve a problem")
                         : app.add_subcommand("verify", "Compare the double with the exact value");
    verb->require_subcommand(1)->footer("For the flags: probdp " + verb->get_name() +
                                        " PROBLEM --help");
    for (const Problem& problem : problems) {
      auto* command = verb->add_subcommand(problem.name, problem.question)->group("Problems");
      command->footer("");
      for (const auto& [name, meaning, fallback] : problem.parameters) {
        add_text(*command, parameters, name, "X", meaning)
            ->required(fallback.empty())
            ->default_str(fallback.size() < 20 ? fallback : "")
            ->group("Parameters");
      }
      add_flags(*command, running, settings, flags);
      command->callback([&, running] {
        for (const Parameter& each : problem.parameters)
          parameters.emplace(each.name, each.fallback);
        read_flags(flags, settings);
        status = (running ? run : verify)(problem.make(Arguments(parameters)), settings);
      });
    }
  }
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; add --help to see what is accepted");
  }
  return status;
}

}  // namespace
}  // namespace probdp::cli

int main(int argc, char** argv) {
  try {
    const int status = probdp::cli::dispatch({argv, static_cast<std::size_t>(argc)});
    if (!std::cout.flush())
      throw probdp::Error("the result could not be written to standard output");
    return status;
  } catch (const std::bad_alloc&) {
    std::cerr << "probdp: out of memory; make the job smaller\n";
  } catch (const std::exception& error) {
    std::cerr << "probdp: " << error.what() << '\n';
  }
  return 2;
}
