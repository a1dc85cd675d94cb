// An answer as text, ready to be printed in any form.
#pragma once

#include "probdp/command/settings.hpp"

namespace probdp::detail {

struct TableRow {
  std::string key;
  AnswerText number;
  std::string action = {};
  /// For the picture. `number` may be a residue, or beyond a double.
  std::vector<std::int64_t> position = {};
  double approximate = 0;
  bool in_space = true;
};

struct Reply {
  AnswerText number;
  std::string method;
  std::uint64_t states = 0;
  bool tight = true;
  std::optional<Simulation> simulation = std::nullopt;
  std::array<std::string, 2> headings = {};  // of the table; empty if there is none
  std::vector<TableRow> table = {};
  /// What the table is, where no flag asked for one.
  std::string remark = {};
  std::optional<std::vector<std::pair<std::string, std::string>>> policy = std::nullopt;
  std::vector<std::string> path = {};
  std::vector<std::string> trace = {};
  /// For standard error.
  std::vector<std::string> notes = {};
  /// If not, the answer may be that of a policy which misses the best mean by a hair.
  bool policy_is_proven = true;
};

inline constexpr std::size_t most_traced = 1000;

[[noreturn]] inline void reject_long_trace() {
  throw LimitError(
      "a trace is for small inputs, of up to 1000 states over all steps; use smaller parameters, "
      "or --table");
}

inline AnswerText text_of(const Answer& answer, const Settings& settings) {
  return answer_text(answer, settings.digits, settings.inexact());
}

inline TableRow table_row(std::string key, Answer answer, const Settings& settings) {
  auto* estimate = std::get_if<Estimate>(&answer);
  if (estimate != nullptr && estimate->least_size().zero() && estimate->lower < 0.0)
    estimate->value = 0.0;
  TableRow row{std::move(key), text_of(answer, settings)};
  if (!std::holds_alternative<Residue>(answer))
    row.approximate = as_estimate(answer).value.to<double>();
  return row;
}

inline TableRow state_row(const Source& source, Node state, Answer answer,
                          const Settings& settings) {
  TableRow row = table_row(source.name(state), std::move(answer), settings);
  row.position = source.position(state);
  row.in_space = source.in_space(state);
  return row;
}

/// A count or a distance in the arithmetic asked for.
inline Answer whole_answer(std::integral auto x, const Settings& settings) {
  const std::uint64_t prime = settings.problem.arithmetic.prime;
  return prime != 0 ? Answer(Residue{residue_of(Rational(x), prime)}) : Rational(x);
}

}  // namespace probdp::detail
