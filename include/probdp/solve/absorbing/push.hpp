// Forward push until absorption, the transpose of pull: mass flows through the components, first to
// last. In a box whose edges all lead one way, that order needs no search.
#pragma once

#include "probdp/solve/absorbing/endless.hpp"
#include "probdp/solve/absorbing/exact_weights.hpp"
#include "probdp/solve/absorbing/search.hpp"
#include "probdp/solve/absorbing/stored_search.hpp"
#include "probdp/solve/absorbing/sweep_order.hpp"
#include "probdp/solve/absorbing/system_solver.hpp"
#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// The nodes that can be reached, last first, and which of them form cycles.
template <Field F>
class FlowOrder {
 public:
  using Rows = typename Context<F>::Rows;

  FlowOrder(Context<F>& context, const Rows& starts, const std::optional<Sweep>& sweep)
      : context_(context) {
    if (const StoredRows* rows = searchable_rows(context.view)) {
      search_stored(*rows, starts);
      return;
    }
    if (sweep && context.may_flatten(sizeof(NodeMark))) sweep->flatten(marks_.table);
    ComponentSearch search(context.monitor, marks_, *this);
    const auto search_from = [&](std::span<const Node> states) {
      for (const Node state : states) search.search(state);
    };
    if (sweep) sweep->order.for_each_batch(sweep->reached, false, search_from);
    for (const auto& edge : starts.edges) search.search(edge.target);
    marks_ = {};
  }

  Buffer<Node> nodes;
  std::vector<std::pair<std::size_t, std::size_t>> cycles;  // from where to where in `nodes`

  // As the search's visitor.

  std::span<const Node> targets_of(Node node) { return context_.targets_of(node); }

  std::optional<std::span<const Node>> waits_of(Node node) {
    const std::span<const Node> targets = targets_of(node);
    const auto is_done = [&](Node to) { return to == node || marks_.mark_of(to) >= first_closed; };
    if (!std::ranges::all_of(targets, is_done)) return targets;
    nodes.push_back(node);
    return std::nullopt;
  }

  void solve(const Members& members) {
    if (members.size() > 1) cycles.emplace_back(nodes.size(), nodes.size() + members.size());
    for (const Node node : members.nodes) nodes.push_back(node);
  }

  std::size_t bytes() const { return nodes.bytes() + vector_bytes(cycles); }

 private:
  void search_stored(const StoredRows& rows, const Rows& starts) {
    note_method(Method::stored_search);
    const Buffer<NodeMark> marks(context_.view.shape().cells);
    const auto add_each = [this](std::span<const Node> states) {
      for (const Node state : states) nodes.push_back(state);
    };
    const auto add_cycle = [this](const Members& members) { solve(members); };
    StoredSearch search(rows, marks, context_.monitor, {add_each, add_cycle});
    for (const auto& edge : starts.edges) search.search({&edge.target, 1});
  }

  Context<F>& context_;
  NodeMarks marks_;
};

template <Field F>
class PushAbsorbing {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;
  using Row = typename Context<F>::Row;

  explicit PushAbsorbing(Context<F>& context) : context_(context) { context.read_starts(starts_); }

  /// In one pass over the box. Nothing if mass ever goes against the order, or into a wide range.
  std::optional<Solution> sweep() {
    const SweepOrder order(context_, starts_);
    if (!order.is_unanimous()) return std::nullopt;
    constexpr std::size_t cheap_cells = 1U << 21U;  // even if few are reached
    const std::size_t cells = context_.view.shape().cells;
    if (context_.may_flatten(2 * sizeof(Tally<F>))) mass_.flatten(cells, cells <= cheap_cells);
    StateSet pending(cells);
    const StateSet::Inserter inserter(pending);
    bool is_ordered = true;
    const auto reach = [&, cells, inserter](Node to) {
      if (to < cells) {
        inserter.insert(to);
      } else {
        is_ordered = reach_outside(to, pending) && is_ordered;
      }
      return true;
    };
    spread(context_.numbers.count(1), starts_, starts_.rows[0], reach);
    std::uint64_t expanded = 0;
    order.for_each_batch(pending, true, [&](std::span<const Node> states) {
      if (!is_ordered) return;
      expanded +=
          flow_all(states, reach, [&](Node state) { pending.erase(state); }, [](Node /*stop*/) {});
      context_.monitor.hold_states(expanded);
    });
    order.for_each_batch(pending, false, [&](std::span<const Node> states) {
      for (const Node state : states) {
        is_ordered = is_ordered && context_.view.stops(state);
        stops_.push_back(state);
      }
    });
    if (!is_ordered) return std::nullopt;
    context_.monitor.hold_states(expanded + stops_.size());
    return finish("push, ordered sweep");
  }

