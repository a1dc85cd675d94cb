// Backward pull until absorption: each component is solved from the values of those after it.
//
// A sweep marks the states that can be reached, and takes them in an order that should leave none
// waiting. One that does wait goes to the first of these that takes it:
//
//   a block     In a box, in doubles or residues, it is joined by the states that follow until they
//               need no other, and they are solved together. A block that grows unwieldy is left to
//               the search.
//   a restart   If it waits for the only start and there are no choices, two more sweeps solve
//               every cycle through the start. This is tried once.
//   the search  finds the components of whatever is left: of all the states, if there is no sweep.
//
// Stored rows need no sweep: a search along their own edges gives the order.
#pragma once

#include "probdp/solve/absorbing/pull_component.hpp"
#include "probdp/solve/absorbing/restart.hpp"
#include "probdp/solve/absorbing/search.hpp"
#include "probdp/solve/absorbing/stored_search.hpp"
#include "probdp/solve/absorbing/sweep_order.hpp"
#include "probdp/solve/range_sums.hpp"

namespace probdp::detail {

/// What finds the order of the states at first.
enum class PullOrder : std::uint8_t { sweep, search };

template <Field F>
class PullAbsorbing final : public Fold<F> {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;

  /// For the value or the variance. The variance takes two pulls: the first gives the means that
  /// the second needs. A sweep gives up on scattered states, which the search reads only once.
  static std::optional<Solution> solve(Context<F>& context, PullOrder order) {
    Rows starts;
    context.read_starts(starts);
    std::optional<Sweep> sweep;
    if (order == PullOrder::sweep) {
      LayeredSearch marking(context.view, context.monitor);
      if (marking.meets_scattered_states()) return std::nullopt;
      sweep.emplace(context, starts, std::move(marking));
    }
    PullAbsorbing means(context, starts, sweep);
    Solution solution = means.run();
    if (context.problem.goal != Goal::variance) return solution;
    if (infinite_sign(solution.value) != 0) {
      throw Error("the expected total is infinite, so it has no variance; set a step limit");
    }
    context.mean_from = [&](const Rows& rows, Node target) { return means.mean_of(rows, target); };
    PullAbsorbing squares(context, starts, sweep);
    solution.mean_square = squares.run().value;
    solution.value = variance_from(context.field, means.start_value(), squares.start_value());
    context.mean_from = nullptr;
    return solution;
  }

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

 private:
  using Obstacle = typename Fold<F>::Obstacle;

  PullAbsorbing(Context<F>& context, const Rows& starts, const std::optional<Sweep>& sweep)
      : PullAbsorbing(context, starts, sweep, std::make_shared<Values<F>>(context.field)) {}

