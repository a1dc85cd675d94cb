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
      if (cycles_.empty() || cycles_.back().last != order_.size()) {
        flow(order_.back());
        order_.pop_back();
        continue;
      }
      const auto nodes = std::span(order_).subspan(cycles_.back().first);
      cycles_.back().closed ? trap(nodes) : circulate(nodes);
      order_.resize(cycles_.back().first);
      cycles_.pop_back();
    }
    solution.method = "push, ordered sweep" + note_.text();
    note_method(cut_.empty() ? Method::ordered_sweep : Method::shortcut);

    for (const Node state : absorbing_) arrivals_.mass->set(state, std::move(mass_[state]));
    for (const auto& [state, value] : cut_) collected_.add_product(mass_[state], value);
    arrivals_.collected = collected_.total();
    arrivals_.infinite = infinities_.sign();
    solution.endless_sign = job_.endless_sign;
    solution.cut_short = !cut_.empty();
    solution.loop = loop_;
    return std::move(arrivals_);
  }

  void absorbed(Node state) { absorbing_.push_back(state); }
  void cut(Node state, const Bounds& bounds) { cut_.emplace_back(state, job_.enclose(bounds)); }

  std::uint64_t solve(const Component& component) {
    if (component.is_transient_node()) {
      order_.push_back(component.nodes[0]);
    } else {
      cycles_.push_back({order_.size(), order_.size() + component.size(), is_closed(component)});
      for (const std::uint32_t slot : component.finished) {
        order_.push_back(component.nodes[slot - component.first_slot]);
      }
    }
    return component.size();
  }

  std::size_t bytes() const {
    return mass_.bytes() + arrivals_.mass->bytes() + heap_bytes_ + vector_bytes(order_) +
           vector_bytes(absorbing_) + vector_bytes(cut_);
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
    if (goal_ == Goal::value) {
      require_one_sign(job_.process, component.some_state(), rewards);
      infinities_.add(endless_worth(job_, rewards));
    }
    note_loop(component.some_state(), true, rewards.any());
    return true;
  }

  /// Keeps the first of those that do the most to prolong a run.
  void note_loop(Node state, bool closed, bool collects) {
    if (!job_.request.names_loop) return;
    if (loop_ && std::pair(loop_->closed, loop_->collects) >= std::pair(closed, collects)) return;
    loop_ = {job_.process.name(state), closed, collects};
  }

  /// The expected visits to `nodes`, given the mass that enters each. A step to `gate`, if that is
  /// one of them, counts as leaving. Leaves their rows in rows_, and their places in places_.
  Vector<F> visits_to(std::span<const Node> nodes, Vector<F> entering, Node gate) {
    for (Local i = 0; i < nodes.size(); ++i) places_[nodes[i]] = i + 1;
    const auto place = [&](Node node) { return node == gate ? none : places_.get(node) - 1; };
    System<F> system;
    rows_.clear();
    for (const Node node : nodes) {
      add_row(job_, system, rows_.edges_of(job_.expand(node, 0, rows_)), place,
              [](Edge /*out*/) {});
      system.close_node();
    }
    system.gains = std::move(entering);
    Strategy strategy = system.first_rows();
    auto solved = solve_system(job_, system, Direction::visits, Sides(nodes.size(), 1), strategy);
    note_.add(system, solved.method);
    return std::move(solved.x);
  }

  /// The whole mass that has entered each node, counting every state of a range.
  Vector<F> take_all(std::span<const Node> nodes) {
    Vector<F> all;
    for (const Node node : nodes) {
      all.push_back(product(job_.field, take(node), job_.count(job_.process.width(node))));
    }
    return all;
  }

  void circulate(std::span<const Node> nodes) {
    note_loop(*std::ranges::find_if_not(nodes, is_sum), false, false);
    const Vector<F> visits = visits_to(nodes, take_all(nodes), no_node);
    for (Local i = 0; i < nodes.size(); ++i) {
      note_visits(nodes[i], visits[i]);
      spread(visits[i], rows_.rows[i], [&](Node to) { return places_.get(to) == 0; });
    }
    for (const Node node : nodes) places_[node] = 0;
  }

  /// In the long run, a closed class shares its mass as one round trip shares its visits. That
  /// holds for a periodic class too.
  void trap(std::span<const Node> nodes) {
    Value mass{};
    for (const Value& entered : take_all(nodes)) job_.field.add(mass, entered);
    job_.field.add(arrivals_.endless, mass);
    const auto is_state = [&](std::size_t i) { return !is_sum(nodes[i]); };
    for (std::size_t i = 0; i < nodes.size() && goal_ == Goal::visits; ++i) {
      if (is_state(i)) arrivals_.mass->set_infinite(nodes[i], Status::plus_infinity);
    }
    if (goal_ != Goal::long_run) return;
    std::size_t gate = nodes.size() - 1;
    while (!is_state(gate)) --gate;
    Vector<F> entering(nodes.size());
    entering[gate] = job_.count(1);
    const Vector<F> visits = visits_to(nodes, std::move(entering), nodes[gate]);
    PairwiseSum<F> length(job_.field);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      places_[nodes[i]] = 0;
      if (is_state(i)) length.add(visits[i]);
    }
    job_.field.divide(mass, length.total());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (is_state(i)) arrivals_.mass->set(nodes[i], product(job_.field, mass, visits[i]));
    }
  }

  void note_visits(Node node, const Value& visits) {
    if (goal_ == Goal::visits && !is_sum(node)) arrivals_.mass->set(node, visits);
  }

  void flow(Node node) {
    rows_.clear();
    job_.expand(node, 0, rows_);
    Value visits = take(node);
    if (std::ranges::any_of(rows_.edges, [&](const Edge& edge) { return edge.target == node; })) {
      job_.divide_by_leaving(visits, node, rows_.edges);
      note_loop(node, false, false);
    }
    job_.field.settle(visits);
    note_visits(node, visits);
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

  /// A range of order_.
  struct Cycle {
    std::size_t first;
    std::size_t last;
    bool closed;
  };

  Job<F>& job_;
  Goal goal_ = job_.request.goal;
  Arrivals<F> arrivals_{job_.field};
  Rows rows_;
  std::vector<Node> order_;  // last first
  std::vector<Cycle> cycles_;
  Table<Local> places_;  // in the current cycle, from 1
  Infinities infinities_;
  CycleNote note_;
  std::optional<Loop> loop_;
  std::vector<Node> absorbing_;
  std::vector<std::pair<Node, Value>> cut_;
  Table<Value> mass_;
  std::size_t heap_bytes_ = 0;
  std::size_t empty_bytes_ = job_.field.heap_bytes({});
  PairwiseSum<F> collected_{job_.field};
};

}  // namespace probdp::detail