  /// In any model. In a box, the order of a sweep can guide the search, which keeps it shallow.
  Solution search(bool is_guided_by_sweep) {
    std::optional<Sweep> sweep;
    if (is_guided_by_sweep)
      sweep.emplace(context_, starts_, LayeredSearch(context_.view, context_.monitor));
    FlowOrder<F> order(context_, starts_, sweep);
    if (sweep && context_.may_flatten(2 * sizeof(Tally<F>))) sweep->flatten(mass_);
    order_bytes_ = order.bytes();
    const auto anywhere = [](Node /*to*/) { return true; };
    spread(context_.numbers.count(1), starts_, starts_.rows[0], anywhere);
    for (std::span<Node> left(order.nodes); !left.empty();) {
      const std::size_t first_alone = order.cycles.empty() ? 0 : order.cycles.back().second;
      const std::span<Node> alone = left.subspan(first_alone);
      std::ranges::reverse(alone);
      flow_all(alone, anywhere, [](Node /*node*/) {}, [&](Node stop) { stops_.push_back(stop); });
      if (order.cycles.empty()) break;
      const std::size_t first = order.cycles.back().first;
      flow_through(left.subspan(first, first_alone - first));
      left = left.first(first);
      order.cycles.pop_back();
    }
    return finish("push, ordered by a search");
  }

 private:
  /// The workspace for cycles, which many pushes never need.
  struct Cycles {
    explicit Cycles(Context<F>& context) : solver(context, cycle) {}
    Cycle<F> cycle;
    SystemSolver<F> solver;
    Rows rows;
    Table<Local> places;  // in the cycle in hand, from 1
    CycleNote note;
  };

  std::size_t bytes() const {
    return mass_.bytes() + arrivals_.mass->bytes() + heap_bytes_ + order_bytes_ + stops_.bytes();
  }

  [[gnu::noinline]] void tick(std::uint64_t work) {
    context_.monitor.tick(work, [&] { return bytes(); });
  }

  /// Any state outside the box is one where runs stop. False for a sum node.
  [[gnu::noinline, gnu::cold]] bool reach_outside(Node node, StateSet& met) {
    if (is_sum(node)) return false;
    if (met.insert(node) && context_.view.stops(node)) stops_.push_back(node);
    return true;
  }

  Solution finish(const char* method) {
    for (const Node state : stops_) {
      Value mass = mass_[state].take(context_.field);
      context_.is_cut(state) ? collected_.add_product(mass, context_.stop_value(state))
                             : arrivals_.mass->set(state, std::move(mass));
    }
    arrivals_.collected = collected_.total();
    arrivals_.infinite = infinities_.sign();
    Solution solution = solution_of(context_, arrivals_, method);
    if (cycles_) cycles_->note.write(solution);
    solution.loop = loop_;
    return solution;
  }

  /// For nodes that are each a component. Calls `flowed(node)` or `stopped(state)` on each, and
  /// returns how many flowed.
  std::uint64_t flow_all(std::span<const Node> nodes, auto reach, auto flowed, auto stopped) {
    std::uint64_t count = 0;
    while (!nodes.empty()) {
      rows_.clear();
      const std::size_t size = context_.read(nodes, 0, rows_);
      count += flow_batch(nodes.first(size), reach, flowed, stopped);
      tick(rows_.edges.size() + size);
      nodes = nodes.subspan(size);
    }
    return count;
  }

