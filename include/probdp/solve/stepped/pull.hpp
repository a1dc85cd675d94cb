// Backward pull under a step limit, for any model: from the last step to the first, in two layers.
#pragma once

#include "probdp/solve/action_ledger.hpp"
#include "probdp/solve/best.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/range_sums.hpp"
#include "probdp/solve/stepped/packed_rows.hpp"
#include "probdp/solve/stepped/step_rows.hpp"

namespace probdp::detail {

template <Field F>
class PullSteps {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;

  explicit PullSteps(Context<F>& context) : context_(context), field_(context.field) {
    context.read_starts(starts_);
  }

  Solution run(auto& plan) {
    solution_.method = "pull, two layers";
    context_.problem.goal == Goal::variance ? follow_with_squares(plan) : follow(plan);
    return std::move(solution_);
  }

 private:
  struct Sum {
    Value value{};
    std::int64_t step = -1;
  };

  void begin(auto& plan) {
    const auto count = static_cast<double>(plan.horizon()) + 1;
    context_.monitor.foresee(
        count * Monitor::layer_cost(plan.work() / count * static_cast<double>(context_.cost({}))));
    const std::size_t cells = context_.view.shape().cells;
    if (plan.work() > static_cast<double>(cells) && context_.may_flatten(4 * sizeof(Value))) {
      known_.flatten(cells);
      fresh_.flatten(cells);
    }
    for (const Node state : plan.absorbing())
      fresh_[state] = known_[state] = context_.payoff(state);
    for (const Node state : plan.layer(plan.horizon())) known_[state] = context_.payoff(state);
    step_ = plan.horizon();
  }

  /// Steps the expected squares along with the means that they need.
  void follow_with_squares(auto& plan) {
    Context<F> squaring(context_.problem, context_.view, context_.monitor, field_);
    squaring.ask_for_squares([this](const Rows& rows, Node target) {
      return rows.is_whole_range(target) ? sum_of(rows.range_of(target)) : value_of(target);
    });
    PullSteps squares(squaring);
    begin(plan);
    for (squares.begin(plan); step_ > 0; --step_, --squares.step_) {
      squares.solve_layer(plan, nullptr);
      solve_layer(plan, nullptr);
    }
    const Value square = squares.row_value(starts_, starts_.rows[0]);
    solution_.mean_square = field_.answer(square);
    const Value mean = row_value(starts_, starts_.rows[0]);
    solution_.mean = field_.answer(mean);
    solution_.value = variance_from(field_, mean, square);
  }

  void follow(auto& plan) {
    constexpr double least_bytes_per_step = 4096;
    begin(plan);
    const bool keep = context_.options().keep_steps;
    const bool keep_policy = keep || (context_.problem.keep_policy && context_.view.has_choices());
    if (keep_policy)
      context_.monitor.reserve(static_cast<double>(plan.horizon()) * least_bytes_per_step);
    const auto layers = static_cast<std::size_t>(plan.horizon()) + 1;
    solution_.columns.resize(keep ? layers : 1);
    if (context_.view.has_choices()) solution_.policy.resize(keep_policy ? layers : 1);
    if (!keep_policy && skips_to_first_step(plan)) step_ = 1;
    for (;; --step_) {
      if (keep || step_ == 0) keep_column(plan);
      if (step_ == 0) break;
      context_.monitor.set_step(plan.horizon() - step_);
      const auto earlier = static_cast<std::size_t>(step_ - 1);
      solve_layer(plan, earlier < solution_.policy.size() ? &solution_.policy[earlier] : nullptr);
    }
    solution_.value = field_.answer(row_value(starts_, starts_.rows[0]));
  }

  /// Whether packed rows have taken all the steps but the one whose decisions are kept.
  template <class Plan>
  bool skips_to_first_step([[maybe_unused]] const Plan& plan) {
    if constexpr (std::same_as<F, Balls<double>> && std::same_as<Plan, SteadyPlan>) {
      return !context_.problem.absolute && context_.problem.event_chances == nullptr &&
             pull_packed(context_, plan, known_);
    }
    return false;
  }

  /// Solves the step before `step_`.
  void solve_layer(auto& plan, Table<Decision>* policy) {
    const std::span<const Node> states = plan.layer(step_ - 1);
    const std::size_t plan_bytes = plan.bytes();
    if (policy != nullptr && context_.problem.weighs_actions) weigh_actions(states);
    const std::uint64_t work = solve_states(states, plan_bytes, policy);
    std::swap(known_, fresh_);
    range_sums_.clear();
    if (policy != nullptr) kept_bytes_ += policy->bytes();
    constexpr std::int64_t trial = 4096;
    if (plan.horizon() - step_ == trial && heap_bytes_ != 0) foresee_growth(work, trial);
  }

