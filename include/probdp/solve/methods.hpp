// The table of methods. A problem in one field goes to the first whose conditions it meets, and to
// the next if that gives up.
//
// One call may come here several times. `solve`, in solve.ipp, picks the field, and asks again for
// more precision (floating.hpp), for a wider frontier (truncation.hpp), or first in fractions to
// find the policy that residues follow (modular.hpp). Inside a method, absorbing/system_solver.hpp
// decides how each cycle is solved.
#pragma once

#include "probdp/number/wording.hpp"
#include "probdp/solve/absorbing/count_paths.hpp"
#include "probdp/solve/absorbing/passage_times.hpp"
#include "probdp/solve/absorbing/pull.hpp"
#include "probdp/solve/absorbing/push.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/forecast.hpp"
#include "probdp/solve/given.hpp"
#include "probdp/solve/path_lister.hpp"
#include "probdp/solve/solve_in.hpp"
#include "probdp/solve/stepped/bands.hpp"
#include "probdp/solve/stepped/leap/leap.hpp"
#include "probdp/solve/stepped/pull.hpp"
#include "probdp/solve/stepped/push.hpp"
#include "probdp/solve/stepped/stencil/pull.hpp"
#include "probdp/solve/stepped/stencil/push.hpp"
#include "probdp/solve/stepped/stencil/scaled_cells.hpp"

namespace probdp::detail {

template <Field F>
class Methods {
 public:
  explicit Methods(Context<F>& context) : context_(context) {}

  Solution solve() {
    const unsigned facts = find_facts();
    for (const Entry& entry : table) {
      const char* obstacle = first_unmet(entry.needs & ~facts);
      if (tuning.barred[underlying(entry.method)]) obstacle = "it is barred";
      if (obstacle == nullptr) {
        if (Result solution = (this->*entry.run)()) {
          note_method(entry.method);
          return std::move(*solution);
        }
        obstacle = entry.gives_up;
      }
      note_declined(entry.method, obstacle);
    }
    throw Error("every method that could solve this is barred");
  }

 private:
  using Result = std::optional<Solution>;

  /// What may be true of a problem.
  enum Fact : std::uint32_t {  // NOLINT(*-use-enum-class,*-enum-size): they are bits, and combined
    lists_paths = 1U << 0U,
    pushes = 1U << 1U,
    pulls = 1U << 2U,
    has_limit = 1U << 3U,
    has_no_limit = 1U << 4U,
    counts = 1U << 5U,
    is_steady_chain = 1U << 6U,
    needs_ends_only = 1U << 7U,
    keeps_no_steps = 1U << 8U,
    has_moves = 1U << 9U,
    has_flat_box = 1U << 10U,
    has_large_box = 1U << 11U,
    has_kernel = 1U << 12U,
    steps_fill_bands = 1U << 13U,
    steps_are_very_many = 1U << 14U,
    marks_cheaply = 1U << 15U,
    asks_passage_times = 1U << 16U,
  };

  /// Why a method that needs `fact` declines a problem without it.
  struct Condition {
    Fact fact;
    const char* obstacle;
  };
  static constexpr auto conditions = std::to_array<Condition>({
      {lists_paths, "it lists every path"},
      {pushes, "it is for push"},
      {pulls, "it is for pull"},
      {has_limit, "it needs a step limit"},
      {has_no_limit, "it runs until absorption"},
      {counts, "it counts paths"},
      {asks_passage_times, "it is for passage times"},
      {is_steady_chain, "it needs rows with no choices that do not change with the step"},
      {needs_ends_only,
       "it gives only the value and where runs stop, with no mass dropped or weighed"},
      {keeps_no_steps, "it keeps no steps"},
      {has_moves, "it needs moves(), no discount, and for pull no event"},
      {has_flat_box, "it needs a box that fits in memory"},
      {has_large_box, "it needs a box of some size that fits in memory"},
      {has_kernel, "it is for doubles and narrow residues"},
      {steps_fill_bands, "it needs enough steps, and for push a box of moderate size"},
      {steps_are_very_many, "it needs very many steps"},
      {marks_cheaply,
       "it needs a box of some size, or states of a few integers in doubles or residues, and no "
       "file"},
  });

  struct Entry {
    Method method;
    unsigned needs;
    Result (Methods::*run)();
    const char* gives_up = nullptr;  // why it may, once it has looked at the model
  };

  static constexpr unsigned steps_alike = has_limit | is_steady_chain | needs_ends_only;