  [[gnu::flatten, gnu::noinline]] std::uint64_t flow_batch(std::span<const Node> nodes, auto reach,
                                                           auto flowed, auto stopped) {
    std::uint32_t row = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (rows_.ends[i] == row) {
        stopped(nodes[i]);
      } else {
        flow(nodes[i], rows_.rows[row++], reach);
        flowed(nodes[i]);
      }
    }
    return row;
  }

  /// For a node that is a component by itself. `reach(to)` sees each other that its mass goes to.
  void flow(Node node, const Row& row, const auto& reach) {
    std::uint32_t loops = 0;
    for (const auto& edge : rows_.edges_of(row)) loops += edge.target == node ? 1 : 0;
    if (loops == row.last - row.first) return flow_alone(node);
    Value visits = take(node);
    if (loops != 0) {
      visits = with_loop(std::move(visits), node, row);
    }
    context_.field.settle(visits);
    note_visits(node, visits);
    spread(visits, rows_, row, [node, &reach](Node to) { return to != node && reach(to); });
    if constexpr (!HasOwnWeights<F>) tick((row.last - row.first) * context_.cost(visits));
  }

  [[gnu::noinline]] Value with_loop(Value visits, Node node, const Row& row) {
    context_.divide_by_leaving(visits, node, rows_, row);
    note_loop(node, false, false);
    return visits;
  }

  [[gnu::noinline, gnu::cold]] void flow_alone(Node node) { flow_through({&node, 1}); }

  [[gnu::noinline]] void flow_through(std::span<const Node> nodes) {
    if (!cycles_) cycles_ = std::make_unique<Cycles>(context_);
    Rows& rows = cycles_->rows;
    Table<Local>& places = cycles_->places;
    rows.clear();
    while (rows.size() < nodes.size()) {
      const std::size_t count = context_.read(nodes.subspan(rows.size()), 0, rows);
      context_.monitor.tick(count, [&] { return bytes() + rows.bytes(); });
    }
    const std::size_t edges = rows.edges.size();
    for (const Local i : paced(static_cast<Local>(nodes.size()))) places[nodes[i]] = i + 1;
    const auto is_outside = [&](Node node) { return places.get(node) == 0; };
    if (std::ranges::none_of(rows.edges, is_outside, &Context<F>::Edge::target)) {
      trap(nodes);
    } else {
      note_loop(some_state(nodes), false, false);
      const Vector<F>& visits =
          visits_to(nodes, no_node, [&](Node node) { return take_whole(node); });
      for (const std::size_t i : paced(nodes.size())) {
        note_visits(nodes[i], visits[i]);
        spread(visits[i], rows, rows.rows[i], is_outside);
      }
    }
    for (const Node node : nodes) places[node] = 0;
    tick(edges);
  }

  static Node some_state(std::span<const Node> nodes) { return Members{nodes}.some_state(); }

  /// The expected visits to the nodes of the cycle in hand, given the mass that enters each. A step
  /// to `gate`, if that is one of them, counts as leaving.
  const Vector<F>& visits_to(std::span<const Node> nodes, Node gate, auto entering) {
    System<F>& system = cycles_->cycle.system;
    const auto place = [&](Node node) {
      return node == gate ? none : cycles_->places.get(node) - 1;
    };
    cycles_->cycle.clear();
    const Monitor::Hold rows_held(context_.monitor,
                                  bytes() + cycles_->rows.bytes() + cycles_->places.bytes());
    for (Local i = 0; i < nodes.size(); ++i) {
      context_.monitor.tick(1, [&] { return system.bytes(context_.field); });
      system.add_row(context_, cycles_->rows, cycles_->rows.rows[i], place);
      system.close_node();
      system.gains.push_back(entering(nodes[i]));
    }
    if constexpr (std::same_as<F, Balls<double>>) {
      cycles_->cycle.sharpen = [&] {
        if (!context_.view.met_bounds()) ExactWeights(context_, system).write(nodes, place);
      };
    }
    if (gate != no_node && nodes.size() > tuning.large_component)
      cycles_->rows = Rows();  // no mass leaves a closed class
    const Monitor::Hold held(context_.monitor, system.bytes(context_.field));
    cycles_->note.add(system, cycles_->solver.solve(Direction::visits));
    return cycles_->cycle.x;
  }

  /// Mass that enters a closed class never stops. In the long run, the class shares it as one round
  /// trip shares its visits. That holds for a periodic class too.
  void trap(std::span<const Node> nodes) {
    const F& field = context_.field;
    const Node gate = some_state(nodes);
    if (goal_ == Goal::visits && context_.view.met_doubtful_edge()) reject_doubtful_edge();
    Signs rewards;
    for (const Row& row : cycles_->rows.rows) rewards |= row.rewards;
    if (goal_ == Goal::value) {
      require_one_sign(context_.view, gate, rewards);
      infinities_.add(endless_worth(context_, rewards));
    }
    note_loop(gate, true, rewards.any());

    Value mass{};
    for (const Node node : nodes) {
      field.add(mass, take_whole(node));
      if (goal_ == Goal::visits && !is_sum(node))
        arrivals_.mass->set_infinite(node, Status::plus_infinity);
    }
    if (context_.source().has_event()) return;  // which none of this mass is in
    field.add(arrivals_.endless, mass);
    if (goal_ != Goal::long_run) return;
    const Vector<F>& visits = visits_to(
        nodes, gate, [&](Node node) { return context_.numbers.count(node == gate ? 1 : 0); });
    PairwiseSum<F> length(field);
    for (const std::size_t i : paced(nodes.size())) {
      if (!is_sum(nodes[i])) length.add(visits[i]);
    }
    field.divide(mass, length.total());
    for (const std::size_t i : paced(nodes.size())) {
      if (!is_sum(nodes[i])) arrivals_.mass->set(nodes[i], product(field, mass, visits[i]));
    }
  }

  /// Keeps the first of those that do the most to prolong a run.
  void note_loop(Node state, bool closed, bool collects) {
    if (!context_.problem.names_loop) return;
    if (loop_ && std::pair(loop_->closed, loop_->collects) >= std::pair(closed, collects)) return;
    loop_ = {context_.view.name(state), closed, collects};
  }

  void note_visits(Node node, const Value& visits) {
    if (goal_ == Goal::visits && !is_sum(node)) arrivals_.mass->set(node, visits);
  }

  Value take(Node node) {
    if constexpr (!HasOwnWeights<F>)
      heap_bytes_ -= mass_[node].heap_bytes(context_.field) - empty_bytes_;
    return mass_[node].take(context_.field);
  }

  /// Counting every state of a range.
  Value take_whole(Node node) {
    if (!is_sum(node)) return take(node);
    return product(context_.field, take(node), context_.numbers.count(context_.view.width(node)));
  }

  /// Sends `visits` along the edges whose targets are `wanted`, and collects the reward for them.
  void spread(const Value& visits, const Rows& rows, const Row& row, auto wanted) {
    const Share<F> share(context_.numbers, visits, row);
    const auto masses = mass_.access();
    for (const auto& edge : rows.edges_of(row)) {
      if (!wanted(edge.target)) continue;
      Tally<F>& mass = masses[edge.target];
      heap_bytes_ -= mass.heap_bytes(context_.field);
      share.add_to(mass, edge.chance);
      heap_bytes_ += mass.heap_bytes(context_.field);
    }
    if (context_.has_reward(row)) collected_.add_product(context_.reward(rows, row), visits);
  }

  Context<F>& context_;
  Goal goal_ = context_.problem.goal;
  Arrivals<F> arrivals_{context_.field};
  Rows starts_;
  Rows rows_;
  Table<Tally<F>> mass_;
  Buffer<Node> stops_;
  std::unique_ptr<Cycles> cycles_;
  Infinities infinities_;
  std::optional<Loop> loop_;
  PairwiseSum<F> collected_{context_.field};
  std::size_t heap_bytes_ = 0;
  std::size_t order_bytes_ = 0;
  std::size_t empty_bytes_ = context_.field.heap_bytes({});
};

}  // namespace probdp::detail
