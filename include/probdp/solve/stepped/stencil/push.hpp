// Forward push for moves() in a box. Mass that lands on an absorbing cell moves to that cell's
// total.
#pragma once

#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/stencil/layers.hpp"

namespace probdp::detail {

template <Field F, class Cells = CellsFor<F>>
class StencilPush {
 public:
  static std::optional<Solution> run(Context<F>& context) {
    Cells cells(context);
    const std::optional<StencilGrid> grid =
        StencilGrid::make(context, false, sizeof(typename Cells::Number));
    if (!grid || !cells.prepare(*grid)) return std::nullopt;

    context.monitor.hold_states(grid->live_cells());
    StencilPush push(context, *grid, cells);
    return solution_of(context, push.arrivals(push.advance()), std::string("push, ") + Cells::name);
  }

 private:
  StencilPush(Context<F>& context, const StencilGrid& grid, Cells& cells)
      : context_(context),
        grid_(grid),
        cells_(cells),
        layers_(context.monitor, context.options(), grid, cells, -1),
        absorbed_(grid.dead.size()),
        visits_(grid.rewards.size()) {
    for (const StencilGrid::Start& start : grid.starts) {
      cells.add(layers_.layer(0)[start.cell / grid.fold], cells.enter(start.chance));
      layers_.occupied(0, start.cell / grid.fold / chunk_size) = 1;
    }
  }

  ChunkRange reach(std::int64_t step) const {
    const ChunkRange range = grid_.reach(step);
    return {range.first / grid_.fold, (range.last + grid_.fold - 1) / grid_.fold};
  }

  /// Returns the step at which it stopped: the limit, or sooner if no mass is left.
  std::int64_t advance() {
    const std::int64_t steps = *context_.steps;
    std::int64_t step = 0;
    while (step < steps && !layers_.empty(step)) {
      step += layers_.pass(
          step, steps - step, [&](std::int64_t s) { return reach(s + 1); },
          [&](std::int64_t s, std::int64_t chunk) { update(s, chunk); });
      if (!context_.monitor.is_long_run(step)) continue;
      const std::int64_t end = grid_.acyclic() ? std::min(steps, grid_.cells()) : steps;
      context_.monitor.foresee(layers_.work(reach(step), step, end));
    }
    return step;
  }

  void update(std::int64_t step, std::int64_t chunk) {
    if (!visits_.empty() && layers_.occupied(step, chunk) != 0) {
      const auto* from = layers_.layer(step);
      for (std::int64_t i = chunk * chunk_size; i < (chunk + 1) * chunk_size; ++i) {
        cells_.collect(visits_[static_cast<std::size_t>(layers_.cell(step, i))], from[i], step);
      }
    }
    layers_.gather(step, chunk, nullptr);
    if (layers_.occupied(step + 1, chunk) == 0) return;
    auto* to = layers_.layer(step + 1);
    const auto fold = static_cast<std::size_t>(grid_.fold);
    const std::size_t c = static_cast<std::size_t>(chunk) * fold;
    for (std::size_t d = grid_.dead_begin[c]; d < grid_.dead_begin[c + fold]; ++d) {
      const std::int64_t i = grid_.dead[d] >> (fold - 1);
      if (layers_.cell(step + 1, i) != grid_.dead[d]) continue;
      cells_.collect(absorbed_[d], to[i], step + 1);
      cells_.clear(to[i]);
    }
  }

  Arrivals<F> arrivals(std::int64_t step) {
    Arrivals<F> result(context_.field);
    const auto arrive = [&](std::int64_t cell, typename F::Value mass) {
      if (context_.field.is_zero(mass)) return;
      result.mass->set(context_.source().node_at(grid_.place(cell)), std::move(mass));
    };
    for (std::int64_t i = 0; i < layers_.size(); ++i) {
      arrive(layers_.cell(step, i), cells_.leave(layers_.layer(step)[i], step));
    }
    for (std::size_t d = 0; d < absorbed_.size(); ++d) {
      arrive(grid_.dead[d], cells_.leave(absorbed_[d]));
    }
    PairwiseSum<F> collected(context_.field);
    for (std::size_t cell = 0; cell < visits_.size(); ++cell) {
      if (grid_.rewards[cell] == Constants::zero) continue;
      collected.add_product(context_.numbers.constant(grid_.rewards[cell]),
                            cells_.leave(visits_[cell]));
    }
    result.collected = collected.total();
    if constexpr (Cells::vectorised) {
      if (const double lost = cells_.lost_value(); lost != 0) F::widen(result.collected, lost);
      result.flushed = cells_.flushed();
      if (result.flushed) note_method(Method::flushing_stencil);
    }
    return result;
  }

  Context<F>& context_;
  const StencilGrid& grid_;
  Cells& cells_;
  StencilLayers<Cells> layers_;
  std::vector<typename Cells::Total> absorbed_;  // parallel to grid_.dead
  std::vector<typename Cells::Total> visits_;    // by cell, if there are rewards
};

}  // namespace probdp::detail