  PullAbsorbing(Context<F>& context, const Rows& starts, const std::optional<Sweep>& sweep,
                std::shared_ptr<Values<F>> table)
      : Fold<F>(context, *table),
        context_(context),
        starts_(starts),
        sweep_(sweep),
        values_(std::move(table)) {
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

  Solution run() {
    if (sweep_) {
      sweep();
    } else if (const StoredRows* rows = searchable_rows(context_.view)) {
      search_stored(*rows);
    }
    for (const auto& edge : starts_.edges) search_.search(edge.target);
    for (const Node state : states_off_policy()) search_.search(state);
    this->players.check(context_.view);

    Solution solution;
    if (this->policy != nullptr) solution.policy.push_back(std::move(decisions_));
    Infinities infinities;
    for (const auto& edge : starts_.edges) infinities.add(values_->status(edge.target));
    if (const int sign = infinities.sign(); sign != 0) {
      solution.value = Infinity{sign};
      if (context_.problem.names_loop) solution.loop = endless_class(solution.policy);
    } else {
      solution.value = context_.field.answer(start_value());
    }
    solution.method = sweep_ ? "pull, ordered sweep" : "pull, memoised search";
    if (cycles_) cycles_->note.write(solution);
    solution.columns = {values_};
    return solution;
  }

  Node lone_start() const {
    return starts_.edges.size() == 1 && !is_sum(starts_.edges[0].target) ? starts_.edges[0].target
                                                                         : no_node;
  }

  Value start_value() const {
    if (lone_start() != no_node) return (*values_)[lone_start()];
    const auto is_one = [&](const auto& edge) {
      return is_exactly<F>((*values_)[edge.target], context_.view.width(edge.target));
    };
    if (std::ranges::all_of(starts_.edges, is_one)) return context_.numbers.count(1);
    RowSum<F> sum(context_.numbers, starts_.rows[0].faint);
    for (const auto& edge : starts_.edges) sum.add(edge.chance, (*values_)[edge.target]);
    return sum.total();
  }

  /// For a pull that is done, and gave every state a finite value. It may have had no need of a
  /// sum node.
  Value mean_of(const Rows& rows, Node target) {
    if (rows.is_whole_range(target)) {
      this->obstacle = Obstacle::none_met;
      Value sum = sum_range(rows.range_of(target));
      if (this->obstacle == Obstacle::none_met) return sum;
    } else {
      if (is_sum(target)) search_.search(target);
      if (const Entry<F>* entry = values_->finite(target)) return entry->get();
    }
    throw Error("a fault in probdp left a mean unsolved that the variance needs; please report it");
  }

  // Folding.

  [[gnu::noinline]] void stop(Node state) override {
    values_->set(state, counts_stops_ ? context_.numbers.count(1) : context_.stop_value(state));
  }

  [[gnu::noinline]] bool stop_if_unseen(Node state) override {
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

  [[gnu::flatten]] Value sum_range([[maybe_unused]] const Run& run) override {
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

  void search_stored(const StoredRows& rows) {
    note_method(Method::stored_search);
    const StoredSearch::Visitor visitor{
        .take_each = [this](std::span<const Node> states) { solve_each(states); },
        .take_cycle = [this](const Members& component) { solve_cycle(component); }};
    stored_marks_ = Buffer<NodeMark>(context_.view.shape().cells);
    second_stored_search_.emplace(rows, stored_marks_, context_.monitor, visitor);
    const Node start = lone_start();
    StoredSearch(rows, stored_marks_, context_.monitor, visitor).search({&start, 1});
  }

  /// For states that lead only to themselves and to solved ones.
  void solve_each(std::span<const Node> states) {
    while (!states.empty()) {
      const std::size_t count = fold(states);
      if (count == 0) solve_cycle({states.first(1)});
      states = states.subspan(std::max<std::size_t>(count, 1));
    }
  }

  // The sweep.

  /// False if it is only to evaluate, and some state would have to wait.
  bool sweep(bool only_evaluates = false) {
    for (const Node state : sweep_->stops) stop(state);
    bool is_stuck = false;
    sweep_->order.for_each_batch(sweep_->reached, false, [&](std::span<const Node> states) {
      while (!states.empty() && !is_stuck) {
        const std::size_t count = fold(states);
        is_stuck = count == 0 && only_evaluates;
        if (!only_evaluates) count == 0 ? make_way(states[0]) : review_block();
        states = states.subspan(count);
      }
    });
    if (this->cycle != nullptr) give_up_block();
    return !is_stuck;
  }

  /// For a state that could not be folded: begins a block, or else solves a restart or searches.
  void make_way(Node state) {
    const bool may_wait = this->obstacle == Obstacle::unknown_node && sweeps_box() &&
                          HasOwnWeights<F> && context_.view.follows_source() &&
                          std::ranges::none_of(this->waits, is_sum);
    if (this->cycle == nullptr && may_wait) return begin_equations();
    const bool may_restart = awaits_start();
    const Buffer<Node> block = end_block();
    if (may_restart && !std::exchange(tried_restart_, true)) solve_restart();
    for (const Node left : block) search_.search(left);
    search_.search(state);
  }

  /// Whether the block does, or else the state that could not be folded.
  bool awaits_start() const {
    if (this->cycle == nullptr) return std::ranges::count(this->waits, lone_start()) != 0;
    return lone_start() != no_node && values_->mark_of(lone_start()) == Fold<F>::awaited_mark;
  }

  void review_block() {
    if (this->cycle == nullptr || this->members.empty()) return;
    if (this->awaited != 0) {
      if (cycles_->is_unwieldy_block()) give_up_block();
      return;
    }
    if (!solve_block()) return give_up_block();
    search_.tick(cycles_->work());
    // One block is often followed by another.
    this->members.size() > 1 ? begin_equations() : void(this->cycle = nullptr);
  }

  bool solve_block() {
    const Monitor::Hold held(context_.monitor, search_.bytes());
    return cycles_->solve_block();
  }

  /// Returns the states of the block, if there is one, unsolved.
  [[gnu::noinline]] Buffer<Node> end_block() {
    Buffer<Node> states;
    if (std::exchange(this->cycle, nullptr) == nullptr) return states;
    std::swap(states, this->members);
    cycles_->unmark(states);
    return states;
  }

  [[gnu::noinline]] void give_up_block() {
    for (const Node state : end_block()) search_.search(state);
  }

  /// If every cycle passes through the start, two sweeps find what a Restart needs. The states that
  /// it leaves unsolved fall to the sweep that is under way.
  void solve_restart() {
    if (this->policy != nullptr) return;
    const F& field = context_.field;
    ViewRules rules = context_.view.rules();
    rules.question = Question::nothing;
    View unpaid(context_.source(), rules);
    Context<F> bare(context_.problem, unpaid, context_.monitor, field);
    const auto stopping = until_restart(bare, true);
    if (!stopping || field.is_zero((*stopping)[lone_start()])) return;
    const auto collected = until_restart(context_, false);
    if (!collected) return;
    const Restart<F> restart(context_, lone_start(), *collected, *stopping);
    if (restart.blurs_a_certainty()) return;
    note_method(Method::restart);
    values_->set(lone_start(), restart.start_value());
    sweep_->order.for_each_batch(sweep_->reached, false, [&](std::span<const Node> states) {
      restart.fill(states, *values_);
    });
  }

  /// The values if a run ends, with nothing, on coming back to the start. Null if other cycles
  /// remain.
  std::shared_ptr<Values<F>> until_restart(Context<F>& context, bool counts_stops) {
    PullAbsorbing round(context, starts_, sweep_);
    round.counts_stops_ = counts_stops;
    round.values_->set(lone_start(), {});
    if (!round.sweep(true)) return nullptr;
    round.gate_ = lone_start();
    if (!round.fold_stored(lone_start(), Context<F>::sums_ranges)) return nullptr;
    // This pull may never read the rows that lead to them.
    for (const Node state : round.late_stops_) stop_if_unseen(state);
    return round.values_;
  }

  /// A fixed policy that is proven everywhere gives a value to every state that it was found for.
  std::vector<Node> states_off_policy() const {
    const Problem& problem = context_.problem;
    if (!problem.policy || !problem.proven_only) return {};
    const Table<Decision>& decisions = problem.policy->front();
    std::vector<Node> states = decisions.states();
    if (std::ranges::any_of(states, [&](Node s) { return decisions.get(s).doubtful; })) return {};
    return states;
  }

  /// `found` is the policy, if this pull chose one.
  std::optional<Loop> endless_class(const Policy& found) const {
    ViewRules rules = context_.view.rules();
    if (!found.empty()) rules.policy = &found;
    rules.proven_only = false;
    View following(context_.source(), rules);
    const auto is_infinite = [&](Node state) { return infinite_sign(values_->status(state)) != 0; };
    return EndlessClass(following, context_.monitor, is_infinite).search();
  }

  Context<F>& context_;
  const Rows& starts_;
  const std::optional<Sweep>& sweep_;
  std::shared_ptr<Values<F>> values_;
  ComponentSearch<Values<F>, PullAbsorbing> search_{context_.monitor, *values_, *this};
  ComponentSearch<Values<F>, PullAbsorbing> second_search_{context_.monitor, *values_, *this};
  Buffer<NodeMark> stored_marks_;
  std::optional<StoredSearch> second_stored_search_;
  bool searches_again_ = false;
  RangeSums<F> range_sums_{context_.field};
  Table<Decision> decisions_;
  std::unique_ptr<PullComponent<F>> cycles_;
  Rows rows_;
  Rows held_;  // of some open nodes, in order
  Buffer<Node> held_nodes_;
  Buffer<Node> late_stops_;  // that the marking did not get to

  // For restarts.
  bool tried_restart_ = false;
  bool counts_stops_ = false;  // each pays 1
  Node gate_ = no_node;        // is evaluated although it has a value
};

}  // namespace probdp::detail
