// What is asked of the solvers and what they return, with no model type and no number type.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "probdp/number/balls.hpp"
#include "probdp/solve/monitor.hpp"
#include "probdp/solve/plain/model.hpp"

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
};

/// Only the sum of a range may hold both infinities. That is no error while a player can avoid it.
enum class Status : std::uint8_t {
  unsolved,
  finite,
  plus_infinity,
  minus_infinity,
  both_infinities
};

constexpr int infinite_sign(Status status) {
  return static_cast<int>(status == Status::plus_infinity) -
         static_cast<int>(status == Status::minus_infinity);
}

constexpr Status infinity_of(int sign) {
  return sign > 0 ? Status::plus_infinity : Status::minus_infinity;
}

template <Field F>
class Values final : public Column {
 public:
  using Value = typename F::Value;

  explicit Values(F field) : field_(std::move(field)) {}

  const Value& operator[](Node node) const { return *values_.find(node); }
  Status status(Node node) const { return status_.get(node); }
  std::size_t bytes() const { return values_.bytes() + status_.bytes() + heap_bytes_; }

  void set(Node node, Value value) {
    heap_bytes_ += field_.heap_bytes(value);
    values_[node] = std::move(value);
    status_[node] = Status::finite;
  }
  void erase(Node node) { status_[node] = Status::unsolved; }
  void set_infinite(Node node, Status infinity) {
    field_.clear(values_[node]);
    status_[node] = infinity;
  }

  bool has(Node state) const override { return status(state) != Status::unsolved; }
  std::vector<Node> states() const override { return status_.states(); }
  Answer at(Node state) const override {
    if (const int sign = infinite_sign(status(state)); sign != 0) return Infinity{sign};
    return field_.answer((*this)[state]);
  }
  std::optional<Ball<double>> ball([[maybe_unused]] Node state) const override {
    if constexpr (std::same_as<F, Balls<double>>) {
      if (status(state) == Status::finite) return (*this)[state];
    }
    return std::nullopt;
  }

 private:
  F field_;
  Table<Value> values_;
  Table<Status> status_;
  std::size_t heap_bytes_ = 0;
};

/// Where a push ends.
template <Field F>
struct Arrivals {
  explicit Arrivals(const F& field) : mass(std::make_shared<Values<F>>(field)) {}

  std::shared_ptr<Values<F>> mass;  // of the states where the process stops
  typename F::Value collected{};    // the part of the value that is not their payoff
  typename F::Value running{};      // under Goal::times, the mass that has not stopped yet
  typename F::Value endless{};      // the mass that never stops
  typename F::Value dropped{};
  int infinite = 0;
  /// Some mass, under `most_flushed()` in all, was too small to carry and is in no entry.
  bool flushed = false;
};

/// Less than 2^-1400 from each of 2^30 cells in each of 2^40 steps.
inline Wide most_flushed() { return ldexp(Wide(1.0), -1330); }

/// The action taken in a state, by its place among those offered.
struct Decision {
  std::uint32_t action = 0;
  bool made = false;
  bool doubtful = false;  // the bounds of another action overlap its own

  bool operator==(const Decision&) const = default;
};

/// One table of decisions for each step kept; one in all if there is no step limit.
using Policy = std::vector<Table<Decision>>;

/// The bounds do not show which action is best in a state that the value depends on.
class Doubt : public Error {
 public:
  Doubt() : Error("the best action is in doubt") {}
};

/// Expands a node and, given a policy, keeps only the row that it picks.
inline RowSpan expand_under(const Policy* policy, Process& process, Node node, std::int64_t step,
                            Rows& rows, bool proven_only) {
  const RowSpan span = process.expand(node, step, rows);
  if (policy == nullptr || span.size() == 1) return span;
  const Decision decision =
      (*policy)[std::min(static_cast<std::size_t>(step), policy->size() - 1)].get(node);
  if (!decision.made) {
    throw Error("the best policy was found for another question, and never meets state " +
                process.name(node) +
                "; lower negligible if it is set, or fix the choices yourself, with with_policy");
  }
  if (proven_only && decision.doubtful) throw Doubt();
  rows.keep_only(span.first, span.first + decision.action);
  return {span.first, span.first + 1};
}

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

struct Pulled {
  std::shared_ptr<const Column> values;
  std::vector<Ball<double>> starts = {};  // the values of the states asked for
  Policy policy = {};
};

/// Code compiled with one model, for doubles. Each part may be absent, and may decline.
struct Direct {
  std::function<std::optional<Arrivals<Balls<double>>>(std::int64_t steps, Monitor&)> push =
      nullptr;
  /// Until absorption.
  std::function<std::optional<Pulled>(std::span<const Node> starts, Monitor&)> pull = nullptr;
  std::function<std::unique_ptr<PlainModel>()> model = nullptr;
};

struct Request {
  Engine engine = Engine::pull;
  Arithmetic arithmetic = {};
  Options options = {};
  /// Replaces `options.tolerance`, for one that a double cannot hold.
  std::optional<Wide> tolerance = std::nullopt;
  Goal goal = Goal::value;
  Question question = Question::value;
  /// Decisions that an earlier solve on the same process made, to follow.
  const Policy* fixed = nullptr;
  /// Keep the decisions of every step, whatever `keep_steps` says.
  bool keep_policy = false;
  /// The policy is to be followed, so it must be the best and not just within the bounds of it.
  bool proves_policy = false;
  /// Every entry of the table is part of the answer, and held to the tolerance.
  bool whole_table = false;
  /// Fill in `Solution::loop`.
  bool names_loop = false;
  /// The chance that a list of values without end may leave out.
  double unlisted = 1e-13;
  bool shortcuts = true;
  /// Lets exact modes take floating-point inputs at their binary values.
  bool binary_inputs = false;
  /// In the Monitor's units of work.
  double budget = std::numeric_limits<double>::infinity();
  Direct direct = {};
};

/// A state that a run can come back to any number of times.
struct Loop {
  std::string state;
  bool closed = false;    // a run that gets there never stops
  bool collects = false;  // and keeps collecting rewards
};

/// What the signs of the payoffs and rewards allow a value to be.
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
  Answer value;
  bool tight = true;
  bool has_value = true;
  bool kept_steps = false;
  std::string method;
  std::uint64_t states = 0;
  std::optional<std::int64_t> steps;

  /// Pull: values by step. Push: one column, the chance of stopping in each state.
  std::vector<std::shared_ptr<const Column>> columns;
  Accuracy accuracy;
  /// Under `Request::whole_table`, false if that could not be done.
  bool table_is_known = true;
  Policy policy;
  /// Under `Request::proves_policy`, false if that could not be done.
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
  Answer mean_square;  // under Goal::variance
  Answer mean_payoff;  // under Goal::long_run
  /// Some state was replaced by its `bounds`.
  bool cut_short = false;
  /// The values are those of a pull up to a frontier, so many entries are left open.
  bool has_frontier = false;
  int endless_sign = 0;
};

}  // namespace probdp::detail
