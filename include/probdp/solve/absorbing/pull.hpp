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

#include "probdp/number/wording.hpp"
#include "probdp/solve/absorbing/pull_search.hpp"
#include "probdp/solve/absorbing/restart.hpp"
#include "probdp/solve/action_ledger.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// What finds the order of the states at first.
enum class PullOrder : std::uint8_t { sweep, search };

template <Field F>
class PullAbsorbing final : public PullSearch<F> {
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
      throw Error("the expected total is infinite, so it has no variance; set " + a_step_limit());
    }
    context.ask_for_squares(
        [&](const Rows& rows, Node target) { return means.mean_of(rows, target); });
    solution.mean = solution.value;
    PullAbsorbing squares(context, starts, sweep);
    solution.mean_square = squares.run().value;
    solution.value = variance_from(context.field, means.start_value(), squares.start_value());
    return solution;
  }

 private:
  using Base = PullSearch<F>;
  using Base::context_, Base::cycles_, Base::search_, Base::sweep_, Base::values_;
  using typename Base::Obstacle;

  PullAbsorbing(Context<F>& context, const Rows& starts, const std::optional<Sweep>& sweep)
      : Base(context, sweep, std::make_shared<Values<F>>(context.field)), starts_(starts) {}

  Solution run() {
    if (context_.problem.is_discounted()) this->stop(context_.view.shape().sink());
    if (sweep_) {
      sweep();
    } else if (const StoredRows* rows = searchable_rows(context_.view)) {
      this->search_stored(*rows, starts_);
    }
    for (const auto& edge : starts_.edges) search_.search(edge.target);
    for (Node cell = 0; !sweep_ && cell < context_.view.root_cells(); ++cell) search_.search(cell);
    for (const Node state : states_off_policy()) search_.search(state);
    this->players.check(context_.view);

    Solution solution;
    if (this->policy != nullptr && context_.problem.weighs_actions)
      solution.action_values.push_back(weigh_actions());
    if (this->policy != nullptr) solution.policy.push_back(std::move(this->decisions_));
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
    RowSum<F> sum = sum_for(context_.numbers, starts_.rows[0]);
    for (const auto& edge : starts_.edges) sum.add(edge.chance, (*values_)[edge.target]);
    return sum.total();
  }

  /// For a pull that is done. An action that leads to both infinities gets no value.
  [[gnu::noinline]] ActionValues weigh_actions() {
    ActionLedger<F> ledger(context_);
    Rows rows;
    for (const Node state : this->decisions_.states()) {
      rows.clear();
      context_.read(state, 0, rows);
      for (const auto& row : rows.rows) {
        Infinities infinities;
        RowSum<F> sum = sum_for(context_.numbers, row);
        for (const auto& [target, chance] : rows.edges_of(row)) {
          search_.search(target);
          infinities.add(values_->status(target));
          sum.add(chance, (*values_)[target]);
        }
        context_.add_reward(sum, rows, row);
        infinities.any() ? ledger.add_infinite(state, infinities.plus, infinities.minus)
                         : ledger.add(state, sum.total());
      }
      search_.tick(rows.edges.size());
    }
    return ledger.take();
  }

  /// For a pull that is done, and gave every state a finite value. It may have had no need of a
  /// sum node.
  Value mean_of(const Rows& rows, Node target) {
    if (rows.is_whole_range(target)) {
      this->obstacle = Obstacle::none_met;
      Value sum = this->sum_range(rows.range_of(target));
      if (this->obstacle == Obstacle::none_met) return sum;
    } else {
      if (is_sum(target)) search_.search(target);
      if (const Entry<F>* entry = values_->finite(target)) return entry->get();
    }
    throw Error("a fault in probdp left a mean unsolved that the variance needs; please report it");
  }

  // The sweep.

  /// False if it is only to evaluate, and some state would have to wait.
  bool sweep(bool only_evaluates = false) {
    for (const Node state : sweep_->stops) this->stop(state);
    bool is_stuck = false;
    sweep_->order.for_each_batch(sweep_->reached, false, [&](std::span<const Node> states) {
      while (!states.empty() && !is_stuck) {
        const std::size_t count = this->fold(states);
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
    const bool may_wait = this->obstacle == Obstacle::unknown_node && this->sweeps_box() &&
                          HasOwnWeights<F> && context_.view.follows_source() &&
                          std::ranges::none_of(this->waits, is_sum);
    if (this->cycle == nullptr && may_wait) return this->begin_equations();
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
    this->members.size() > 1 ? this->begin_equations() : void(this->cycle = nullptr);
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
    bare.discount_like(context_);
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
    if (context.problem.is_discounted()) round.stop(context.view.shape().sink());
    if (!round.sweep(true)) return nullptr;
    round.gate_ = lone_start();
    if (!round.fold_stored(lone_start(), Context<F>::sums_ranges)) return nullptr;
    // This pull may never read the rows that lead to them.
    for (const Node state : round.late_stops_) this->stop_if_unseen(state);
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

  const Rows& starts_;
  bool tried_restart_ = false;
};

}  // namespace probdp::detail
