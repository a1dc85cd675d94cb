// Prints the judge's verdict.
#pragma once

#include <iostream>
#include <set>

#include "probdp/judge/outcome.hpp"
#include "probdp/verify/report.hpp"

namespace probdp::detail::judge {

/// Of the planned tests, as far as they were run.
struct Summary {
  Measures last = {};
  double most_seconds = 0;
  std::optional<double> greatest_error = std::nullopt;
  std::set<std::size_t> inputs = {};  // by their hashes
  std::set<std::size_t> answers = {};

  void add(const Measures& test) {
    inputs.insert(test.input_hash);
    answers.insert(test.answer_hash);
    last = test;
    most_seconds = std::max(most_seconds, test.seconds);
    greatest_error = std::max(greatest_error, test.error);
  }
};

inline void print_success(const Summary& summary) {
  const TestId& last = summary.last.test;
  std::cout << "passed " << count_of(static_cast<std::size_t>(last.number), "test")
            << ", up to size " << last.size << '\n';
  field(std::cout, "  variety") << count_of(summary.inputs.size(), "different input") << ", with "
                                << count_of(summary.answers.size(), "different answer") << '\n';
  if (const std::optional<double> error = summary.greatest_error)
    field(std::cout, "  error") << "at most " << decimal(*error, 2, MPFR_RNDU) << '\n';
  field(std::cout, "  slowest") << std::lround(std::ceil(summary.most_seconds * 1000)) << " ms\n";
}

inline const char* verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::wrong_answer: return "wrong answer";
    case Verdict::not_a_number: return "output that is no number";
    case Verdict::nan: return "nan in the output";
    case Verdict::inf: return "inf in the output";
    case Verdict::too_few_tokens: return "too few tokens";
    case Verdict::too_many_tokens: return "too many tokens";
    case Verdict::crash: return "crash";
    case Verdict::time_out: return "time-out";
    case Verdict::flood: return "too much output";
    default: return "no failure";
  }
}

/// A word that a POSIX shell reads back as this text.
inline std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    return is_letter || std::string_view("0123456789%+,-./:@_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return '\'' + replaced(text, "'", R"('\'')") + '\'';
}

inline std::string repeating_command(const TestId& test, const Settings& settings) {
  std::string command = shell_word(settings.name) + ' ' + flags_for(test);
  for (const std::string& word : settings.verdict_flags) command += ' ' + shell_word(word);
  command += " --";
  for (const std::string& word : settings.solution) command += ' ' + shell_word(word);
  return command;
}

/// Each line of `text`, with no control character that a terminal would obey. Tabs stay.
inline void print_lines(const std::string& text, std::string_view indent) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::cout << indent;
    for (std::string_view rest = line;;) {
      const std::size_t tab = rest.find('\t');
      std::cout << printable(rest.substr(0, tab)) << (tab == std::string_view::npos ? '\n' : '\t');
      if (tab == std::string_view::npos) break;
      rest.remove_prefix(tab + 1);
    }
  }
}

inline void print_input(const Outcome& failure) {
  std::cout << (failure.input.empty() ? "\ninput (empty)\n" : "\ninput\n");
  print_lines(failure.input, "");
  if (failure.input.size() < failure.input_bytes) {
    std::cout << "(and " << failure.input_bytes - failure.input.size() << " more bytes; "
              << flags_for(failure.test) << " --write DIR gives the whole file)\n";
  }
  std::cout << '\n';
}

/// `summary` ends at the first failure, and `failure` is the smallest that was found.
inline void print_failure(const Outcome& failure, const std::vector<std::string>& hints,
                          const Summary& summary, const Settings& settings) {
  std::cout << verdict_name(failure.verdict) << (failure.detail.empty() ? "" : ": ")
            << failure.detail << '\n';
  print_input(failure);
  field(std::cout, "expected") << failure.expected << '\n';
  field(std::cout, "got") << failure.got << '\n';
  if (!failure.errors.empty()) {
    std::cout << "stderr\n";
    print_lines(failure.errors, "  ");
  }
  for (const std::string& hint : hints) field(std::cout, "hint") << hint << '\n';
  if (!settings.size) {
    const Measures& first = summary.last;
    field(std::cout, "first seen") << "on test " << first.test.number << " of " << settings.tests
                                   << ", at size " << first.test.size;
    if (first.verdict != failure.verdict) std::cout << " (" << verdict_name(first.verdict) << ')';
    std::cout << '\n';
  }
  field(std::cout, "seed") << failure.test.seed << ", at size " << failure.test.size << '\n';
  field(std::cout, "repeat") << repeating_command(failure.test, settings) << '\n';
}

}  // namespace probdp::detail::judge
