// What is asked of the solvers, with no model type and no number type.
#pragma once

#include "probdp/solve/options.hpp"
#include "probdp/source/view.hpp"

namespace probdp::detail {

enum class Engine : std::uint8_t { push, pull, paths };

/// What is wanted of a process. Pull gives the first two, and push all but the second.
enum class Goal : std::uint8_t {
  value,
  variance,
  stops,     // the chance of stopping in each state
  times,     // the chance of stopping after each number of steps; needs a step limit
  visits,    // the expected number of times in each state
  long_run,  // the share of the time in each state, in the limit; ignores the step limit
};

struct Arithmetic {
  enum class Kind : std::uint8_t { floating, exact, modular };
  Kind kind = Kind::floating;
  long bits = std::numeric_limits<double>::digits;  // to work with at first
  std::uint64_t prime = 0;
  /// The answer must fit a type of `bits` bits that spans 2^least_power to 2^greatest_power, so no
  /// refining reaches beyond that.
  bool bounded_type = false;
  long least_power = 0;
  long greatest_power = 0;
};

/// A plain value: to ask something else of the same source, change a copy. Nodes keep their meaning
/// from one solve to the next, until a push under a step limit.
struct Problem {
  std::shared_ptr<const Source> source = nullptr;
  Engine engine = Engine::pull;
  Arithmetic arithmetic = {};
  Options options = {};
  Goal goal = Goal::value;
  Question question = Question::value;

  /// Replaces `options.tolerance`, for one that a double cannot hold.
  std::optional<Wide> fine_tolerance = std::nullopt;
  /// Every entry of the table is part of the answer, and held to the tolerance.
  bool whole_table = false;
  /// The same, for the tables that a distribution is made from.
  bool lists_chances = true;
  /// Fill in `Solution::loop`.
  bool names_loop = false;
  /// The chance that a list of values without end may leave out.
  double unlisted = 1e-13;
  /// In the Monitor's units of work.
  double budget = std::numeric_limits<double>::infinity();

  /// Lets the model's `bounds` stand for states.
  bool shortcuts = true;
  /// Lets exact modes take floating-point inputs at their binary values.
  bool binary_inputs = false;
  /// Counts every payoff and reward by its size, which gives the scale for the tolerance.
  bool absolute = false;
  /// Lets large components be solved by value iteration, whose bounds are wider.
  bool iterates = true;
  /// It must outlive the solve.
  const Frontier* frontier = nullptr;
  /// What must_stop makes of a run that never stops; 0 if that is still to be found.
  int endless_sign = 0;

  /// Decisions that an earlier solve of the same source made, to follow.
  std::shared_ptr<const Policy> policy = nullptr;
  /// False if `policy` is only best to within the bounds of its value.
  bool policy_is_proven = true;
  /// Following `policy` into a doubtful decision throws Doubt.
  bool proven_only = false;
  /// Keep the decisions of every step, whatever `keep_steps` says.
  bool keep_policy = false;
  /// The policy is to be followed, so it must be the best and not just within the bounds of it.
  bool proves_policy = false;

  std::optional<std::int64_t> steps() const {
    if (goal == Goal::long_run) return std::nullopt;
    return options.steps ? options.steps : source->shape().steps;
  }
  bool has_choices() const { return source->shape().choices && !policy; }
  bool is_floating() const { return arithmetic.kind == Arithmetic::Kind::floating; }
  Wide tolerance() const { return fine_tolerance ? *fine_tolerance : Wide(options.tolerance); }
  bool drops_mass() const { return options.negligible > 0 && engine == Engine::push && steps(); }

  /// Push under a step limit, where the model allows it, as it holds the least; otherwise pull.
  Engine usual_engine() const { return steps() && !has_choices() ? Engine::push : Engine::pull; }

  /// The rows under `asked`, for code that reads them itself.
  ViewRules rules(Question asked) const {
    return {.question = asked,
            .exact_only = !is_floating() && !binary_inputs,
            .policy = policy.get(),
            .proven_only = proven_only,
            .frontier = frontier};
  }
};

inline void check_truncation(const Problem& problem) {
  const Options& options = problem.options;
  if (!(options.negligible >= 0 && options.negligible < 1)) {
    throw Error("negligible must be a chance from 0 to below 1, such as 1e-12");
  }
  if (options.value_range && options.value_range->lower > options.value_range->upper) {
    throw Error("value_range must be Bounds{lower, upper}, with the lower end first");
  }
  if (options.negligible == 0) return;
  if (!problem.is_floating()) {
    throw Error(
        "an exact answer cannot leave out negligible mass; use floating point, or a step limit");
  }
  const Goal goal = problem.goal;
  if (goal == Goal::variance || goal == Goal::visits || goal == Goal::long_run) {
    throw Error(
        "no finite bound on this follows from a truncated model; set a step limit, or make "
        "far states absorbing, in place of negligible");
  }
}

/// Throws if it asks for what makes no sense.
inline void check(const Problem& problem) {
  const Options& options = problem.options;
  const std::optional<std::int64_t> steps = problem.steps();
  if (steps.value_or(0) < 0) {
    throw Error("the step limit is " + std::to_string(*steps) + "; it must be 0 or more");
  }
  if (!(options.tolerance >= 0) || !std::isfinite(options.tolerance)) {
    throw Error("the tolerance must be a finite number, 0 or more, such as 1e-9");
  }
  if (options.threads < 0) throw Error("threads must be 1 or more, or 0 for every core");
  if (problem.source->shape().timed && !steps) {
    throw Error(problem.goal == Goal::long_run ? "transitions() changes with the step, so there "
                                                 "is no long run; put the phase in the State"
                                               : "transitions() takes the step, which needs a "
                                                 "limit; give steps() or Options::steps");
  }
  if (problem.has_choices() && problem.engine == Engine::push) {
    throw Error("push cannot choose actions; use pull, or fix them with with_policy(model, f)");
  }
  check_truncation(problem);
}

}  // namespace probdp::detail
