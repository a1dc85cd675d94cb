#pragma once

#include "probdp/judge/flags.hpp"
#include "probdp/judge/inquest.hpp"
#include "probdp/judge/main.hpp"
#include "probdp/judge/report.hpp"
#include "probdp/judge/test_files.hpp"
#include "probdp/judge/verdict.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail::judge {

/// Returns the exit status.
inline int judge_program(const Settings& settings, const Generator& generate) {
  const Work work = [&](TestId id) { return try_program(make_test(generate, id), settings); };
  Summary summary;
  std::optional<Outcome> failure;
  Workers(settings, work, "test").run(planned_tests(settings), [&](const Outcome& outcome) {
    if (outcome.verdict == Verdict::unjudged) reject_test(outcome);
    summary.add(outcome);
    if (outcome.verdict != Verdict::passed) failure = outcome;
    return !failure;
  });
  if (!failure) {
    print_success(summary);
    return 0;
  }
  Inquest inquest(settings, work, *failure);
  const auto print = [&] { print_failure(inquest.smallest(), inquest.hints(), summary, settings); };
  try {
    if (!settings.size) inquest.run();
  } catch (const Interrupted&) {
    print();
    throw;
  }
  print();
  return 1;
}

inline int follow_flags(const std::string& program, std::vector<std::string> words,
                        const Generator& generate) {
  const CommandLine line = split_command_line(std::move(words));
  if (line.flags.has("help")) {
    std::cout << help_text(program);
    return 0;
  }
  const Settings settings = read_settings(program, line);
  if (!settings.folder) return judge_program(settings, generate);
  TestFiles(settings).write(generate);
  return 0;
}

PROBDP_COMPILED_ONCE int judge_main(int argc, const char* const* argv, const Generator& generate) {
  std::vector<std::string> words(argv, argv + argc);
  if (words.empty()) words.emplace_back("judge");
  const std::string program = words[0];
  const auto complain = [&](std::string_view what) {
    std::cout.flush();
    std::cerr << program.substr(program.find_last_of('/') + 1) << ": " << what << '\n';
  };
  try {
    const int status = follow_flags(program, std::move(words), generate);
    finish_output();
    return status;
  } catch (const Interrupted& stop) {
    complain(stop.what());
    return stop.status();
  } catch (const std::exception& error) {
    complain(error.what());
    return 2;
  }
}

}  // namespace probdp::detail::judge
