// The expected steps from every state of a chain to every other, from one factoring.
//
// Stop runs at one root in each closed class. Let h[i] be the expected steps from i until then, and
// N[i][j] the expected visits to j on the way. Both solve the same equations. If a run from i is
// sure to reach j, it takes
//
//     h[i] - h[j] + (N[j][j] - N[i][j]) * (the expected steps from j back to j)
//
// (Aldous and Fill, Reversible Markov Chains and Random Walks on Graphs, section 2.2). The last
// term is left out for a j outside the closed classes, which such a run must pass on its way to a
// root.
#pragma once

#include "probdp/solve/absorbing/proven_elimination.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// Factors a system with no choices once, and solves it for any gains.
template <Field F>
class FactoredSystem {
 public:
  FactoredSystem(Context<F>& context, System<F>& system)
      : orderings_(system), factors_(context.field, context.monitor) {
    factors_.factor(system, {}, orderings_);
  }

  Vector<F> solve(Vector<F> gains) {
    factors_.solve(gains, Direction::values);
    return gains;
  }

 private:
  Orderings orderings_;
  Elimination<F> factors_;
};

template <BallField F>
class FactoredSystem<F> {
 public:
  FactoredSystem(Context<F>& context, System<F>& system)
      : system_(system), factors_(context.field, context.monitor, system) {
    factors_.factor(orderings_);
    if (!factors_.can_enclose()) throw NeedsPrecision();
  }

  Vector<F> solve(Vector<F> gains) {
    system_.gains = std::move(gains);
    Vector<F> balls;
    factors_.enclose(Direction::values, balls, 0);
    return balls;
  }

 private:
  System<F>& system_;
  Orderings orderings_{system_};
  ProvenElimination<F> factors_;
};

/// Column k has the steps to the k-th state, in the order of their nodes. For that state itself it
/// has the steps until a run is back. An absorbing state counts as one that stays where it is.
template <Field F>
class PassageTimes {
 public:
  using Value = typename F::Value;

  explicit PassageTimes(Context<F>& context) : context_(context) {}

  Solution run() {
    read_chain();
    if (context_.view.met_doubtful_edge()) reject_doubtful_edge();
    const auto size = static_cast<double>(graph_.size());
    context_.monitor.foresee(size * static_cast<double>(graph_.targets.size()));
    context_.monitor.reserve(size * size * Values<F>::entry_bytes);
    find_roots();
    write_system();
    FactoredSystem<F> factored(context_, system_);
    Vector<F> ones(system_.size());
    std::ranges::fill(ones, one_);
    steps_to_root_ = factored.solve(std::move(ones));

    Solution solution;
    std::vector<Node> in_order = states_;
    std::ranges::sort(in_order);
    std::size_t bytes = 0;
    for (const Node target : in_order) {
      const auto column = times_to(places_[target] - 1, factored);
      bytes += column->bytes();
      context_.monitor.tick(graph_.targets.size() * context_.cost((*column)[target]),
                            [&] { return bytes; });
      solution.columns.push_back(column);
    }
    solution.value = field_.answer({});
    solution.has_passage_times = true;
    solution.method = "passage times, from one elimination";
    return solution;
  }

 private:
  Local place_of(Node state) {
    if (places_[state] == 0) {
      states_.push_back(state);
      places_[state] = static_cast<Local>(states_.size());
      context_.monitor.hold_states(states_.size());
    }
    return places_[state] - 1;
  }

  /// Gives each state that can be reached one row, whose targets are places.
  void read_chain() {
    View& view = context_.view;
    Rows starts;
    view.starts(starts);
    for (const Edge& edge : starts.edges)
      for_each_state(view, edge.target, [&](Node state) { place_of(state); });
    typename Context<F>::Rows read;
    for (Local from = 0; from < states_.size(); ++from) {
      read.clear();
      const bool stops = context_.read(states_[from], 0, read).size() == 0;
      for (const auto& edge : read.edges) {
        for_each_state(view, edge.target, [&](Node state) {
          const Local to = place_of(state);
          rows_.add_edge(to, edge.chance);
          if (to != from) graph_.targets.push_back(to);
        });
      }
      stops ? rows_.close_row() : rows_.close_row({}, {}, read.rows[0].faint, read.rows[0].blur());
      graph_.close_row();
      graph_.close_node();
      context_.monitor.tick(read.edges.size() + 1, [&] { return rows_.bytes(); });
    }
  }

  void find_roots() {
    search_.index();
    Flags usable(graph_.size(), 1);
    roots_ = search_.end_components(usable);
  }

  void write_system() {
    Local count = 0;
    for (const Local i : graph_.nodes()) unknowns_.push_back(roots_[i] == i ? none : count++);
    for (const Local i : graph_.nodes()) {
      if (unknowns_[i] == none) continue;
      system_.add_row(context_, rows_, rows_.rows[i], [&](Local to) { return unknowns_[to]; });
      system_.close_node();
    }
  }

  /// An entry of a solution of the system, which is 0 at a root.
  Value at(const Vector<F>& x, Local place) const {
    return unknowns_[place] == none ? Value{} : x[unknowns_[place]];
  }

  /// The mean of such an entry, one step after a root.
  Value after_step(Local root, const Vector<F>& x) {
    RowSum<F> sum = sum_for(context_.numbers, rows_.rows[root]);
    for (const auto& edge : rows_.edges_of(rows_.rows[root]))
      sum.add(edge.chance, at(x, edge.target));
    return sum.total();
  }

  /// A row for each state from which a run may end in another closed class before it meets
  /// `target`.
  Strategy ways_to_miss(Local target) const {
    Strategy ways(graph_.size(), none);
    for (const Local i : graph_.nodes()) {
      if (roots_[i] == i && roots_[target] != i) ways[i] = i;
    }
    Flags usable(graph_.size(), 1);
    usable[target] = 0;
    search_.attract(ways, usable);
    return ways;
  }

  std::shared_ptr<Values<F>> times_to(Local target, FactoredSystem<F>& factored) {
    const Local root = roots_[target];
    Value round_trip{};
    Vector<F> visits(system_.size());
    if (root != none) {
      round_trip = after_step(root, steps_to_root_);
      field_.add(round_trip, one_);
    }
    if (root != none && root != target) {
      visits[unknowns_[target]] = one_;
      visits = factored.solve(std::move(visits));
      field_.divide(round_trip, after_step(root, visits));  // the visits in one of the root's
    }
    const Strategy misses = ways_to_miss(target);
    const auto column = std::make_shared<Values<F>>(field_);
    for (const Local from : graph_.nodes()) {
      if (misses[from] != none || (from == target && root == none)) {
        column->set_infinite(states_[from], Status::plus_infinity);
        continue;
      }
      Value steps = difference(field_, at(steps_to_root_, from), at(steps_to_root_, target));
      field_.add_product(steps, difference(field_, at(visits, target), at(visits, from)),
                         round_trip);
      if (from == target) steps = round_trip;
      field_.settle(steps);
      column->set(states_[from], std::move(steps));
    }
    return column;
  }

  Context<F>& context_;
  const F& field_ = context_.field;
  Value one_ = context_.numbers.count(1);
  std::vector<Node> states_;  // by place
  Table<Local> places_;       // each plus one
  typename Context<F>::Rows rows_;
  Graph graph_;
  GraphSearch search_{graph_};
  std::vector<Local> roots_;     // by place; `none` outside the closed classes
  std::vector<Local> unknowns_;  // by place; `none` for a root
  System<F> system_;
  Vector<F> steps_to_root_;
};

}  // namespace probdp::detail
