// Which states a pull under a step limit must solve at each step. A plan has
//   horizon()              the last step at which any state is occupied, at most the limit
//   absorbing()            the absorbing states that are reached
//   for_each(step, visit)  visit(state) for the other states of that step
//   for_each_row(step, visit)  the same with visit(state, rows, span), below the limit
#pragma once

#include <ranges>

#include "probdp/solve/job.hpp"

namespace probdp::detail {

/// For transitions that change with the step: keeps each step's states, as runs of nodes.
class TimedPlan {
 public:
  TimedPlan(Task& task, const Rows& starts) : task_(task) {
    rows_ = starts;
    reach(0);
    for (std::int64_t step = 0;; ++step) {
      record_layer();
      if (step == *task.steps || layer_.empty()) break;
      if (step == 1 << 16) {  // still running, so taken to go on to the limit
        task.monitor.reserve(16 * static_cast<double>(*task.steps));
        task.monitor.foresee(work_ / static_cast<double>(step) * static_cast<double>(*task.steps));
      }
      for (const Node state : std::exchange(layer_, {})) {
        rows_.clear();
        task.expand(state, step, rows_);
        reach(step + 1);
      }
    }
    seen_ = {};
  }

  std::int64_t horizon() const { return static_cast<std::int64_t>(layer_ends_.size()) - 2; }
  std::span<const Node> absorbing() const { return absorbing_; }
  double work() const { return work_; }
  std::size_t bytes() const {
    return seen_.bytes() + vector_bytes(runs_) + vector_bytes(layer_ends_) + vector_bytes(layer_);
  }

  void for_each(std::int64_t step, auto visit) const {
    const auto layer = static_cast<std::size_t>(step);
    for (std::size_t r = layer_ends_[layer]; r < layer_ends_[layer + 1]; ++r) {
      for (Node state = runs_[r].first; state < runs_[r].second; ++state) visit(state);
    }
  }

  void for_each_row(std::int64_t step, auto visit) {
    for_each(step, [&](Node state) {
      rows_.clear();
      visit(state, rows_, task_.expand(state, step, rows_));
    });
  }

 private:
  static constexpr std::int64_t always = std::numeric_limits<std::int64_t>::max();

  void reach(std::int64_t step) {
    const auto fresh = [&](Node node) {
      std::int64_t& seen = seen_[node];
      if (seen > step) return false;
      if (seen == 0 && !is_sum(node)) task_.monitor.hold_states(++states_);
      seen = step + 1;
      return true;
    };
    const auto visit = [&](Node state) {
      const bool absorbing = task_.process.absorbing(state);
      (absorbing ? absorbing_ : layer_).push_back(state);
      if (absorbing) seen_[state] = always;
      task_.monitor.tick(1, [&] { return bytes(); });
    };
    for (const Edge& edge : rows_.edges) {
      for_each_fresh_state(task_.process, edge.target, fresh, visit);
    }
    work_ += rows_.edge_count();
  }

  void record_layer() {
    std::ranges::sort(layer_);
    for (const Node state : layer_) {
      if (runs_.size() == layer_ends_.back() || runs_.back().second != state) {
        runs_.emplace_back(state, state);
      }
      ++runs_.back().second;
    }
    layer_ends_.push_back(runs_.size());
  }

  Task& task_;
  Rows rows_;
  Table<std::int64_t> seen_;  // one more than the last step at which a node was reached
  std::vector<Node> layer_;
  std::vector<Node> absorbing_;
  std::vector<std::pair<Node, Node>> runs_;
  std::vector<std::size_t> layer_ends_{0};
  std::uint64_t states_ = 0;
  double work_ = 0;
};

/// For transitions that do not change: expands each state once, breadth first, and solves it from
/// the length of the shortest path to it to that of the longest.
class SteadyPlan {
 public:
  SteadyPlan(Task& task, const Rows& starts) : task_(task), steps_(*task.steps) {
    reach(starts.edges, 0);
    for (; expanded_ < states_.size() && states_[expanded_].earliest < steps_; ++expanded_) {
      const RowSpan span = task.expand(states_[expanded_].node, 0, rows_);
      states_[expanded_].span = span;
      reach(rows_.edges_of(span), states_[expanded_].earliest + 1);
    }
    find_latest(starts);
    solve_everywhere_if_cheap();
    slots_ = {};
    std::int64_t latest = -1;
    for (Entry& entry : states_) entry.latest_so_far = latest = std::max(latest, entry.latest);
    horizon_ = std::min(steps_ - 1, latest) + 1;
  }

