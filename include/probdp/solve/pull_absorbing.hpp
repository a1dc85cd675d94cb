// Backward pull until absorption: each component is solved from the values of those after it.
#pragma once

#include "probdp/solve/cycles/pull_component.hpp"

namespace probdp::detail {

template <Field F>
class PullAbsorbing {
 public:
  using Value = typename F::Value;

  explicit PullAbsorbing(Job<F>& job) : job_(job) {}

  Solution run() {
    if (job_.process.shape().choices && job_.fixed == nullptr) {
      policy_ = &solution_.policy.emplace_back();
    }
    Rows starts;
    job_.process.starts(starts);
    ComponentSearch search(job_, *this);
    for (const Edge& edge : starts.edges) search.search(edge.target);
    for (const Node state : states_off_policy()) search.search(state);
    if (const int sign = infinities(starts.edges).sign(); sign != 0) {
      solution_.value = Infinity{sign};
      if (job_.request.names_loop) solution_.loop = endless_class(starts.edges);
    } else {
      start_value_ = row_value(no_node, starts, starts.rows[0]);
      solution_.value = job_.field.answer(start_value_);
    }
    solution_.method = "pull, memoised search" + cycles_.text();
    note_method(solution_.cut_short ? Method::shortcut : Method::memoised_search);
    solution_.endless_sign = job_.endless_sign;
    solution_.columns = {values_};
    return std::move(solution_);
  }

  /// Two pulls: the first gives the means that the second needs.
  static Solution variance(Job<F>& job) {
    PullAbsorbing means(job);
    Solution solution = means.run();
    if (infinite_sign(solution.value) != 0) {
      throw Error("the expected total is infinite, so it has no variance; set a step limit");
    }
    job.mean_from = [&](Node node) -> const Value& { return (*means.values_)[node]; };
    PullAbsorbing squares(job);
    solution.mean_square = squares.run().value;
    solution.value = variance_from(job.field, means.start_value_, squares.start_value_);
    job.mean_from = nullptr;
    return solution;
  }

  void absorbed(Node state) { values_->set(state, job_.payoff(state)); }

  void cut(Node state, const Bounds& bounds) {
    values_->set(state, job_.enclose(bounds));
    solution_.cut_short = true;
  }

  std::uint64_t solve(const Component& component) {
    const Node node = component.nodes[0];
    const RowSpan span = component.span(0);
    if (!component.is_transient_node() ||
        (players_.endless != no_node && infinities(component.rows.edges_of(span)).any())) {
      PullComponent<F>(job_, component, players_, *values_).solve(policy_, cycles_);
      constexpr std::uint64_t passes = 16;  // over the edges: a few each to solve and to improve
      return passes * (component.rows.edge_count() - component.rows.rows[span.first].first) *
             job_.cost((*values_)[node]);
    }
    if (span.size() > 1) {
      players_.add(job_.process.maximizes(node));
      players_.check(job_.process);
    }
    Value value = best_row(job_, node, component.rows, span, policy_,
                           [&](const Row& row) { return row_value(node, component.rows, row); });
    job_.field.settle(value);
    const std::uint64_t work = component.rows.edges_of(span).size() * job_.cost(value);
    values_->set(node, std::move(value));
    return work;
  }

  std::size_t bytes() const { return values_->bytes() + (policy_ ? policy_->bytes() : 0); }

 private:
  /// A fixed policy that is proven everywhere gives a value to every state that it was found for.
  std::vector<Node> states_off_policy() const {
    if (job_.fixed == nullptr || !job_.wants_proof) return {};
    const Table<Decision>& decisions = job_.fixed->front();
    std::vector<Node> states = decisions.states();
    if (std::ranges::any_of(states, [&](Node s) { return decisions.get(s).doubtful; })) return {};
    return states;
  }

  std::optional<Loop> endless_class(std::span<const Edge> starts) const {
    const auto is_infinite = [&](Node node) { return infinite_sign(values_->status(node)) != 0; };
    return EndlessClass(job_, policy_ ? &solution_.policy : job_.fixed, is_infinite).search(starts);
  }

  Infinities infinities(std::span<const Edge> edges) const {
    Infinities found;
    for (const Edge& edge : edges) found.add(values_->status(edge.target));
    return found;
  }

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
  Value start_value_{};
  Players players_;
  CycleNote cycles_;
};

}  // namespace probdp::detail
