// The values of a normalized system under one strategy, in plain numbers.
//
// With all other rows gone, a component mostly falls apart: few nodes are still on a cycle. So
// unless elimination is thin, each part is solved by itself, from the values of those after it.
#pragma once

#include "probdp/solve/absorbing/linear.hpp"

namespace probdp::detail {

/// The field, the monitor and the system must outlive it.
template <BallField F>
class StrategyValues {
 public:
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  StrategyValues(const F& field, Monitor& monitor, const System<F>& system)
      : field_(field), monitor_(monitor), system_(system) {}

  /// For when the system has changed.
  void begin() {
    orderings_.reset();
    factored_.clear();
    solver_.forget_failures();
    method_ = Method::elimination;
  }

  /// `x` is the first guess, or empty. False if some runs never leave: then their nodes have gone
  /// back to the rows of `leaving`, and `x` is no more than a guess.
  bool solve(Strategy& strategy, const Strategy& leaving, const Vector<F>& gains, Reals& x,
             const Allowance<F>& allowance) {
    is_exact_ = true;
    if (strategy != factored_) {
      factored_.clear();
      if (!orderings_.plain_failed && whole_.factor_if_thin(strategy, orderings_))
        factored_ = strategy;
    }
    if (factored_.empty()) return solve_parts({*this, strategy, leaving, gains, x, allowance});
    whole_.solve(strategy, gains, Direction::values, x);
    return true;
  }

  /// Whether the last solve made no use of its allowance.
  bool is_exact() const { return is_exact_; }
  /// The last that any part needed beyond elimination.
  Method method() const { return method_; }

 private:
  /// The graph for Tarjan's search.
  struct Parts {
    StrategyValues& owner;
    Strategy& strategy;
    const Strategy& leaving;
    const Vector<F>& gains;
    Reals& x;
    const Allowance<F>& allowance;
    bool leaves = true;

    NodeMark& mark(Local node) const { return owner.marks_[node]; }
    std::optional<EdgeRange> open(Local node) const {
      const Local* begin = &owner.system_.entry_begin[strategy[node]];
      return EdgeRange{begin[0], begin[1]};
    }
    Local target(Local entry) const { return owner.system_.targets[entry]; }
    void close(const Members& part) {
      if (owner.solve_part(part, *this)) return;
      leaves = false;
      for (const Local node : part.nodes) strategy[node] = leaving[node];
    }
  };

  [[gnu::noinline]] bool solve_parts(Parts parts) {
    note_method(Method::parts_of_a_policy);
    marks_.assign(system_.size(), unseen);
    parts.x.resize(system_.size());
    Tarjan tarjan(parts);
    for (const Local node : system_.nodes()) tarjan.search(node);
    monitor_.tick(system_.size());
    if (!std::ranges::all_of(parts.x, F::is_finite)) throw NeedsPrecision();
    return parts.leaves;
  }

  /// False if it has no way out.
  bool solve_part(const Members& part, Parts& parts) {
    if (part.size() > 1) return solve_cycle(part.nodes, parts);
    const Local node = part.nodes[0];
    const Local row = parts.strategy[node];
    Real sum = parts.gains[row].mid;
    for (const Local entry : system_.entries(row))
      sum = sum + system_.weights[entry] * parts.x[system_.targets[entry]];
    parts.x[node] = sum / system_.outflow(floats_, row);
    const bool leaves = system_.facts[row].leaves || !system_.successors(row).empty();
    if (!leaves) parts.x[node] = 0.0;
    return leaves;
  }

  [[gnu::noinline]] bool solve_cycle(std::span<const Local> nodes, Parts& parts) {
    if (!write_part(nodes, parts)) return false;
    const Monitor::Hold held(monitor_, part_.bytes(field_));
    const std::span<const Real> amounts = parts.allowance.amounts;
    guess_.resize(nodes.size());
    amounts_.resize(amounts.empty() ? 0 : nodes.size());
    for (const Local i : part_.nodes()) {
      guess_[i] = parts.x[nodes[i]];
      if (!amounts.empty()) amounts_[i] = amounts[nodes[i]];
    }
    solver_.begin(Direction::values);
    solver_.solve(part_.gains, guess_, {parts.allowance.share, amounts_});
    for (const Local i : part_.nodes()) parts.x[nodes[i]] = guess_[i];
    if (solver_.method() == Method::elimination) return true;
    is_exact_ = false;
    method_ = solver_.method();
    return true;
  }

  /// False if it has no exit.
  bool write_part(std::span<const Local> nodes, const Parts& parts) {
    part_.clear();
    for (Local i = 0; i < nodes.size(); ++i) marks_[nodes[i]] = i + 1;
    bool leaves = false;
    for (const Local node : nodes) {
      Pulse::at(part_.size());
      const Local row = parts.strategy[node];
      Real exit = system_.exits[row];
      Real gain = parts.gains[row].mid;
      for (const Local entry : system_.entries(row)) {
        const Local to = system_.targets[entry];
        if (marks_[to] < first_closed) {
          part_.targets.push_back(marks_[to] - 1);
          part_.weights.push_back(system_.weights[entry]);
        } else {
          exit = exit + system_.weights[entry];
          gain = gain + system_.weights[entry] * parts.x[to];
        }
      }
      leaves = leaves || exit != 0.0;
      part_.finish_row(std::move(exit), 1);
      part_.gains.push_back({std::move(gain), Real(0.0)});
      part_.close_node();
    }
    return leaves;
  }

  const F& field_;
  Floats<F> floats_{field_};
  Monitor& monitor_;
  const System<F>& system_;
  Orderings orderings_{system_};
  ProvenElimination<F> whole_{field_, monitor_, system_};
  Strategy factored_;  // that `whole_` has the factors of, or empty
  bool is_exact_ = true;
  Method method_ = Method::elimination;

  Buffer<NodeMark> marks_;
  System<F> part_;
  LinearSolver<F> solver_{field_, monitor_, part_};
  Reals guess_;
  Reals amounts_;
};

}  // namespace probdp::detail