  Result list_paths() { return PathLister<F>(context_).run(); }
  Result count_paths() {
    if constexpr (!BallField<F>) return PathCounter<F>(context_).run();
    return std::nullopt;
  }
  Result passage_times() { return PassageTimes<F>(context_).run(); }
  /// Where it gives up, it may leave fewer steps to the next method, if no run takes them all.
  Result leap() { return leap_or_cut_steps(context_); }
  Result stencil() {
    if constexpr (std::same_as<F, Balls<Extended>>) {
      if (Result solution = stencil_on<ScaledCells>()) return solution;
    }
    return stencil_on<CellsFor<F>>();
  }
  template <class Cells>
  Result stencil_on() {
    return is_push() ? StencilPush<F, Cells>::run(context_) : StencilPull<F, Cells>::run(context_);
  }
  Result bands() {
    if constexpr (HasBands<F>) {
      if (!is_push()) return Bands<F>::solve(context_, plan_.emplace(context_));
      constexpr std::size_t edges_per_cell = 8;
      const auto plan = plan_if_small(context_, no_node, edges_per_cell * tuning.most_banded_cells);
      if (plan) return Bands<F>::solve(context_, *plan);
    }
    return std::nullopt;
  }
  Result push_steps() { return PushSteps<F>(context_).run(); }
  Result pull_steps() {
    if (context_.view.shape().timed || context_.problem.policy) {
      TimedPlan plan(context_.view, context_.monitor, *context_.steps);
      return PullSteps<F>(context_).run(plan);
    }
    // A whole table is worth more work where that is quick.
    constexpr double most_cost = HasOwnWeights<F> ? 20 : 4;
    if (!plan_) plan_.emplace(context_);
    plan_->solve_everywhere_if_cheap(most_cost);
    return PullSteps<F>(context_).run(*plan_);
  }
  Result push_sweep() { return PushAbsorbing<F>(context_).sweep(); }
  Result push_search() {
    const bool is_guided_by_sweep = is_large_box() && !has_stored_rows();
    return PushAbsorbing<F>(context_).search(is_guided_by_sweep);
  }
  Result pull_sweep() { return PullAbsorbing<F>::solve(context_, PullOrder::sweep); }
  Result pull_search() { return PullAbsorbing<F>::solve(context_, PullOrder::search); }

  // clang-format off
  static constexpr auto table = std::to_array<Entry>({
      {Method::paths,       lists_paths,                            &Methods::list_paths},
      {Method::count,       counts | has_no_limit,                  &Methods::count_paths},
      {Method::passage_times, asks_passage_times,                   &Methods::passage_times},
      {Method::leap,        steps_alike | keeps_no_steps | steps_are_very_many,
                            &Methods::leap,       "its matrix would be too large, or taking the steps is cheaper"},
      {Method::stencil,     steps_alike | has_moves,
                            &Methods::stencil,    "its grid would be wasteful, or a cell or number does not suit it"},
      {Method::bands,       steps_alike | keeps_no_steps | has_flat_box | has_kernel | steps_fill_bands,
                            &Methods::bands,      "the edges do not fill a few bands, or a number does not suit them"},
      {Method::push_steps,  pushes | has_limit,                     &Methods::push_steps},
      {Method::pull_steps,  pulls | has_limit,                      &Methods::pull_steps},
      {Method::push_sweep,  pushes | has_no_limit | has_large_box,
                            &Methods::push_sweep, "mass goes against the order of the box, or into a wide range"},
      {Method::push_search, pushes | has_no_limit,                  &Methods::push_search},
      {Method::pull_sweep,  pulls | has_no_limit | marks_cheaply,
                            &Methods::pull_sweep, "the states that it discovers are scattered"},
      {Method::pull_search, pulls | has_no_limit,                   &Methods::pull_search},
  });
  // clang-format on

  static const char* first_unmet(unsigned unmet) {
    for (const Condition& condition : conditions) {
      if ((unmet & condition.fact) != 0) return condition.obstacle;
    }
    return nullptr;
  }

  bool is_push() const { return context_.problem.engine == Engine::push; }
  bool has_stored_rows() const { return searchable_rows(context_.view) != nullptr; }
  bool is_large_box() const {
    return context_.view.shape().cells >= std::max<std::size_t>(tuning.least_swept_cells, 1);
  }

