// Forward push until absorption: a search orders the components, then mass flows through them.
#pragma once

#include "probdp/solve/component_search.hpp"

namespace probdp::detail {

template <Field F>
class PushAbsorbing {
 public:
  using Value = typename F::Value;

  explicit PushAbsorbing(Job<F>& job) : job_(job) {}

  Arrivals<F> run(Solution& solution) {
    solution.method = "push, ordered sweep";
    job_.process.starts(rows_);
    {
      ComponentSearch search(job_, *this);
      for (const Edge& edge : rows_.edges) search.search(edge.target);
    }
    spread(no_node, job_.count(1), rows_.rows[0]);
    for (const Node node : std::views::reverse(order_)) flow(node);

    Arrivals<F> arrivals(job_.field);
    for (const Node state : absorbing_) arrivals.mass->set(state, std::move(mass_[state]));
    for (const auto& [state, value] : cut_) collected_.add_product(mass_[state], value);
    arrivals.collected = collected_.total();
    solution.cut_short = !cut_.empty();
    return arrivals;
  }

  void absorbed(Node state) { absorbing_.push_back(state); }
  void cut(Node state, const Bounds& bounds) { cut_.emplace_back(state, job_.enclose(bounds)); }

  std::uint64_t solve(const Component& component) {
    if (!is_transient_node(component)) reject_cycle(job_.process, component);
    order_.push_back(component.node(0));
    return 1;
  }

  std::size_t bytes() const {
    return mass_.bytes() + heap_bytes_ + vector_bytes(order_) + vector_bytes(absorbing_) +
           vector_bytes(cut_);
  }

 private:
  void flow(Node node) {
    rows_.clear();
    job_.expand(node, 0, rows_);
    Value visits = take(node);
    if (std::ranges::any_of(rows_.edges, [&](const Edge& edge) { return edge.target == node; })) {
      job_.divide_by_leaving(visits, node, rows_.edges);
    }
    job_.field.settle(visits);
    spread(node, visits, rows_.rows[0]);
    job_.monitor.tick(rows_.edges.size() * job_.cost(visits), [&] { return bytes(); });
  }

  Value take(Node node) {
    heap_bytes_ -= job_.field.heap_bytes(mass_[node]) - empty_bytes_;
    return std::exchange(mass_[node], {});
  }

  /// Sends `visits` along the edges that leave `node`, and collects the reward for them.
  void spread(Node node, const Value& visits, const Row& row) {
    for (const Edge& edge : rows_.edges_of(row)) {
      if (edge.target == node) continue;
      Value& mass = mass_[edge.target];
      heap_bytes_ -= job_.field.heap_bytes(mass);
      job_.field.add_product(mass, job_.number(edge.chance), visits);
      heap_bytes_ += job_.field.heap_bytes(mass);
    }
    Value reward{};
    job_.add_reward(reward, rows_, row);
    if (!job_.field.is_zero(reward)) collected_.add_product(reward, visits);
  }

  Job<F>& job_;
  Rows rows_;
  std::vector<Node> order_;  // last first
  std::vector<Node> absorbing_;
  std::vector<std::pair<Node, Value>> cut_;
  Table<Value> mass_;
  std::size_t heap_bytes_ = 0;
  std::size_t empty_bytes_ = job_.field.heap_bytes({});
  PairwiseSum<F> collected_{job_.field};
};

}  // namespace probdp::detail
