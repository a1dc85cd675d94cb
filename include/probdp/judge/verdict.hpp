// Runs the program on one test, and gives the verdict on how it ended and on what it printed.
#pragma once

#include "probdp/judge/program.hpp"
#include "probdp/judge/test.hpp"
#include "probdp/judge/token.hpp"

namespace probdp::detail::judge {

inline constexpr std::size_t most_shown_input_bytes = 20'000;
/// Of an expected decimal.
inline constexpr long most_shown_digits = 20;

/// A program's output, word by word. Those far beyond the ones that are due are only counted.
struct Words {
  Words(std::string_view output, std::size_t most_kept) {
    for (std::string_view word = take_word(output); !word.empty(); word = take_word(output)) {
      if (count++ < most_kept) kept.push_back(word);
    }
  }

  std::vector<std::string_view> kept;
  std::size_t count = 0;
};

inline constexpr std::size_t most_shown_tokens = 6;

/// The tokens near `place`, of `count` in all. `text_at(i)` gives one.
std::string excerpt(std::size_t count, std::size_t place,
                    std::invocable<std::size_t> auto text_at) {
  constexpr std::size_t most_characters = 200;
  if (count == 0) return "(nothing)";
  const std::size_t first = place < most_shown_tokens ? 0 : place - most_shown_tokens / 2;
  const std::size_t end = std::min(first + most_shown_tokens, count);
  std::string text = first > 0 ? "..." : "";
  for (std::size_t i = first; i < end; ++i)
    text += (text.empty() ? "" : " ") + printable(text_at(i), most_characters);
  return end < count ? text + " ..." : text;
}

/// No right answer is this long, however many digits it prints.
inline std::size_t most_output_bytes(const Truth& truth) {
  constexpr std::size_t for_any_answer = std::size_t{16} << 20U;
  constexpr std::size_t for_each_token = 1000;
  std::size_t bytes = for_any_answer + for_each_token * truth.size();
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (truth[i].kind != Item::Kind::decimal) bytes += item_text(truth[i], 0).size();
  }
  return bytes;
}

/// The lesser of the absolute and the relative error, as either may meet the tolerance.
inline double tolerated_error(const Discrepancy& error) {
  return std::min(error.absolute, error.relative);
}

inline std::string error_text(const Comparison& comparison, const Settings& settings) {
  if (!comparison.error) return {};
  const Discrepancy& error = *comparison.error;
  std::string text = "off by " + decimal(error.absolute, 2);
  if (!comparison.is_approximate) return text;
  if (error.relative < error.absolute) text += " (relative " + decimal(error.relative, 2) + ')';
  return text + ", where " + shortest_decimal(settings.tolerance()) + " is allowed";
}

/// Measures every token, and describes the first wrong one. Returns its place, or 0.
inline std::size_t judge_tokens(const Words& words, Truth& truth, const Settings& settings,
                                Outcome& outcome) {
  std::size_t first_wrong = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const auto [verdict, comparison, clues] =
        judge_token(words.kept[i], truth, i, settings.leniency);
    if (comparison.is_approximate)
      outcome.error = std::max(outcome.error.value_or(0), tolerated_error(*comparison.error));
    if (verdict == Verdict::passed) continue;
    outcome.clues += clues;
    if (outcome.verdict != Verdict::passed) continue;
    first_wrong = i;
    outcome.verdict = verdict;
    outcome.remark = comparison.remark;
    outcome.detail = error_text(comparison, settings);
    if (truth.size() == 1) continue;
    const std::string which =
        "token " + std::to_string(i + 1) + " of " + std::to_string(truth.size());
    outcome.detail = outcome.detail.empty() ? which : which + " is " + outcome.detail;
  }
  return first_wrong;
}

/// Any fault that makes it pointless to compare the tokens.
inline void judge_run(const Run& run, std::size_t tokens, const Truth& truth,
                      const Settings& settings, Outcome& outcome) {
  if (run.end == Run::End::flooded) {
    outcome.verdict = Verdict::flood;
    outcome.detail = "it was stopped after " + std::to_string(run.output.size() >> 20U) + " MiB";
  } else if (run.end == Run::End::timed_out) {
    outcome.verdict = Verdict::time_out;
    outcome.detail = "it was stopped after " + shortest_decimal(settings.seconds) + " s";
  } else if (run.status != 0) {
    outcome.verdict = Verdict::crash;
    outcome.detail = ending_text(run.status);
  } else if (tokens != truth.size()) {
    outcome.verdict = tokens < truth.size() ? Verdict::too_few_tokens : Verdict::too_many_tokens;
    outcome.detail = std::to_string(tokens) + " in place of " + std::to_string(truth.size());
  }
}

inline Outcome try_program(Test test, const Settings& settings) {
  Truth& truth = test.truth;
  const Run run =
      run_program(settings.solution, test.input, settings.seconds, most_output_bytes(truth));
  const Words words(run.output, truth.size() + most_shown_tokens);
  Outcome outcome{{.seconds = run.seconds, .input_bytes = test.input.size()}};
  judge_run(run, words.count, truth, settings, outcome);
  const std::size_t place =
      outcome.verdict == Verdict::passed ? judge_tokens(words, truth, settings, outcome) : 0;
  const auto expected = [&](long digits) {
    return excerpt(truth.size(), place, [&](std::size_t i) { return item_text(truth[i], digits); });
  };
  constexpr long digits_that_tell_answers_apart = 8;
  outcome.input_hash = std::hash<std::string>()(test.input);
  outcome.answer_hash = std::hash<std::string>()(expected(digits_that_tell_answers_apart));
  if (outcome.verdict == Verdict::passed) return outcome;

  if (test.input.empty()) outcome.remark = empty_input_advice;
  outcome.input = test.input.substr(0, most_shown_input_bytes);
  outcome.expected = expected(most_shown_digits);
  outcome.got = excerpt(words.count, place, [&](std::size_t i) { return words.kept[i]; });
  outcome.errors = run.errors;
  return outcome;
}

}  // namespace probdp::detail::judge
