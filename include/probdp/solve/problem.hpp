// What is asked of the solvers, with no model type and no number type.
#pragma once

#include "probdp/solve/options.hpp"
#include "probdp/source/view.hpp"

namespace probdp::detail {

struct Solution;

enum class Engine : std::uint8_t { push, pull, paths };

/// What is wanted of a process. Pull gives the first two, and push all but the second.
enum class Goal : std::uint8_t {
  value,
  variance,
  stops,          // the chance of stopping in each state
  times,          // the chance of stopping after each number of steps; needs a step limit
  visits,         // the expected number of times in each state
  long_run,       // the share of the time in each state, in the limit; ignores the step limit
  passage_times,  // the expected steps from each state to each; ignores it too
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
  /// There, an entry whose terms cancel is tried for digits of its own too.
  bool refines_cancelled_entries = true;
  /// The same as `whole_table`, for the tables that a distribution is made from.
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

  /// Fill in `Solution::action_values`.
  bool weighs_actions = false;
  /// Under Goal::times, the steps to list, if they are fewer than the limit or there is none.
  std::optional<std::int64_t> listed_steps = std::nullopt;
  /// The chance of the source's event from each state, in the field of the solve, which it must
  /// outlive. Rewards and visits count by that: see given.hpp.
  const Solution* event_chances = nullptr;
  /// The source's discount ends runs, even though the goal is where they stop.
  bool discounts_stops = false;

  bool ignores_step_limit() const { return goal == Goal::long_run || goal == Goal::passage_times; }
  std::optional<std::int64_t> steps() const {
    if (ignores_step_limit()) return std::nullopt;
    if (goal == Goal::times && listed_steps) return listed_steps;
    return options.steps ? options.steps : source->shape().steps;
  }
  bool has_choices() const { return source->shape().choices && !policy; }
  bool is_floating() const { return arithmetic.kind == Arithmetic::Kind::floating; }
  Wide tolerance() const { return fine_tolerance ? *fine_tolerance : Wide(options.tolerance); }
  /// Whether the source has a discount that counts. It changes amounts, and not where runs go.
  bool is_discounted() const {
    const bool is_of_amounts = goal == Goal::value || goal == Goal::variance || discounts_stops;
    return source->discount() && is_of_amounts && question != Question::event &&
           question != Question::count;
  }
  bool solves_every_state() const { return options.every_state && engine == Engine::pull; }
  /// Whether a push keeps the chance of each state after each step.
  bool keeps_course() const {
    return engine == Engine::push && options.keep_steps && steps() &&
           (goal == Goal::value || goal == Goal::stops);
  }
  bool drops_mass() const { return options.negligible > 0 && engine == Engine::push && steps(); }

  /// Push under a step limit, where the model allows it, as it holds the least; otherwise pull.
  Engine usual_engine() const { return steps() && !has_choices() ? Engine::push : Engine::pull; }

  /// The rows under `asked`, for code that reads them itself.
  ViewRules rules(Question asked) const;
};

/// The same problem on `Source::undiscounted`, if there is one.
Problem on_undiscounted(Problem problem);

/// Throws if it asks for what makes no sense.
void check(const Problem& problem);

}  // namespace probdp::detail
