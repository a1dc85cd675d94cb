// What the solvers return, with no model type and no number type.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "probdp/number/balls.hpp"
#include "probdp/solve/options.hpp"
#include "probdp/source/policy.hpp"
#include "probdp/source/rows.hpp"

namespace probdp::detail {

/// A number for each of some states.
class Column {
 public:
  Column() = default;
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  virtual ~Column() = default;

  virtual bool has(Node state) const = 0;
  virtual std::vector<Node> states() const = 0;
  virtual Answer at(Node state) const = 0;
  /// The same as `at`, but quick; nothing unless the number is finite and held in doubles.
  virtual std::optional<Ball<double>> ball(Node /*state*/) const { return std::nullopt; }
  /// The states, less those that a quick look shows to have a radius below `share` of their size.
  virtual std::vector<Node> states_wider_than(double /*share*/) const { return states(); }
};

/// The value of taking each action once, and playing best afterwards.
struct ActionValues {
  Table<RowSpan> places;  // in `values`, of the actions of each state
  std::shared_ptr<const Column> values;
};

/// Less than 2^-1400 from each of 2^30 cells in each of 2^40 steps.
Wide most_flushed();

/// A state that a run can come back to any number of times.
struct Loop {
  std::string state;
  bool closed = false;    // a run that gets there never stops
  bool collects = false;  // and keeps collecting rewards
};

/// What the signs of the payoffs and rewards allow a value to be. Each is 0, 1 or infinite.
struct ValueLimits {
  double least = -std::numeric_limits<double>::infinity();
  double greatest = std::numeric_limits<double>::infinity();
};

/// In floating point, how to read the entries of a solution's columns. See entries.hpp.
struct Accuracy {
  /// The size of the terms, which is found from the whole table when it is first needed.
  struct Terms {
    std::once_flag found;
    Wide scale;
  };

  Wide tolerance;  // as it was asked for
  Wide relative;   // an entry is known if its width is at most this share of its size
  Wide absolute;   // plus this
  Wide missing;    // mass that is in no entry, and could belong to any
  ValueLimits limits;
  std::shared_ptr<Terms> cancelling;  // set if terms have both signs
};

struct Solution {
  // As the compiler would write them, but compiled once.
  Solution();
  Solution(Solution&& other) noexcept;
  Solution& operator=(Solution&& other) noexcept;
  ~Solution();

  Answer value;
  bool tight = true;
  bool has_value = true;
  bool kept_steps = false;
  bool is_given = false;  // an event
  std::string method;
  std::uint64_t states = 0;
  std::optional<std::int64_t> steps;

  /// Pull: values by step. Push: the chance of stopping in each state and then, under
  /// `has_course`, that of being there after each step.
  std::vector<std::shared_ptr<const Column>> columns;
  bool has_course = false;
  /// There is a column for each state: see absorbing/passage_times.hpp.
  bool has_passage_times = false;
  Accuracy accuracy;
  /// Under `Problem::whole_table`, false if that could not be done.
  bool table_is_known = true;
  Policy policy;
  /// Under `Problem::weighs_actions`, for the same steps.
  std::vector<ActionValues> action_values;
  /// Under `Problem::proves_policy`, false if that could not be done.
  bool policy_is_proven = true;
  /// Of those that the solve read.
  Signs payoff_signs;
  Signs reward_signs;
  /// Those have both signs even without the bounds that stood for the states beyond a frontier.
  bool terms_cancel = false;
  /// Where the value is infinite, a state that makes it so. After a push, else any that recurs.
  std::optional<Loop> loop;
  /// Push: the sum of the table.
  Answer total;
  /// Push: the chances that the step limit came first, that the run never stops, and that it was
  /// truncated. Under Goal::times, `running` says whether the first can happen at all.
  Answer unfinished;
  Answer endless;
  Answer dropped;
  bool running = false;
  Answer mean;         // under Goal::variance
  Answer mean_square;  // the same
  Answer mean_payoff;  // under Goal::long_run
  /// Some state was replaced by its `bounds`.
  bool cut_short = false;
  /// The values are those of a pull up to a frontier, so many entries are left open.
  bool has_frontier = false;
  /// A state beyond the frontier was paid for which no bounds are known.
  bool met_unbounded = false;
  /// Some number of the model came with bounds of its own, which no precision narrows.
  bool met_bounds = false;
  /// Some component was solved by value iteration.
  bool iterated = false;
  int endless_sign = 0;

  /// For work on it that may be cancelled.
  Progress progress() const { return {states, steps.value_or(0), steps.value_or(0)}; }
};

}  // namespace probdp::detail
