// The part of a pull that can solve any state: it folds rows, searches for the components of the
// states that must wait, and has each solved. pull.hpp drives it, and spares it what it can.
#pragma once

#include "probdp/solve/absorbing/equation_writer.hpp"
#include "probdp/solve/absorbing/evaluation.hpp"
#include "probdp/solve/absorbing/pull_component.hpp"
#include "probdp/solve/absorbing/replay.hpp"
#include "probdp/solve/absorbing/search.hpp"
#include "probdp/solve/absorbing/stored_search.hpp"
#include "probdp/solve/absorbing/sweep_order.hpp"
#include "probdp/solve/range_sums.hpp"

namespace probdp::detail {

template <Field F>
class PullSearch : public Fold<F> {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;

  // As the search's visitor.

  std::optional<std::span<const Node>> waits_of(Node node) {
    const bool holds =
        !sweeps_box() && !searches_again_ && held_.edges.size() < tuning.most_held_edges;
    if (holds ? fold_or_hold(node) : fold_alone(node)) return std::nullopt;
    return this->waits;
  }

  std::span<const Node> targets_of(Node node) { return context_.targets_of(node); }

  void solve(const Members& component) {
    const Node node = component.nodes[0];
    if (searches_again_) {
      if (component.size() > 1 || !fold_alone(node)) solve_cycle(component);
      return;
    }
    const bool is_held = !held_nodes_.empty() && held_nodes_.back() == node;
    const bool is_done =
        component.size() == 1 && (is_held ? evaluate(node, held_) : fold_alone(node));
    while (!held_nodes_.empty() && values_->mark_of(held_nodes_.back()) >= component.first_slot)
      held_nodes_.pop_back();
    held_.keep_nodes(held_nodes_.size());
    if (!is_done) solve_cycle(component);
  }

  std::size_t bytes() const {
    return decisions_.bytes() + range_sums_.bytes() + held_.bytes() + late_stops_.bytes() +
           stored_marks_.bytes() + (sweep_ ? sweep_->reached.bytes() : 0) +
           (cycles_ ? cycles_->bytes() : 0);
  }

 protected:
  using Obstacle = typename Fold<F>::Obstacle;

  PullSearch(Context<F>& context, const std::optional<Sweep>& sweep,
             std::shared_ptr<Values<F>> table)
      : Fold<F>(context, *table), context_(context), sweep_(sweep), values_(std::move(table)) {
    if (context.view.has_choices()) this->policy = &decisions_;
    if (sweep) this->first_unswept = static_cast<Node>(sweep->nodes);
    const bool decides = this->policy != nullptr;
    if ((!sweep && searchable_rows(context.view) == nullptr) ||
        !context.may_flatten(Values<F>::entry_bytes + (decides ? sizeof(Decision) : 0)))
      return;
    const auto flatten = [&](auto& all) {
      sweep ? sweep->flatten(all) : all.flatten(context.view.shape().cells, true);
    };
    flatten(*values_);
    if (decides) flatten(decisions_);
  }

  bool sweeps_box() const { return sweep_ && sweep_->in_box; }

  // Folding.

  [[gnu::noinline]] void stop(Node state) final {
    values_->set(state, counts_stops_ ? context_.numbers.count(1) : context_.stop_value(state));
  }

  [[gnu::noinline]] bool stop_if_unseen(Node state) final {
    if (values_->mark_of(state) != unseen || !context_.view.stops(state)) return false;
    sweep_ ? count_swept(state) : search_.count_state();
    search_.tick(1);
    stop(state);
    return true;
  }

  /// A sweep has counted all the states but those outside the box that its marking did not get to.
  void count_swept(Node state) {
    if (sweep_->reached.contains(state)) return;
    late_stops_.push_back(state);
    context_.monitor.hold_states(sweep_->states + late_stops_.size());
  }

  [[gnu::flatten]] Value sum_range([[maybe_unused]] const Run& run) final {
    Value sum{};
    if constexpr (HasOwnWeights<F>) {
      const auto find = [&](Coordinate position, Value& x) {
        const Node state = context_.view.state_at(run.line, position);
        const Entry<F>* entry = values_->finite(state);
        if (entry == nullptr) entry = this->look_outside(state);
        if (entry != nullptr) x = entry->get();
        return entry != nullptr;
      };
      if (range_sums_.sum(run, sum, find)) return sum;
    }
    this->obstacle = Obstacle::unknown_range;
    return sum;
  }