  /// For the step before `step_`.
  [[gnu::noinline]] void weigh_actions(std::span<const Node> states) {
    ActionLedger<F> ledger(context_);
    Rows rows;
    rows.keeps_ranges_whole = Context<F>::sums_ranges;
    context_.for_each_row(states, step_ - 1, rows, [&](Node state, RowSpan span) {
      for (std::uint32_t r = span.first; r < span.last; ++r)
        ledger.add(state, row_value(rows, rows.rows[r]));
    });
    kept_bytes_ += ledger.bytes();
    solution_.action_values.resize(solution_.policy.size());
    solution_.action_values[static_cast<std::size_t>(step_ - 1)] = ledger.take();
  }

  [[gnu::flatten, gnu::noinline]] std::uint64_t solve_states(std::span<const Node> states,
                                                             std::size_t plan_bytes,
                                                             Table<Decision>* policy) {
    std::uint64_t layer_work = 0;
    rows_.for_each(states, step_ - 1, [&](std::size_t i, const Rows& rows, RowSpan span) {
      Value value = best_row(context_, states[i], span, policy, [&](std::uint32_t r) {
        return row_value(rows, rows.rows[r], states[i]);
      });
      if constexpr (!HasOwnWeights<F>) field_.settle(value);
      heap_bytes_ = std::max(heap_bytes_, field_.heap_bytes(value));
      const std::uint64_t work = rows.edges_of(span).size() * context_.cost(value);
      fresh_[states[i]] = std::move(value);
      layer_work += work;
      context_.monitor.tick(work, [&] { return bytes() + plan_bytes; });
    });
    return layer_work;
  }

  /// Exact numbers grow with every step, and so does the cost of each.
  void foresee_growth(std::uint64_t layer_work, std::int64_t steps_taken) const {
    constexpr std::size_t short_bytes = 256;
    constexpr double bytes_per_unit_of_work = 32;
    const auto left = static_cast<double>(step_);
    const double bytes_per_step =
        static_cast<double>(heap_bytes_) / static_cast<double>(steps_taken);
    const bool grows = !BallField<F> && heap_bytes_ >= short_bytes;
    context_.monitor.foresee(
        std::max(static_cast<double>(layer_work) * left,
                 grows ? bytes_per_step / bytes_per_unit_of_work * left * left : 0));
  }

  [[gnu::noinline, gnu::cold]] std::size_t bytes() const {
    return known_.bytes() + fresh_.bytes() + sums_.bytes() + rows_.bytes() + range_sums_.bytes() +
           kept_bytes_ + 2 * heap_bytes_ * context_.monitor.states();
  }

  void keep_column(auto& plan) {
    auto column = std::make_shared<Values<F>>(field_);
    for (const Node state : plan.layer(step_)) column->set(state, known_[state]);
    for (const Node state : plan.absorbing()) column->set(state, known_[state]);
    kept_bytes_ += column->bytes();
    context_.monitor.reserve(static_cast<double>(kept_bytes_));
    solution_.columns[static_cast<std::size_t>(step_)] = std::move(column);
  }

  /// The value of a node at `step_`. The recursion is at most SumNodes::ranks deep.
  [[gnu::noinline]] const Value& value_of(Node node) {
    if (!is_sum(node)) return known_[node];
    Sum& sum = sums_[node];
    if (std::exchange(sum.step, step_) != step_) {
      const auto [left, right] = context_.view.children(node);
      sum.value = value_of(left);
      field_.add(sum.value, value_of(right));
    }
    return sum.value;
  }

  [[gnu::noinline]] Value sum_of([[maybe_unused]] const Run& run) {
    Value total{};
    if constexpr (HasOwnWeights<F>) {
      range_sums_.sum(run, total, [&](Coordinate position, Value& x) {
        x = known_[context_.view.state_at(run.line, position)];
        return true;
      });
    }
    return total;
  }

  Value row_value(const Rows& rows, const typename Context<F>::Row& row, Node state = no_node) {
    RowSum<F> sum = sum_for(context_.numbers, row);
    for (const auto& edge : rows.edges_of(row)) {
      if (!is_sum(edge.target)) [[likely]] {
        sum.add(edge.chance, known_[edge.target]);
      } else if (rows.keeps_ranges_whole) {
        sum.add(edge.chance, sum_of(rows.range_of(edge.target)));
      } else {
        sum.add(edge.chance, value_of(edge.target));
      }
    }
    context_.add_reward(sum, rows, row, {state, step_ - 1});
    return sum.total();
  }

  Context<F>& context_;
  const F& field_;
  Solution solution_;
  Rows starts_;
  StepRows<F> rows_{context_, Context<F>::sums_ranges};
  std::int64_t step_ = 0;
  Table<Value> known_;  // the values at step_
  Table<Value> fresh_;
  Table<Sum> sums_;
  RangeSums<F> range_sums_{field_};
  std::size_t heap_bytes_ = 0;  // of the largest number seen
  std::size_t kept_bytes_ = 0;
};

}  // namespace probdp::detail
