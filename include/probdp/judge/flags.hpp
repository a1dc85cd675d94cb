// Reads the judge's command line. The library may not need CLI11, so this is libc's getopt_long.
#pragma once

#include <getopt.h>

#include <iostream>

#include "probdp/command/arguments.hpp"
#include "probdp/io/suggestion.hpp"
#include "probdp/judge/posix.hpp"
#include "probdp/judge/settings.hpp"
#include "probdp/platform/processes.hpp"

namespace probdp::detail::judge {

struct Flag {
  const char* name;
  std::string_view value;  // empty if it takes none
  std::string_view meaning;
};

inline constexpr std::array<Flag, 10> all_flags{{
    {"tests", "N", "How many tests (200)"},
    {"max-size", "S", "The size of the last test; sizes rise evenly from 1 (100)"},
    {"seed", "K", "Another seed gives other tests (1)"},
    {"size", "S", "Only the test that a failure names by this size and its --seed"},
    {"tolerance", "T", "The absolute or relative error allowed in a decimal (1e-9)"},
    {"seconds", "S", "The time limit for each run of the program (5)"},
    {"jobs", "N", "How many tests to run at once (one for each core)"},
    {"write", "DIR", "Write the tests there as 001.in, 001.ans and so on, and run no program"},
    {"decimals", "N", "With --write, round answers to N places (3 beyond the tolerance)"},
    {"help", "", "Print this"},
}};

inline std::string help_text(const std::string& name) {
  std::string text =
      "Runs a program on random tests, and checks what it prints.\n\nUsage: " + name +
      " [FLAGS] [--] PROGRAM [ARGUMENTS]\n       " + name + " [FLAGS] --write DIR\n\n";
  for (const auto& [flag, value, meaning] : all_flags) {
    const std::string usage = std::string("  --").append(flag).append(" ").append(value);
    text += padded(usage, 18).append(meaning) + '\n';
  }
  return text +
         "\nThe exit status is 0 if every test passes, 1 if one fails, and 2 for any other "
         "fault.\n";
}

inline std::vector<std::string> flag_names() {
  std::vector<std::string> names;
  names.reserve(all_flags.size());
  for (const Flag& flag : all_flags) names.push_back(std::string("--") + flag.name);
  return names;
}

struct CommandLine {
  Arguments flags;
  std::vector<std::string> solution;
};

/// Words after the program are its own, which is easy to overlook.
inline void note_misplaced_flag(const std::vector<std::string>& solution) {
  const auto flag = std::ranges::find_first_of(solution, flag_names());
  if (flag == solution.end()) return;
  std::cerr << "note: " << *flag << " goes to the program; to give it to the judge, put it first\n";
}

/// The flags end at "--", or at the first word that is neither a flag nor its value.
inline CommandLine split_command_line(std::vector<std::string> words) {
  std::vector<option> options;
  options.reserve(all_flags.size() + 1);
  for (const Flag& flag : all_flags) {
    const int takes = flag.value.empty() ? no_argument : required_argument;
    options.push_back({flag.name, takes, nullptr, 0});
  }
  options.push_back({});

  const std::vector<char*> argv = as_argv(words);
  const auto argc = static_cast<int>(words.size());
  std::map<std::string, std::string> texts;
  optind = 0;  // forget any command line that the caller has read
  for (;;) {
    const auto place = static_cast<std::size_t>(std::max(optind, 1));
    int which = 0;
    // "+" stops at the program, and ":" leaves the messages to us.
    const int found = getopt_long(argc, argv.data(), "+:h", options.data(), &which);
    if (found == -1) break;
    if (found == ':') throw Error(printable(words[place]) + " needs a value; see --help");
    if (found == '?') {
      throw Error("there is no flag " + in_quotes(words[place]) + "; " +
                  suggestion(words[place].substr(0, words[place].find('=')), flag_names()));
    }
    const char* name = found == 'h' ? "help" : all_flags.at(static_cast<std::size_t>(which)).name;
    texts[name] = optarg != nullptr ? optarg : "";
  }
  CommandLine line{Arguments(texts), {words.begin() + optind, words.end()}};
  if (words[static_cast<std::size_t>(optind - 1)] != "--") note_misplaced_flag(line.solution);
  return line;
}

inline void read_tests(const Arguments& given, Settings& settings) {
  constexpr int most_tests = 1'000'000;
  constexpr int greatest_size = std::numeric_limits<int>::max();
  constexpr int most_jobs = 256;
  if (given.has("tests")) settings.tests = given.whole("tests", 1, most_tests);
  if (given.has("max-size")) settings.max_size = given.whole("max-size", 1, greatest_size);
  if (given.has("size")) settings.size = given.whole("size", 1, greatest_size);
  if (given.has("seed")) settings.seed = given.whole<std::uint64_t>("seed", 0, ~std::uint64_t{0});
  settings.jobs = given.has("jobs") ? given.whole("jobs", 1, most_jobs)
                                    : std::clamp(usable_cores(), 1, most_jobs);
  if (settings.size && (given.has("tests") || given.has("max-size")))
    throw Error("--size asks for one test; leave out --tests and --max-size");
}

inline void read_limits(const Arguments& given, Settings& settings) {
  if (given.has("tolerance")) {
    const Rational tolerance = given.number("tolerance");
    if (tolerance < 0 || tolerance >= 1)
      given.reject("tolerance", "from 0 to below 1, such as 1e-6");
    settings.leniency = {Tolerance::as_judges(nearest_double(tolerance))};
  }
  if (given.has("seconds")) {
    constexpr int most_seconds = 1'000'000;
    const Rational seconds = given.number("seconds");
    if (seconds <= 0 || seconds > most_seconds)
      given.reject("seconds", "above 0 and at most " + std::to_string(most_seconds));
    settings.seconds = nearest_double(seconds);
  }
  for (const std::string name : {"tolerance", "seconds"}) {
    if (given.has(name))
      settings.verdict_flags.insert(settings.verdict_flags.end(), {"--" + name, given.text(name)});
  }
}

inline void read_task(const Arguments& given, Settings& settings) {
  constexpr int most_decimals = 300;
  if (given.has("write")) settings.folder = given.text("write");
  if (given.has("decimals")) settings.decimals = given.whole("decimals", 0, most_decimals);
  if (settings.folder && (settings.folder->empty() || settings.folder->starts_with("--")))
    given.reject("write", "a folder");
  if (settings.folder && !settings.solution.empty())
    throw Error("--write runs no program; leave out " + in_quotes(settings.solution[0]));
  if (settings.folder) return;
  if (settings.decimals) throw Error("--decimals needs --write; to judge, give --tolerance");
  if (settings.solution.empty()) {
    throw Error("name the program to judge, as in `" + settings.name +
                " ./solution`, or give --write DIR; see --help");
  }
}

inline Settings read_settings(const std::string& name, const CommandLine& line) {
  Settings settings{.name = name, .solution = line.solution};
  read_tests(line.flags, settings);
  read_limits(line.flags, settings);
  read_task(line.flags, settings);
  return settings;
}

}  // namespace probdp::detail::judge
