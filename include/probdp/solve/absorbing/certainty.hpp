// Finds the nodes of a component that are worth exactly 0 or exactly 1, from its graph alone.
//
// A row keeps such a value if it collects nothing and all its exits are worth that. A node has the
// value if runs from it use only such rows. That takes one row where the player wants the value and
// can get nothing better, and every row elsewhere. For 1 the runs must also leave.
#pragma once

#include "probdp/solve/absorbing/fold.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

template <Field F>
class Certainties {
 public:
  struct Found {
    Local row = none;  // that attains the value; none if the node is not settled
    bool is_one = false;
  };

  /// Node i of the cycle is member i of the fold, and they form a component.
  Certainties(Context<F>& context, Fold<F>& fold, Cycle<F>& cycle)
      : context_(context), fold_(fold), cycle_(cycle) {}

  /// Returns whether any node is settled.
  bool settle() {
    found_.clear();
    for (const bool is_one : {false, true}) {
      if (mark_keeping_rows(is_one) && narrow(is_one)) choose(is_one);
    }
    return !found_.empty();
  }

  std::size_t bytes() const {
    return usable_.capacity() + firsts_.capacity() + chosen_.capacity() * sizeof(Local) +
           found_.capacity() * sizeof(Found);
  }

  const Found& operator[](Local node) const { return found_[node]; }

 private:
  /// Whether the node's player has a choice, and would be content with the value.
  bool wants(Local node, bool is_one) const {
    return system_.rows(node).size() > 1 && (cycle_.sides[node] > 0) == is_one;
  }

  /// False if no node can have the value.
  bool mark_keeping_rows(bool is_one) {
    usable_.resize(system_.row_count());
    bool some_leave = false;
    keeps_all_ = true;
    for (const Local row : system_.all_rows()) {
      const RowFacts facts = system_.facts[row];
      const bool keeps = !facts.rewards().any() &&
                         (is_one ? facts.exits_at_one : context_.field.is_zero(system_.gains[row]));
      usable_[row] = keeps ? 1 : 0;
      some_leave = some_leave || (keeps && facts.leaves);
      keeps_all_ = keeps_all_ && keeps;
    }
    const bool may_stay = !is_one && !context_.options().must_stop;
    return some_leave || (may_stay && (keeps_all_ || !cycle_.leaves_whatever_is_chosen()));
  }

  /// Leaves usable just the rows that attain the value. False if there are none.
  bool narrow(bool is_one) {
    const auto wanted = [&](Local node) { return wants(node, is_one); };
    const bool is_best = is_best_possible(context_.view, is_one);
    // Every node can reach every row, so with nobody to avoid the others it is all or nothing.
    if (!keeps_all_ && !(is_best && std::ranges::any_of(system_.nodes(), wanted))) return false;
    if (!may_ignore_circling(is_one, is_best)) return false;
    if (keeps_all_) return true;
    do {
      cycle_.search().prune(usable_, wanted);
    } while (is_one && drop_rows_that_cannot_leave());
    return std::ranges::count(usable_, 1) != 0;
  }

  /// Whether a run that circles for ever is no threat to the value: it cannot happen, or is worth
  /// the same, or the one player can and will avoid it.
  bool may_ignore_circling(bool is_one, bool is_best) {
    Players& players = fold_.players;
    const bool is_harmless = !context_.options().must_stop &&
                             (!is_one || (is_best && !players.minimizer)) &&
                             !(players.maximizer && players.minimizer);
    if (is_harmless && players.endless != no_node) return true;
    if (cycle_.leaves_whatever_is_chosen()) return true;
    if (is_harmless) players.endless = circling_state();
    return is_harmless;
  }

  /// One that a run can pass through for ever.
  Node circling_state() {
    Flags inside = system_.rows_that_stay();
    const std::vector<Local> sets = cycle_.search().end_components(inside);
    const auto circles = [&](Local i) { return sets[i] != none && !is_sum(fold_.members[i]); };
    const auto nodes = system_.nodes();
    return fold_.members[*std::ranges::find_if(nodes, circles)];
  }

  bool drop_rows_that_cannot_leave() {
    if (cycle_.is_known_to_leave()) return false;
    chosen_.assign(system_.size(), none);
    lead_out(usable_);
    return cycle_.search().drop_rows_of_unchosen(chosen_, usable_);
  }

  /// Extends `chosen_` to the nodes that can leave by these rows.
  void lead_out(const Flags& rows) {
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        if (chosen_[node] == none && rows[row] != 0 && system_.facts[row].leaves)
          chosen_[node] = row;
      }
    }
    cycle_.search().attract(chosen_, rows);
  }

  /// The first usable row of each node, unless that would keep a run from leaving for its 1.
  void choose(bool is_one) {
    chosen_.assign(system_.size(), none);
    firsts_.assign(system_.row_count(), 0);
    const bool must_lead_out = is_one && !cycle_.is_known_to_leave();
    for (const Local node : system_.nodes()) {
      const auto rows = system_.rows(node);
      const auto first = std::ranges::find_if(rows, [&](Local row) { return usable_[row] != 0; });
      if (first == rows.end()) continue;
      must_lead_out ? void(firsts_[*first] = 1) : void(chosen_[node] = *first);
    }
    if (must_lead_out) {
      lead_out(firsts_);
      lead_out(usable_);
    }
    found_.resize(system_.size());
    for (const Local node : system_.nodes()) {
      if (chosen_[node] != none) found_[node] = {chosen_[node], is_one};
    }
  }

  Context<F>& context_;
  Fold<F>& fold_;
  Cycle<F>& cycle_;
  const System<F>& system_ = cycle_.system;
  Flags usable_;
  bool keeps_all_ = false;
  Flags firsts_;
  Strategy chosen_;
  std::vector<Found> found_;
};

}  // namespace probdp::detail
