// Which states a pull under a step limit must solve at each step. A plan has
//   horizon()     the last step at which any state is occupied, at most the limit
//   absorbing()   the absorbing states that are reached
//   layer(step)   the other states of that step, valid until the next call
//   work()        about how many edges all the layers have
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/layered_search.hpp"

namespace probdp::detail {

/// For transitions that change with the step: keeps each step's states, as runs of nodes.
class TimedPlan {
 public:
  TimedPlan(View& view, Monitor& monitor, std::int64_t steps);

  std::int64_t horizon() const { return static_cast<std::int64_t>(layer_ends_.size()) - 2; }
  std::span<const Node> absorbing() const { return absorbing_; }
  double work() const { return work_; }
  std::size_t bytes() const;

  std::span<const Node> layer(std::int64_t step);

 private:
  /// The layer is also what the two sets share, which gives a dense one in order with no sorting.
  void record_layer(const StateSet& seen, const StateSet& live);

  Buffer<Node> layer_;
  std::vector<Node> absorbing_;
  std::vector<std::pair<Node, Node>> runs_;
  std::vector<std::size_t> layer_ends_{0};
  double work_ = 0;
};

/// For transitions that do not change: expands each state once, breadth first, and solves it from
/// the length of the shortest path to it to that of the longest.
class SteadyPlan {
 public:
  /// Throws LimitError beyond `most_edges`.
  template <Field F>
  explicit SteadyPlan(Context<F>& context, std::size_t most_edges = no_node)
      : view_(context.view), monitor_(context.monitor), steps_(*context.steps) {
    typename Context<F>::Rows rows;
    context.read_starts(rows);
    for (Node cell = 0; cell < view_.root_cells(); ++cell) rows.add_edge(cell, {});
    reach(rows.edges);
    for (std::int64_t step = 0; expanded() < size(); ++step) {
      within_.push_back(size());
      if (step == steps_) break;
      const std::vector<Node> layer(states_.begin() + expanded(), states_.end());
      context.for_each_row(layer, 0, rows, [&](Node /*state*/, RowSpan span) {
        reach(rows.edges_of(span));
        if (targets_.size() > most_edges)
          throw LimitError("over 2^32 transitions would be held at once");
      });
    }
    find_latest();
    slots_ = {};
  }

  std::int64_t horizon() const { return horizon_; }
  std::span<const Node> absorbing() const { return absorbing_; }
  double work() const { return work_; }
  std::size_t bytes() const;

  /// Those that are not absorbing, nearest first. The last may be first met at the limit, and so
  /// not be expanded.
  std::span<const Node> states() const { return states_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(states_.size()); }
  std::uint32_t expanded() const { return static_cast<std::uint32_t>(ends_.size() - 1); }
  std::size_t edge_count() const { return targets_.size(); }
  /// Whether every state is solved for every step.
  bool is_whole() const { return is_whole_; }
  bool is_closed() const { return expanded() == size(); }
  /// How many of them are at most so many steps from a start.
  std::uint32_t within(std::int64_t steps) const {
    return steps < std::ssize(within_) ? within_[static_cast<std::size_t>(steps)] : size();
  }
  /// Of all the rows of one that is expanded.
  std::span<const Node> targets(std::uint32_t i) const {
    return std::span(targets_).subspan(ends_[i], ends_[i + 1] - ends_[i]);
  }

  /// How many times the work it would be to solve every state for every step.
  double cost_of_whole() const { return work_of_whole() / std::max(work_, 1.0); }

  /// Where every reachable state has been expanded, a whole table often costs little more.
  void solve_everywhere_if_cheap(double most_cost);

  std::span<const Node> layer(std::int64_t step);

 private:
  struct Slot {
    std::uint32_t place = 0;    // in states_, from 1
    std::uint32_t waiting = 0;  // edges into the node that `find_latest` has yet to pass
    std::uint32_t longest = 0;
  };
  /// The last step at which a state can be occupied, and the same for it and all before it.
  struct Latest {
    std::int64_t own;
    std::int64_t so_far;
  };

  double work_of_whole() const;

  void reach(const auto& edges) {
    const auto fresh = [&](Node node) { return slots_[node].waiting++ == 0; };
    const auto visit = [&](Node state) {
      if (view_.absorbing(state)) {
        absorbing_.push_back(state);
      } else {
        states_.push_back(state);
        slots_[state].place = size();
      }
      monitor_.hold_states(states_.size() + absorbing_.size());
      monitor_.tick(1, [&] { return bytes(); });
    };
    for (const auto& edge : edges) {
      targets_.push_back(edge.target);
      for_each_fresh_state(view_, edge.target, fresh, visit);
    }
    ends_.push_back(static_cast<std::uint32_t>(targets_.size()));
    monitor_.tick(edges.size(), [&] { return bytes(); });
  }

  /// Longest paths in topological order. A state on or after a cycle keeps the step limit.
  void find_latest();

  void sum_up();

  View& view_;
  Monitor& monitor_;
  std::int64_t steps_;
  std::int64_t horizon_ = 0;
  std::int64_t least_latest_ = steps_;
  double work_ = 0;
  bool is_whole_ = false;
  std::vector<Node> states_;
  std::vector<Node> absorbing_;
  std::vector<std::uint32_t> within_;
  Buffer<Node> targets_;             // of the starts, and then of each state that is expanded
  std::vector<std::uint32_t> ends_;  // of each of those
  std::vector<Latest> latest_;
  Table<Slot> slots_;
  Buffer<Node> layer_;
};

/// Nothing if the model has more states or edges than these. It counts none as held.
template <Field F>
std::optional<SteadyPlan> plan_if_small(Context<F>& context, std::uint64_t most_states,
                                        std::size_t most_edges = no_node) {
  const Monitor before = context.monitor;
  std::optional<SteadyPlan> plan;
  try {
    context.monitor.limit_states(most_states);
    plan.emplace(context, most_edges);
  } catch (const NotExact&) {
    throw;  // it says nothing of the size
  } catch (const LimitError&) {
    plan.reset();
  }
  context.monitor = before;
  return plan;
}

}  // namespace probdp::detail
