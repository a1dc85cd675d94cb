// Seeded random cases against the oracles. Usage: PROGRAM FIRST_SEED COUNT [--every-method]
// With a COUNT of 1 it prints the case too.
#pragma once

#include <iomanip>
#include <iostream>
#include <probdp/solve/stepped/stencil/vector_kernel.hpp>

#include "check_claims.hpp"
#include "check_command.hpp"
#include "check_passages.hpp"
#include "check_paths.hpp"
#include "check_pull.hpp"

namespace net {

inline void check_impossible(Judge& judge, const Case& subject) {
  for (const auto question : {TableQuestion::pull, TableQuestion::push}) {
    judge.ask("an impossible event", {"is impossible"}, {},
              [&] { return subject.subject->table(question, judge.type, subject.options); });
  }
}

/// In double, and in one other type.
inline void check_seed(unsigned seed, const std::vector<Variant>& variants, Tally& tally,
                       bool prints) {
  Random random(seed);
  const Case subject(random, variants[seed % variants.size()]);
  if (prints) std::cout << subject;
  detail::tuning = random_tuning(random);
  std::optional<FlowOracle> flow;
  const bool is_plain_chain = !subject.has_choices && !subject.options.every_state;
  if (is_plain_chain) flow.emplace(subject.process(), subject.truth->steps());
  const Type other =
      random.one_of({Type::extended, Type::big_float, Type::rational, Type::modular});
  const Type for_command = random.one_in(2) || other == Type::extended ? Type::real : other;
  for (const Type type : {Type::real, other}) {
    Judge judge(tally, subject, type);
    judge.tolerance = subject.options.tolerance;
    judge.discounts_all = subject.process().discount == 0;
    if (subject.is_impossible) {
      check_impossible(judge, subject);
      continue;
    }
    const auto check_engines = [&](const Options& options) {
      PullCheck(judge, random, subject, options).run();
      if (flow) FlowCheck(judge, random, subject, *flow, options).run();
    };
    check_engines(subject.options);
    if (subject.truncating && judge.is_floating()) check_engines(*subject.truncating);
    if (subject.is_large || subject.options.every_state) continue;
    if (!subject.has_choices && random.one_in(3)) check_passage_times(judge, random, subject);
    PathCheck paths(judge, subject);
    paths.check_listing();
    paths.check_count();
    if (type == Type::real) {
      paths.check_searches();
      paths.check_findings();
    }
    if (type == for_command) CommandCheck(judge, random, subject).run();
    if (random.one_in(3)) ClaimsCheck(judge, random, subject).run();
  }
}

/// Whether this processor and this build have the method at all.
inline bool is_available(detail::Method method) {
  using enum detail::Method;
  detail::tuning = {};
  // These are for files, which tests/large.cpp draws.
  if (method == stored_search || method == swept_component) return false;
  if (method == vectors_32) return detail::may_use_32_byte_vectors();
  if (method == vectors_64 || method == realigned_vectors_64)
    return detail::may_use_64_byte_vectors();
#ifdef TESTS_HAVE_THREADS
  return true;
#else
  return method != threads;
#endif
}

inline void print_count(std::uint64_t count, std::string_view what) {
  std::cout << std::setw(12) << count << "  " << what << '\n';
}

/// Returns whether every method ran.
inline bool report(const Tally& tally, std::span<const std::uint64_t> runs) {
  bool all_ran = true;
  std::cout << "Runs of each method\n";
  for (std::size_t i = 0; i < runs.size(); ++i) {
    print_count(runs[i], detail::method_names.at(i));
    all_ran = all_ran && (runs[i] > 0 || !is_available(static_cast<detail::Method>(i)));
  }
  std::cout << "Questions answered\n";
  for (const auto& [question, count] : tally.answered) print_count(count, question);
  std::cout
      << "Questions and entries refused, each where the oracle allows it, by the error's words\n";
  for (const auto& [words, count] : tally.refused) print_count(count, words);
  std::cout << tally.numbers << " numbers compared; " << tally.simulations_off
            << " simulations missed\n";
  return all_ran;
}

inline int run(int argc, char** argv, const std::vector<Variant>& variants) {
  const std::vector<std::string> words(argv, argv + argc);
  const auto first = static_cast<unsigned>(std::stoul(words.at(1)));
  const auto count = static_cast<unsigned>(std::stoul(words.at(2)));
  std::array<std::uint64_t, detail::method_names.size()> runs{};
  detail::method_counts = &runs;
  Tally tally;
  unsigned failed = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    try {
      check_seed(seed, variants, tally, count == 1);
    } catch (const std::exception& error) {
      ++failed;
      std::cerr << "seed " << seed << ": " << error.what() << '\n';
    }
  }
  detail::method_counts = nullptr;
  const bool lacks_method = !report(tally, runs) && words.back() == "--every-method";
  // Ten times the share that their confidence allows.
  const bool simulations_fail =
      tally.simulations_off > 2 + tally.answered["command, simulation"] / 100;
  std::cout << count << " cases, " << failed << " failed"
            << (lacks_method ? "; a method never ran\n" : "\n");
  return failed == 0 && !lacks_method && !simulations_fail ? 0 : 1;
}

}  // namespace net
