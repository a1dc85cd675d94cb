// Backward pull until absorption: each component is solved from the values of those after it.
#pragma once

#include "probdp/solve/best.hpp"
#include "probdp/solve/component_search.hpp"

namespace probdp::detail {

template <Field F>
class PullAbsorbing {
 public:
  using Value = typename F::Value;

  explicit PullAbsorbing(Job<F>& job) : job_(job) {}

  Solution run() {
    solution_.method = "pull, memoised search";
    if (job_.process.shape().choices) policy_ = &solution_.policy.emplace_back();
    Rows starts;
    job_.process.starts(starts);
    ComponentSearch search(job_, *this);
    for (const Edge& edge : starts.edges) search.search(edge.target);
    solution_.value = job_.field.answer(row_value(no_node, starts, starts.rows[0]));
    solution_.columns = {values_};
    return std::move(solution_);
  }

  void absorbed(Node state) { values_->set(state, job_.number(job_.process.payoff(state))); }

  void cut(Node state, const Bounds& bounds) {
    values_->set(state, job_.enclose(bounds));
    solution_.cut_short = true;
  }

  std::uint64_t solve(const Component& component) {
    if (!is_transient_node(component)) reject_cycle(job_.process, component);
    const Node node = component.node(0);
    Value value = best_row(job_, node, component.rows, component.span(0), policy_,
                           [&](const Row& row) { return row_value(node, component.rows, row); });
    job_.field.settle(value);
    const std::uint64_t work = job_.cost(value);
    values_->set(node, std::move(value));
    return work;
  }

  std::size_t bytes() const { return values_->bytes() + (policy_ ? policy_->bytes() : 0); }

 private:
  /// The value of following `row` until it leaves `node`.
  Value row_value(Node node, const Rows& rows, const Row& row) {
    Value sum{};
    bool loops = false;
    for (const Edge& edge : rows.edges_of(row)) {
      if (edge.target == node) {
        loops = true;
      } else {
        job_.field.add_product(sum, job_.number(edge.chance), (*values_)[edge.target]);
      }
    }
    job_.add_reward(sum, rows, row);
    if (loops) job_.divide_by_leaving(sum, node, rows.edges_of(row));
    return sum;
  }

  Job<F>& job_;
  Solution solution_;
  std::shared_ptr<Values<F>> values_ = std::make_shared<Values<F>>(job_.field);
  Table<Decision>* policy_ = nullptr;
};

}  // namespace probdp::detail