  /// Folds the first of `nodes`, and maybe more. Returns how many; if none, `obstacle` says why.
  [[gnu::noinline]] std::size_t fold(std::span<const Node> nodes) {
    this->obstacle = Obstacle::none_met;
    this->waits.clear();
    std::size_t count = context_.fold_quickly(nodes, *this);
    if (count == 0 && this->obstacle == Obstacle::none_met)
      count = fold_stored(nodes[0], Context<F>::sums_ranges) ? 1 : 0;
    search_.tick(std::exchange(this->edges, 0));
    return count;
  }

  [[gnu::noinline]] bool fold_stored(Node node, bool whole_ranges) {
    this->obstacle = Obstacle::none_met;
    this->waits.clear();
    if (values_->mark_of(node) >= first_closed && node != gate_) return true;
    rows_.clear();
    rows_.keeps_ranges_whole = whole_ranges && !is_sum(node);
    const RowSpan span = context_.read(node, 0, rows_);
    if (span.size() == 0) {
      stop(node);
      return true;
    }
    if (this->cycle != nullptr) {
      EquationWriter<F> writer(*this);
      return replay(context_, node, rows_, span, writer);
    }
    return !must_wait(node, rows_) && evaluate(node, rows_);
  }

  /// Where states are discovered, finding their nodes is much of the cost of a row. So a node that
  /// must wait keeps its rows.
  bool fold_or_hold(Node node) {
    this->obstacle = Obstacle::none_met;
    this->waits.clear();
    held_.keeps_ranges_whole = Context<F>::sums_ranges && !is_sum(node);
    const bool stops = context_.read(node, 0, held_).size() == 0;
    const bool has_ranges = !held_.ranges.empty();
    if (stops) stop(node);
    const bool is_done = stops || (!must_wait(node, held_) && evaluate(node, held_));
    held_.keeps_ranges_whole = false;
    held_.ranges.clear();
    if (!is_done && !has_ranges) {
      held_nodes_.push_back(node);
      return false;
    }
    held_.keep_nodes(held_nodes_.size());
    return is_done || fold_stored(node, false);
  }

  /// From the last span of `rows`.
  [[gnu::flatten, gnu::noinline]] bool evaluate(Node node, const Rows& rows) {
    this->obstacle = Obstacle::none_met;
    Evaluation<F> evaluation(*this);
    if (!replay(context_, node, rows, rows.span(rows.ends.size() - 1), evaluation)) return false;
    search_.tick(std::exchange(this->edges, 0) * context_.cost((*values_)[node]));
    return true;
  }

  /// The same, to spare a node that must wait the arithmetic of finding that out.
  bool must_wait(Node node, const Rows& rows) {
    for (const auto& edge : rows.edges_of(rows.span(rows.ends.size() - 1))) {
      if (edge.target == node || rows.is_whole_range(edge.target) ||
          values_->finite(edge.target) != nullptr)
        continue;
      if (edge.target < this->first_unswept || is_sum(edge.target) || !stop_if_unseen(edge.target))
        this->waits.push_back(edge.target);
    }
    if (!this->waits.empty())
      this->obstacle = rows.ranges.empty() ? Obstacle::unknown_node : Obstacle::unknown_range;
    return !this->waits.empty();
  }

  /// With sum nodes for its ranges, if any of their states is unknown.
  bool fold_alone(Node node) {
    return fold({&node, 1}) != 0 ||
           (this->obstacle == Obstacle::unknown_range && fold_stored(node, false));
  }

  // Cycles.

  void begin_equations() {
    if (!cycles_) cycles_ = std::make_unique<PullComponent<F>>(context_, *this);
    this->cycle = &cycles_->begin();
    this->members.clear();
    this->awaited_nodes.clear();
    this->awaited = 0;
  }