  std::int64_t horizon() const { return horizon_; }
  std::span<const Node> absorbing() const { return absorbing_; }
  std::size_t bytes() const { return slots_.bytes() + rows_.bytes() + vector_bytes(states_); }

  std::size_t size() const { return states_.size(); }
  /// Counting each state of a range.
  double entries() const {
    double count = 0;
    for (const Edge& edge : rows_.edges) {
      count += static_cast<double>(task_.process.width(edge.target));
    }
    return count;
  }

  /// Every state that is not absorbing, as `for_each_row` gives them.
  void for_each_state(auto visit) const {
    for (const Entry& entry : states_) visit(entry.node, rows_, entry.span);
  }

  double work() const {
    double total = 0;
    for (const Entry& entry : states_) {
      total += static_cast<double>(rows_.edges_of(entry.span).size()) *
               (static_cast<double>(entry.latest - entry.earliest) + 1);
    }
    return total;
  }

  void for_each(std::int64_t step, auto visit) const {
    for_each_row(step, [&](Node state, const Rows& /*rows*/, RowSpan /*span*/) { visit(state); });
  }

  void for_each_row(std::int64_t step, auto visit) const {
    auto entry = std::ranges::lower_bound(states_, step, {}, &Entry::latest_so_far);
    for (; entry != states_.end() && entry->earliest <= step; ++entry) {
      if (entry->latest >= step) visit(entry->node, rows_, entry->span);
    }
  }

 private:
  struct Entry {
    Node node = 0;
    RowSpan span = {};
    std::int64_t earliest = 0;
    std::int64_t latest = 0;
    std::int64_t latest_so_far = 0;
  };
  struct Slot {
    bool seen = false;
    std::uint32_t entry = no_node;
    std::uint32_t waiting = 0;  // edges into the node that `find_latest` has yet to pass
    std::uint32_t longest = 0;
  };

  void reach(std::span<const Edge> edges, std::int64_t step) {
    const auto fresh = [&](Node node) {
      ++slots_[node].waiting;
      return !std::exchange(slots_[node].seen, true);
    };
    const auto visit = [&](Node state) {
      if (task_.process.absorbing(state)) {
        absorbing_.push_back(state);
      } else {
        slots_[state].entry = static_cast<std::uint32_t>(states_.size());
        states_.push_back({.node = state, .earliest = step, .latest = steps_});
      }
      task_.monitor.hold_states(states_.size() + absorbing_.size());
      task_.monitor.tick(1, [&] { return bytes(); });
    };
    for (const Edge& edge : edges) for_each_fresh_state(task_.process, edge.target, fresh, visit);
  }

  /// Longest paths in topological order. A state on or after a cycle keeps the step limit.
  void find_latest(const Rows& starts) {
    std::vector<Node> ready;
    const auto pass = [&](Node node, std::uint32_t length) {
      Slot& slot = slots_[node];
      slot.longest = std::max(slot.longest, length);
      if (--slot.waiting == 0) ready.push_back(node);
    };
    for (const Edge& edge : starts.edges) pass(edge.target, 0);
    while (!ready.empty()) {
      const Node node = ready.back();
      ready.pop_back();
      const Slot slot = slots_[node];
      if (is_sum(node)) {
        for (const Node child : task_.process.children(node)) pass(child, slot.longest);
      } else if (slot.entry != no_node) {
        Entry& entry = states_[slot.entry];
        entry.latest = std::min<std::int64_t>(slot.longest, steps_);
        for (const Edge& edge : rows_.edges_of(entry.span)) pass(edge.target, slot.longest + 1);
      }
    }
  }

  /// Where every reachable state has been expanded, a whole table often costs little more.
  void solve_everywhere_if_cheap() {
    const double whole = static_cast<double>(rows_.edge_count()) * static_cast<double>(steps_);
    if (expanded_ < states_.size() || whole > std::max(4 * work(), tuning.whole_table_work)) return;
    for (Entry& entry : states_) {
      entry.earliest = 0;
      entry.latest = steps_;
    }
  }

  Task& task_;
  std::int64_t steps_;
  std::int64_t horizon_ = 0;
  Rows rows_;
  Table<Slot> slots_;
  std::vector<Entry> states_;
  std::size_t expanded_ = 0;
  std::vector<Node> absorbing_;
};

}  // namespace probdp::detail