  unsigned find_facts() const {
    const Problem& problem = context_.problem;
    const Shape& shape = context_.view.shape();
    const std::int64_t steps = context_.steps.value_or(0);
    const auto fact = [](Fact which, bool holds) { return holds ? unsigned{which} : 0U; };
    const bool fill_bands = is_push() ? steps >= tuning.least_banded_push_steps &&
                                            shape.cells <= tuning.most_banded_cells
                                      : steps >= tuning.least_stored_steps;
    // Discovered states of a few integers are stored in tiles, which a pull can mark like a box.
    const bool has_quick_tiles =
        shape.cells == 0 && shape.tiled && HasOwnWeights<F> && context_.view.follows_source();
    const bool has_plain_cells =
        !problem.is_discounted() && (is_push() || !problem.source->has_event());
    // With more steps than a leap may have states, every state lies within the limit.
    const bool outnumber_states = std::cmp_greater(steps, tuning.most_leaping_states);
    return fact(lists_paths, problem.engine == Engine::paths) | fact(pushes, is_push()) |
           fact(pulls, problem.engine == Engine::pull) |
           (context_.steps ? has_limit : has_no_limit) |
           fact(counts, problem.question == Question::count) |
           fact(asks_passage_times, problem.goal == Goal::passage_times) |
           fact(is_steady_chain, !shape.timed && !shape.choices) |
           fact(needs_ends_only, (problem.goal == Goal::value || problem.goal == Goal::stops) &&
                                     !problem.drops_mass() && !problem.keeps_course() &&
                                     problem.event_chances == nullptr) |
           fact(keeps_no_steps, !problem.options.keep_steps) |
           fact(has_moves, shape.moves && has_plain_cells) | fact(has_flat_box, shape.cells != 0) |
           fact(has_large_box, is_large_box()) |
           fact(has_kernel, HasBands<F> && !problem.absolute) | fact(steps_fill_bands, fill_bands) |
           fact(marks_cheaply, (is_large_box() || has_quick_tiles) && !has_stored_rows()) |
           fact(steps_are_very_many, outnumber_states);
  }

  Context<F>& context_;
  std::optional<SteadyPlan> plan_;  // that bands made for a pull, and layers can use
};

/// What the rows must count for a problem's goal.
inline Question question_for(const Problem& problem) {
  if (problem.goal == Goal::value || problem.goal == Goal::variance) return problem.question;
  return problem.goal == Goal::long_run ? Question::payoff : Question::nothing;
}

/// Advice for a job that passes a limit.
inline const char* cheaper_numbers(const Arithmetic& arithmetic) {
  if (arithmetic.kind == Arithmetic::Kind::exact) {
    return worded(", use floating point or a modulus in place of exact fractions",
                  ", use floating point or --mod P in place of --exact");
  }
  return arithmetic.bits > Extended::digits ? worded(", use fewer digits", ", lower --digits") : "";
}

template <Field F>
Solution run_methods(const F& field, const Problem& problem) {
  if (problem.source->undiscounted() != nullptr && !problem.is_discounted())
    return run_methods(field, on_undiscounted(problem));
  const Shape& shape = problem.source->shape();
  ViewRules rules = problem.rules(question_for(problem));
  rules.widest = std::min<std::uint64_t>(Monitor::most_discovered(problem.options) + shape.cells,
                                         first_sum_node);
  const bool has_shortcuts = shape.shortcut && rules.question == Question::value &&
                             !problem.steps() && problem.engine != Engine::paths;
  const bool takes_shortcuts = has_shortcuts && problem.shortcuts && problem.is_floating() &&
                               problem.goal == Goal::value && problem.options.negligible == 0 &&
                               !rules.every_state;
  if (takes_shortcuts) rules.shortcut_tolerance = problem.tolerance().to_rational() / 2;

  View view(*problem.source, std::move(rules));
  Monitor monitor(problem.options, view, problem.steps().value_or(0));
  const Pulse pulse = monitor.pulse();
  monitor.set_budget(problem.budget);
  monitor.set_advice(cheaper_numbers(problem.arithmetic));
  if (has_shortcuts && !takes_shortcuts && shape.box_too_large) {
    monitor.expect_few_states(
        1'000'000, worded("Only a floating-point value can use the model's bounds() to skip them: "
                          "ask for that, make the model smaller",
                          "Only the plain floating-point value can skip those whose value is all "
                          "but known: ask for just that, make the model smaller"));
  }
  const bool solves_all_reached =
      !problem.steps() && view.follows_source() && problem.engine != Engine::paths;
  if (solves_all_reached && !has_shortcuts) refuse_if_hopeless(view, monitor, problem.options);
  Context<F> context(problem, view, monitor, field);
  Solution solution;
  try {
    solution = Methods<F>(context).solve();
  } catch (const NeedsPrecision&) {
    if constexpr (std::same_as<F, WideBalls>) {
      if (view.met_bounds()) reject_wide_bounds();
    }
    throw;
  }

  if (context.met_cut) note_method(Method::shortcut);
  solution.cut_short = context.met_cut;
  solution.endless_sign = context.endless_sign;
  solution.states = monitor.states();
  finish(solution, problem, view);
  return solution;
}

template <Field F>
Solution solve_in(const F& field, const Problem& problem) {
  if (!problem.source->has_event() || problem.question == Question::event)
    return run_methods(field, problem);
  return solve_given(problem, [&](const Problem& part) { return run_methods(field, part); });
}

}  // namespace probdp::detail
