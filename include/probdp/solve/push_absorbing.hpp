// Forward push until absorption: a search orders the components, then mass flows through them.
#pragma once

#include "probdp/solve/cycles/endless.hpp"
#include "probdp/solve/cycles/solve_system.hpp"

namespace probdp::detail {

template <Field F>
class PushAbsorbing {
 public:
  using Value = typename F::Value;

  explicit PushAbsorbing(Job<F>& job) : job_(job) {}

  Arrivals<F> run(Solution& solution) {
    job_.process.starts(rows_);
    {
      ComponentSearch search(job_, *this);
      for (const Edge& edge : rows_.edges) search.search(edge.target);
    }
    spread(job_.count(1), rows_.rows[0], [](Node /*to*/) { return true; });
    while (!order_.empty()) {
      const bool cycle = !cycles_.empty() && cycles_.back().second == order_.size();
      const std::size_t first = cycle ? cycles_.back().first : order_.size() - 1;
      cycle ? circulate(std::span(order_).subspan(first)) : flow(order_.back());
      if (cycle) cycles_.pop_back();
      order_.resize(first);
    }
    solution.method = "push, ordered sweep" + note_.text();

    Arrivals<F> arrivals(job_.field);
    for (const Node state : absorbing_) arrivals.mass->set(state, std::move(mass_[state]));
    for (const auto& [state, value] : cut_) collected_.add_product(mass_[state], value);
    arrivals.collected = collected_.total();
    arrivals.infinite = infinities_.sign();
    solution.cut_short = !cut_.empty();
    return arrivals;
  }

  void absorbed(Node state) { absorbing_.push_back(state); }
  void cut(Node state, const Bounds& bounds) { cut_.emplace_back(state, job_.enclose(bounds)); }

  std::uint64_t solve(const Component& component) {
    if (component.is_transient_node()) {
      order_.push_back(component.nodes[0]);
    } else if (!is_closed(component)) {
      cycles_.emplace_back(order_.size(), order_.size() + component.size());
      for (const std::uint32_t slot : component.finished) {
        order_.push_back(component.nodes[slot - component.first_slot]);
      }
    }
    return component.size();
  }

  std::size_t bytes() const {
    return mass_.bytes() + heap_bytes_ + vector_bytes(order_) + vector_bytes(absorbing_) +
           vector_bytes(cut_);
  }

 private:
  /// Mass that enters a closed class never stops. Notes what that makes of the value.
  bool is_closed(const Component& component) {
    Signs rewards;
    for (const Row& row : std::span(component.rows.rows).subspan(component.first_rows[0])) {
      const auto leaves = [&](Edge edge) {
        return component.local(edge.target) >= component.size();
      };
      if (std::ranges::any_of(component.rows.edges_of(row), leaves)) return false;
      rewards |= reward_signs(job_.process.constants(), component.rows, row);
    }
    infinities_.add(endless_worth(job_, component.some_state(), rewards));
    return true;
  }

  /// Finds the expected visits to the nodes of a cycle, and passes on what leaves it.
  void circulate(std::span<const Node> nodes) {
    for (Local i = 0; i < nodes.size(); ++i) places_[nodes[i]] = i + 1;
    const auto place = [&](Node node) { return places_.get(node) - 1; };
    System<F> system;
    rows_.clear();
    for (const Node node : nodes) {
      add_row(job_, system, rows_.edges_of(job_.expand(node, 0, rows_)), place,
              [](Edge /*out*/) {});
      system.close_node();
      system.gains.push_back(product(job_.field, take(node), job_.count(job_.process.width(node))));
    }
    Strategy strategy = system.first_rows();
    const auto [visits, method] =
        solve_system(job_, system, Direction::visits, Sides(nodes.size(), 1), strategy);
    note_.add(system, method);
    for (Local i = 0; i < nodes.size(); ++i) {
      spread(visits[i], rows_.rows[i], [&](Node to) { return place(to) == none; });
    }
    for (const Node node : nodes) places_[node] = 0;
  }

  void flow(Node node) {
    rows_.clear();
    job_.expand(node, 0, rows_);
    Value visits = take(node);
    if (std::ranges::any_of(rows_.edges, [&](const Edge& edge) { return edge.target == node; })) {
      job_.divide_by_leaving(visits, node, rows_.edges);
    }
    job_.field.settle(visits);
    spread(visits, rows_.rows[0], [&](Node to) { return to != node; });
    job_.monitor.tick(rows_.edges.size() * job_.cost(visits), [&] { return bytes(); });
  }

  Value take(Node node) {
    heap_bytes_ -= job_.field.heap_bytes(mass_[node]) - empty_bytes_;
    return std::exchange(mass_[node], {});
  }

  /// Sends `visits` along the edges that `leave`, and collects the reward for them.
  void spread(const Value& visits, const Row& row, auto leaves) {
    for (const Edge& edge : rows_.edges_of(row)) {
      if (!leaves(edge.target)) continue;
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
  std::vector<Node> order_;                                  // last first
  std::vector<std::pair<std::size_t, std::size_t>> cycles_;  // ranges of order_
  Table<Local> places_;                                      // in the current cycle, from 1
  Infinities infinities_;
  CycleNote note_;
  std::vector<Node> absorbing_;
  std::vector<std::pair<Node, Value>> cut_;
  Table<Value> mass_;
  std::size_t heap_bytes_ = 0;
  std::size_t empty_bytes_ = job_.field.heap_bytes({});
  PairwiseSum<F> collected_{job_.field};
};

}  // namespace probdp::detail
