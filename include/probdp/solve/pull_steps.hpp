// Backward pull under a step limit, for any model: from the last step to the first, in two layers.
#pragma once

#include "probdp/solve/best.hpp"
#include "probdp/solve/step_plans.hpp"

namespace probdp::detail {

template <Field F>
class PullSteps {
 public:
  using Value = typename F::Value;

  explicit PullSteps(Job<F>& job) : job_(job), field_(job.field) {}

  Solution run() {
    solution_.method = "pull, two layers";
    note_method(Method::pull_steps);
    job_.process.starts(starts_);
    const bool squares = job_.request.goal == Goal::variance;
    const auto use = [&](auto plan) { squares ? follow_with_squares(plan) : follow(plan); };
    if (job_.process.shape().timed || job_.fixed != nullptr) {
      use(TimedPlan(job_, starts_));
    } else {
      use(SteadyPlan(job_, starts_));
    }
    return std::move(solution_);
  }

 private:
  struct Sum {
    Value value{};
    std::int64_t step = -1;
  };

  void begin(auto& plan) {
    const auto count = static_cast<double>(plan.horizon()) + 1;
    job_.monitor.foresee(
        count * Monitor::layer_cost(plan.work() / count * static_cast<double>(job_.cost({}))));
    for (const Node state : plan.absorbing()) fresh_[state] = known_[state] = job_.payoff(state);
    plan.for_each(plan.horizon(), [&](Node state) { known_[state] = job_.payoff(state); });
    step_ = plan.horizon();
  }

  /// Steps the expected squares along with the means that they need.
  void follow_with_squares(auto& plan) {
    Job<F> squaring(job_, field_);
    squaring.mean_from = [this](Node node) -> const Value& { return value_of(node); };
    PullSteps squares(squaring);
    begin(plan);
    for (squares.begin(plan); step_ > 0; --step_, --squares.step_) {
      squares.solve_layer(plan, nullptr);
      solve_layer(plan, nullptr);
    }
    const Value square = squares.row_value(starts_, starts_.rows[0]);
    solution_.mean_square = field_.answer(square);
    solution_.value = variance_from(field_, row_value(starts_, starts_.rows[0]), square);
  }

  void follow(auto& plan) {
    begin(plan);
    const bool keep = job_.options().keep_steps;
    const bool choices = job_.process.shape().choices;
    const bool keep_policy = keep || job_.wants_proof || job_.request.keep_policy;
    if (keep_policy) job_.monitor.reserve(static_cast<double>(plan.horizon()) * 4096);
    const auto layers = static_cast<std::size_t>(plan.horizon()) + 1;
    solution_.columns.resize(keep ? layers : 1);
    if (choices && job_.fixed == nullptr) solution_.policy.resize(keep_policy ? layers : 1);

    for (;; --step_) {
      if (keep || step_ == 0) keep_column(plan);
      if (step_ == 0) break;
      job_.monitor.set_step(plan.horizon() - step_);
      const auto earlier = static_cast<std::size_t>(step_ - 1);
      solve_layer(plan, earlier < solution_.policy.size() ? &solution_.policy[earlier] : nullptr);
    }
    solution_.value = field_.answer(row_value(starts_, starts_.rows[0]));
  }

  /// Solves the step before `step_`.
  void solve_layer(auto& plan, Table<Decision>* policy) {
    std::uint64_t layer_work = 0;
    plan.for_each_row(step_ - 1, [&](Node state, const Rows& rows, RowSpan span) {
      Value& value = fresh_[state];
      value = best_row(job_, state, rows, span, policy,
                       [&](const Row& row) { return row_value(rows, row); });
      field_.settle(value);
      heap_bytes_ = std::max(heap_bytes_, field_.heap_bytes(value));
      const std::uint64_t work = rows.edges_of(span).size() * job_.cost(value);
      layer_work += work;
      job_.monitor.tick(work, [&] { return bytes() + plan.bytes(); });
    });
    std::swap(known_, fresh_);
    if (policy != nullptr) kept_bytes_ += policy->bytes();
    if (plan.horizon() - step_ == 4096 && heap_bytes_ != 0) {
      // Exact numbers grow with every step, and so does the cost of each.
      const double growth = BallField<F> ? 1 : static_cast<double>(heap_bytes_) / 16 / 8192;
      const auto left = static_cast<double>(step_);
      job_.monitor.foresee(std::max(static_cast<double>(layer_work) * left,
                                    BallField<F> || heap_bytes_ < 256 ? 0 : growth * left * left));
    }
  }

  std::size_t bytes() const {
    return known_.bytes() + fresh_.bytes() + sums_.bytes() + kept_bytes_ +
           2 * heap_bytes_ * job_.monitor.states();
  }

  void keep_column(const auto& plan) {
    auto column = std::make_shared<Values<F>>(field_);
    const auto copy = [&](Node state) { column->set(state, known_[state]); };
    plan.for_each(step_, copy);
    for (const Node state : plan.absorbing()) copy(state);
    kept_bytes_ += column->bytes();
    job_.monitor.reserve(static_cast<double>(kept_bytes_));
    solution_.columns[static_cast<std::size_t>(step_)] = std::move(column);
  }

  /// The value of a node at `step_`. The recursion is at most SumNodes::ranks deep.
  const Value& value_of(Node node) {
    if (!is_sum(node)) return known_[node];
    Sum& sum = sums_[node];
    if (std::exchange(sum.step, step_) != step_) {
      const auto [left, right] = job_.process.children(node);
      sum.value = value_of(left);
      field_.add(sum.value, value_of(right));
    }
    return sum.value;
  }

  Value row_value(const Rows& rows, const Row& row) {
    Value sum{};
    for (const Edge& edge : rows.edges_of(row)) {
      const Node to = edge.target;
      field_.add_product(sum, job_.number(edge.chance), is_sum(to) ? value_of(to) : known_[to]);
    }
    job_.add_reward(sum, rows, row);
    return sum;
  }

  Job<F>& job_;
  const F& field_;
  Solution solution_;
  Rows starts_;
  std::int64_t step_ = 0;
  Table<Value> known_;  // the values at step_
  Table<Value> fresh_;
  Table<Sum> sums_;
  std::size_t heap_bytes_ = 0;  // of the largest number seen
  std::size_t kept_bytes_ = 0;
};

}  // namespace probdp::detail
