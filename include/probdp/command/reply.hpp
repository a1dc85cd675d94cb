// An answer, ready to be printed in any form.
#pragma once

#include "probdp/command/table_view.hpp"

namespace probdp::detail {

/// The chance of each state after each number of steps, from 0 to `steps`.
struct Course {
  std::vector<std::string> states;
  std::size_t steps = 0;
  std::function<Answer(std::size_t step, std::size_t state)> chance;
};

struct ClosedClass {
  /// Of entering it.
  Answer chance;
  /// Each state's share of the time, in a run that has.
  std::vector<std::pair<std::string, Answer>> shares = {};
};

struct Reply {
  AnswerText number;
  std::string method;
  std::uint64_t states = 0;
  bool tight = true;
  std::optional<Simulation> simulation = std::nullopt;
  std::array<std::string, 2> headings = {};  // of the table; empty if there is none
  TableView table = {};
  /// What the table is, where no flag asked for one.
  std::string remark = {};
  /// Its rows have keys and actions.
  std::optional<TableView> policy = std::nullopt;
  std::vector<std::string> path = {};
  std::vector<std::string> trace = {};
  /// For standard error.
  std::vector<std::string> notes = {};
  /// If not, the answer may be that of a policy which misses the best mean by a hair.
  bool policy_is_proven = true;
  std::optional<Course> course = std::nullopt;
  std::vector<ClosedClass> classes = {};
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

inline Answer answer_in(const Arithmetic& arithmetic, const Rational& x) {
  if (arithmetic.kind == Arithmetic::Kind::floating)
    return Estimate::of(x, std::max(arithmetic.bits, Wide::least_bits));
  return arithmetic.prime != 0 ? Answer(Residue{residue_of(x, arithmetic.prime)}) : x;
}

/// A count or a distance in the arithmetic asked for.
inline Answer whole_answer(std::integral auto x, const Settings& settings) {
  const std::uint64_t prime = settings.problem.arithmetic.prime;
  return prime != 0 ? Answer(Residue{residue_of(Rational(x), prime)}) : Rational(x);
}

}  // namespace probdp::detail