  [[gnu::noinline]] void solve_cycle(const Members& component) {
    begin_equations();
    if (component.size() > tuning.large_component) make_room_for(component);
    for (const Node node : component.nodes) values_->mark(node) = Fold<F>::awaited_mark;
    this->awaited = component.size();
    for (std::span<const Node> left = component.nodes; !left.empty();) {
      const std::size_t count = fold(left);
      if (count == 0) fold_stored(left[0], false);
      left = left.subspan(std::max<std::size_t>(count, 1));
    }
    this->cycle = nullptr;
    {
      const Monitor::Hold held(context_.monitor, search_.bytes());
      cycles_->solve_component(!searches_again_);
    }
    search_.tick(cycles_->work());
    if (!searches_again_) search_again(component);
  }

  /// Only stored rows show their size before they are read.
  void make_room_for([[maybe_unused]] const Members& component) {
    if constexpr (HasOwnWeights<F>) {
      const StoredRows* stored = searchable_rows(context_.view);
      if (stored == nullptr) return;
      std::size_t rows = 0;
      std::size_t entries = 0;
      for (const Node state : component.nodes) {
        const auto [first, last] = stored->edges_of(state);
        rows += stored->row_count(state);
        entries += last - first;
      }
      this->cycle->system.reserve(rows, entries);
    }
  }

  /// Once its nodes of 0 and 1 are settled, what is left of a component may be several. They lead
  /// to no node that the search has open, so a second search can take them.
  void search_again(const Members& component) {
    const auto is_left = [&](Node node) { return values_->mark_of(node) == unseen; };
    if (std::ranges::none_of(component.nodes, is_left)) return;
    searches_again_ = true;
    if (second_stored_search_) {
      for (const Node node : component.nodes)
        stored_marks_[node] = is_left(node) ? unseen : last_closed;
      second_stored_search_->search(component.nodes);
    } else {
      for (const Node node : component.nodes) second_search_.search(node);
    }
    searches_again_ = false;
  }

  // Stored rows.

  void search_stored(const StoredRows& rows, const typename Context<F>::Rows& starts) {
    note_method(Method::stored_search);
    const StoredSearch::Visitor visitor{
        .take_each = [this](std::span<const Node> states) { solve_each(states); },
        .take_cycle = [this](const Members& component) { solve_cycle(component); }};
    stored_marks_ = Buffer<NodeMark>(context_.view.shape().cells);
    second_stored_search_.emplace(rows, stored_marks_, context_.monitor, visitor);
    Buffer<Node> roots;
    for (const auto& edge : starts.edges) roots.push_back(edge.target);
    for (Node cell = 0; cell < context_.view.root_cells(); ++cell) roots.push_back(cell);
    StoredSearch search(rows, stored_marks_, context_.monitor, visitor);
    // A discount keeps runs short, so that iteration gains little from the order of a search.
    if (context_.problem.is_discounted()) search.take_large_component(roots[0]);
    search.search(roots);
  }

  /// For states that lead only to themselves and to solved ones.
  void solve_each(std::span<const Node> states) {
    while (!states.empty()) {
      const std::size_t count = fold(states);
      if (count == 0) solve_cycle({states.first(1)});
      states = states.subspan(std::max<std::size_t>(count, 1));
    }
  }

  Context<F>& context_;
  const std::optional<Sweep>& sweep_;
  std::shared_ptr<Values<F>> values_;
  ComponentSearch<Values<F>, PullSearch> search_{context_.monitor, *values_, *this};
  Table<Decision> decisions_;
  std::unique_ptr<PullComponent<F>> cycles_;
  Buffer<Node> late_stops_;  // that the marking did not get to

  // For restarts.
  bool counts_stops_ = false;  // each pays 1
  Node gate_ = no_node;        // is evaluated although it has a value

 private:
  ComponentSearch<Values<F>, PullSearch> second_search_{context_.monitor, *values_, *this};
  Buffer<NodeMark> stored_marks_;
  std::optional<StoredSearch> second_stored_search_;
  bool searches_again_ = false;
  RangeSums<F> range_sums_{context_.field};
  Rows rows_;
  Rows held_;  // of some open nodes, in order
  Buffer<Node> held_nodes_;
};

}  // namespace probdp::detail
