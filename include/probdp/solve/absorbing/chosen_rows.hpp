// One row of each node of a system in doubles, copied out. Value iteration takes most of its rounds
// on these, which it reads far more quickly than all the rows.
#pragma once

#include <numeric>

#include "probdp/solve/absorbing/system.hpp"

namespace probdp::detail {

/// Below this, arithmetic is slow and a value means nothing.
inline double flushed(double x) { return std::abs(x) < Balls<double>::tiny ? 0 : x; }

/// The entries of a graph's rows, as a loop can keep them in registers.
struct WeightedRows {
  const Local* begins;
  const Local* ends;
  const Local* targets;
  const double* weights;

  /// `sum` plus the row's weights times x.
  double weigh(Local row, const double* x, double sum) const {
    for (std::size_t e = begins[row], end = ends[row]; e < end; ++e)
      sum += weights[e] * x[targets[e]];
    return sum;
  }
};

/// Keeps its storage from one component to the next.
class ChosenRows {
 public:
  explicit ChosenRows(const System<Balls<double>>& system) : system_(system) {}

  /// For when the system has changed.
  void begin() {
    rows_.assign(system_.size(), none);
    graph_.row_begin.resize(system_.size() + 1);
    std::iota(graph_.row_begin.begin(), graph_.row_begin.end(), 0);
    graph_.entry_begin.resize(system_.size() + 1);
    for (const Local node : system_.nodes()) {
      Local longest = 0;
      for (const Local row : system_.rows(node)) longest = std::max(longest, length(row));
      graph_.entry_begin[node + 1] = graph_.entry_begin[node] + longest;
    }
    graph_.targets.assign(entries(), 0);
    weights_.resize(entries());
    ends_.resize(system_.size());
    gains_.resize(system_.size());
    exits_.resize(system_.size());
    fading_.clear();
    is_scattered_ = system_.is_scattered();
  }

  /// Takes the row `best(node, its last row)` for each node in turn, and returns how many are new.
  std::size_t choose(std::invocable<Local, Local> auto best) {
    std::size_t changes = 0;
    for (const Local node : system_.nodes()) {
      const Local row = best(node, rows_[node]);
      if (std::exchange(rows_[node], row) == row) continue;
      copy(node);
      ++changes;
    }
    constexpr std::size_t nodes_for_each_change = 16;  // with fewer changes, `fading_` still serves
    if (changes * nodes_for_each_change > system_.size()) fading_.clear();
    return changes;
  }

  std::size_t entries() const { return graph_.entry_begin.back(); }

  void take_round(Buffer<double>& x) const { sweep_twice(gains_, x); }

  /// The same, where every row leaves, as under a discount. The error that fades most slowly is
  /// then the same at all nodes. Adding 1 to each before a round would add 1 - `fading_` after it,
  /// and take `fading_` from its changes. So this adds the constant that leaves the least change,
  /// in the sum of squares.
  void take_shifted_round(Buffer<double>& x) {
    if (fading_.empty()) {
      note_method(Method::iteration_with_shifts);
      fading_.assign(x.size(), 0);
      sweep_twice(exits_, fading_);
    }
    before_ = x;
    take_round(x);
    double along = 0;
    double length = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      along += fading_[i] * (x[i] - before_[i]);
      length += fading_[i] * fading_[i];
    }
    const double shift = along / length;
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += shift * (1 - fading_[i]);
  }

 private:
  Local length(Local row) const { return system_.entry_begin[row + 1] - system_.entry_begin[row]; }

  void copy(Local node) {
    const Local row = rows_[node];
    const Local first = system_.entry_begin[row];
    const Local count = length(row);
    const Local to = graph_.entry_begin[node];
    ends_[node] = to + count;
    for (Local i = 0; i < count; ++i) {
      graph_.targets[to + i] = system_.targets[first + i];
      weights_[to + i] = system_.weights[first + i];
    }
    gains_[node] = system_.gains[row].mid;
    exits_[node] = system_.exits[row];
  }

  /// There and back, as news may travel either way. Among scattered nodes it has no way, and a
  /// sweep back would find little that is new.
  void sweep_twice(const Buffer<double>& gains, Buffer<double>& x) const {
    sweep<1>(gains.begin(), x.begin());
    is_scattered_ ? sweep<1>(gains.begin(), x.begin()) : sweep<-1>(gains.begin(), x.begin());
  }

  template <int Step>
  [[gnu::noinline]] void sweep(const double* gains, double* x) const {
    const WeightedRows rows{graph_.entry_begin.begin(), ends_.begin(), graph_.targets.begin(),
                            weights_.begin()};
    const Local size = graph_.size();
    const bool fetches = size >= Graph::uncached_nodes;
    for (const Local turn : paced(size)) {
      const Local node = Step > 0 ? turn : size - 1 - turn;
      if (fetches) graph_.prefetch_ahead(node, x, Step);
      x[node] = flushed(rows.weigh(node, x, gains[node]));
    }
  }

  const System<Balls<double>>& system_;
  Buffer<Local> rows_;  // of the system, by node
  Graph graph_;         // each node has room for its longest row
  Buffer<Local> ends_;  // of the row that it holds
  Buffer<double> weights_;
  Buffer<double> gains_;
  Buffer<double> exits_;
  bool is_scattered_ = false;
  Buffer<double> before_;
  Buffer<double> fading_;  // empty until it is needed
};

}  // namespace probdp::detail
