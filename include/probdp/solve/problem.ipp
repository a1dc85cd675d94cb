#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/problem.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE ViewRules Problem::rules(Question asked) const {
  return {.question = asked,
          .exact_only = !is_floating() && !binary_inputs,
          .policy = policy.get(),
          .proven_only = proven_only,
          .frontier = frontier,
          .every_state = solves_every_state(),
          .keeps_nodes = event_chances != nullptr || keeps_course()};
}

inline std::string instead_of_truncating() {
  return worded("set a step limit, or make far states absorbing, in place of negligible",
                "leave out --negligible, and give --steps K if the model is endless");
}

inline void check_truncation(const Problem& problem) {
  const Options& options = problem.options;
  if (!(options.negligible >= 0 && options.negligible < 1)) {
    throw Error(option_name("negligible") + " must be a chance from 0 to below 1, such as 1e-12");
  }
  if (options.value_range && options.value_range->lower > options.value_range->upper) {
    throw Error(worded("value_range must be Bounds{lower, upper}, with the lower end first",
                       "--value-range must have the lower end first, as in 0:1"));
  }
  if (options.negligible == 0) return;
  if (!problem.is_floating()) {
    throw Error(worded(
        "an exact answer cannot leave out negligible mass; use floating point, or a step limit",
        "an exact answer cannot ignore unlikely states; leave out --negligible and give --steps K, "
        "or leave out --exact and --mod"));
  }
  if (problem.source->has_event()) {
    throw Error("the states left out as negligible could hold most of the event that is given; " +
                instead_of_truncating());
  }
  if (problem.solves_every_state())
    throw Error("every state is to be solved, so none can be left out as negligible; choose one");
  const Goal goal = problem.goal;
  if (goal == Goal::variance || goal == Goal::visits || problem.ignores_step_limit()) {
    throw Error("no finite bound on this follows from a truncated model; " +
                instead_of_truncating());
  }
}

inline void check_every_state(const Shape& shape) {
  if (shape.box_too_large) {
    throw LimitError(
        "the box is too large for every state of it to be solved; make it smaller, or raise " +
        option_name("max_bytes"));
  }
  if (shape.cells != 0) return;
  throw Error(
      worded("every state is to be solved, but the model has no box that lists them; give it "
             "space(), or list the states in starts()",
             "this model has no box that lists all its states; leave out --every-state, and "
             "--table gives those that can be reached"));
}

inline void check_outlook(const Problem& problem) {
  const Source& source = *problem.source;
  if (source.has_event() && source.shape().choices) {
    throw Error(std::string("no event can be given where there are choices, as the best of them "
                            "would change with it; ") +
                worded("fix them first, with with_policy", "leave out --given"));
  }
  if (source.has_event() && problem.goal == Goal::passage_times)
    throw Error("passage times are not of how runs end, so no event can be given; leave it out");
  if (problem.is_discounted() && source.discount_is_rounded() &&
      problem.rules(problem.question).exact_only) {
    throw Error("the discount factor, " + double_text(*source.discount()) +
                ", is rounded floating point, so no exact answer follows. Write it as "
                "Ratio{9, 10}, 0.9_p or a Rational");
  }
}

PROBDP_COMPILED_ONCE Problem on_undiscounted(Problem problem) {
  // It shares the life of its owner, to which its event may refer.
  if (const Source* source = problem.source->undiscounted())
    problem.source = std::shared_ptr<const Source>(problem.source, source);
  return problem;
}

/// For a model whose chances change with the step.
[[noreturn]] inline void reject_missing_limit(const Problem& problem) {
  if (problem.ignores_step_limit()) {
    throw Error(worded(
        "transitions() changes with the step, so there is no long run; put the phase in the State",
        "the chances change with the step, so there is no long run; leave out --stationary"));
  }
  throw Error(
      worded("transitions() takes the step, which needs a limit; give steps() or Options::steps",
             "the chances change with the step, which needs a limit; give --steps K"));
}

PROBDP_COMPILED_ONCE void check(const Problem& problem) {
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
    reject_missing_limit(problem);
  }
  if (problem.has_choices() && problem.engine == Engine::push) {
    throw Error(std::string("push cannot choose actions; ") +
                worded("use pull, or fix them with with_policy(model, f)", "give --engine pull"));
  }
  if (problem.solves_every_state()) check_every_state(problem.source->shape());
  check_outlook(problem);
  check_truncation(problem);
}

}  // namespace probdp::detail
