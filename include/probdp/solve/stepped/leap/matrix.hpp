// One step of a small chain as a matrix, so that many steps are a power of it.
#pragma once

#include "probdp/graph/graph.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/plans.hpp"

namespace probdp::detail {

template <Field F>
using Line = std::vector<typename F::Value>;

/// Indices are the live states, the absorbing ones, then one for the gains and one for the losses
/// collected so far. So no entry is negative, and from `live` on each row is that of the identity.
template <Field F>
struct StepMatrix {
  using Value = typename F::Value;

  std::vector<Node> states;
  std::size_t live = 0;
  std::vector<Line<F>> rows;  // of the live states
  Line<F> start;

  std::size_t size() const { return states.size() + 2; }
  std::size_t gains() const { return states.size(); }
  std::size_t losses() const { return states.size() + 1; }

  StepMatrix(Context<F>& context, const SteadyPlan& plan)
      : states(plan.states().begin(), plan.states().end()), live(plan.size()) {
    states.insert(states.end(), plan.absorbing().begin(), plan.absorbing().end());
    for (Local i = 0; i < states.size(); ++i) places_[states[i]] = i;
    Rows read;
    context.view.starts(read);
    start = line(context, read, read.rows[0]);
    for (const Node state : plan.states()) {
      read.clear();
      context.read_exactly(state, read);
      rows.push_back(line(context, read, read.rows[0]));
      context.monitor.tick(size());
    }
  }

 private:
  Line<F> line(Context<F>& context, const Rows& all, const Row& row) {
    Line<F> entries(size());
    for (const Edge& edge : all.edges_of(row)) {
      for_each_state(context.view, edge.target, [&](Node to) {
        context.field.add(entries[places_[to]], context.numbers.constant(edge.chance));
      });
    }
    const auto collect = [&](Id chance, Id reward) {
      const bool loss =
          context.view.constants().signs(reward).negative && !context.problem.absolute;
      Value size = context.numbers.constant(reward);
      if (loss) context.field.negate(size);
      context.field.add_product(entries[loss ? losses() : gains()],
                                context.numbers.constant(chance), size);
    };
    collect(Constants::one, row.reward);
    all.for_each_edge_reward(row,
                             [&](const Edge& edge, Id reward) { collect(edge.chance, reward); });
    return entries;
  }

  Table<Local> places_;
};

/// The matrix times a column (`forward` false), or a row times the matrix, for dense live rows.
template <Field F>
Line<F> multiply(Context<F>& context, const std::vector<Line<F>>& rows, const Line<F>& x,
                 bool forward) {
  const F& field = context.field;
  Line<F> result(rows.size());
  result.insert(result.end(), x.begin() + static_cast<std::ptrdiff_t>(rows.size()), x.end());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (forward && field.is_zero(x[i])) continue;
    context.monitor.tick(x.size());
    for (std::size_t j = 0; j < x.size(); ++j) {
      field.add_product(result[forward ? j : i], rows[i][j], x[forward ? i : j]);
    }
  }
  for (auto& entry : result) field.settle(entry);
  return result;
}

}  // namespace probdp::detail
