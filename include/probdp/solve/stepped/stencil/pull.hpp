// Backward pull for moves() in a box. Layer j holds the values with j steps left.
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/stencil/layers.hpp"

namespace probdp::detail {

template <Field F, class Cells = CellsFor<F>>
class StencilPull {
 public:
  using Number = typename Cells::Number;

  static std::optional<Solution> run(Context<F>& context) {
    Cells cells(context);
    const std::optional<StencilGrid> grid =
        StencilGrid::make(context, true, sizeof(typename Cells::Number));
    const bool needs_whole = context.options().keep_steps || context.options().every_state;
    if (!grid || (needs_whole && !grid->whole) || !cells.prepare(*grid)) {
      return std::nullopt;
    }
    context.monitor.hold_states(grid->live_cells());
    return StencilPull(context, *grid, cells).solve();
  }

 private:
  using Kind = StencilGrid::Kind;

  StencilPull(Context<F>& context, const StencilGrid& grid, Cells& cells)
      : context_(context),
        grid_(grid),
        cells_(cells),
        layers_(context.monitor, context.options(), grid, cells, 1),
        keep_(context.options().keep_steps),
        // With no cycle, every run ends within one step for each cell.
        steps_(grid.acyclic() && !keep_ ? std::min(*context.steps, grid.cells()) : *context.steps) {
  }

  Solution solve() {
    context_.monitor.foresee(layers_.work(range(0), 0, steps_));
    // An entry of a table has a cell's digits, and a radius or a denominator.
    const double entry =
        Values<F>::entry_bytes + 2 * (cells_.bytes_per_cell(steps_) - sizeof(Number));
    const double tables = keep_ ? static_cast<double>(steps_) + 1 : 1;
    context_.monitor.reserve(layers_.bytes(steps_) +
                             tables * entry * static_cast<double>(grid_.cells()));
    if constexpr (Cells::vectorised) {
      Signs signs = context_.view.payoff_signs();
      signs |= context_.view.reward_signs();
      if (signs.both()) {
        cells_.sizes_only = true;
        advance([&](std::int64_t left) {
          sizes_.emplace_back(layers_.layer(left), layers_.layer(left) + grid_.cells());
        });
        cells_.sizes_only = false;
      }
    }
    Solution solution;
    solution.method = std::string("pull, ") + Cells::name;
    advance([&](std::int64_t left) { solution.columns.push_back(column(left)); });
    std::ranges::reverse(solution.columns);
    PairwiseSum<F> sum(context_.field);
    for (const StencilGrid::Start& start : grid_.starts) {
      sum.add_product(context_.numbers.constant(start.chance), value(start.cell, steps_));
    }
    solution.value = context_.field.answer(sum.total());
    return solution;
  }

  /// The chunks to solve on the way from `left` steps left to one more.
  ChunkRange range(std::int64_t left) const {
    return grid_.whole ? grid_.inner() : grid_.reach(steps_ - left - 1);
  }

  /// Calls `keep(left)` for the last layer and, under keep_steps, for every one before it.
  void advance(auto keep) {
    for (std::int64_t cell = 0; cell < grid_.cells(); ++cell) {
      Number& x = layers_.layer(0)[cell];
      x = cells_.enter(grid_.payoffs[static_cast<std::size_t>(cell)]);
      if (!cells_.is_zero(x)) layers_.occupied(0, cell / chunk_size) = 1;
    }
    for (std::int64_t left = 0; left < steps_;) {
      if (keep_) keep(left);
      cells_.begin_step(left);
      if (left == 0 || Cells::rescales) load_amounts();
      left += layers_.pass(
          left, keep_ ? 1 : steps_ - left, [&](std::int64_t s) { return range(s); },
          [&](std::int64_t s, std::int64_t chunk) { update(s, chunk); });
    }
    keep(steps_);
  }

  void load_amounts() {
    const auto load = [&](Number& x, Id id) {
      if (id != Constants::zero) x = cells_.amount(id);
    };
    fixed_.resize(grid_.dead.size());
    for (std::size_t d = 0; d < fixed_.size(); ++d) load(fixed_[d], grid_.payoffs[grid_.dead[d]]);
    rewards_.resize(grid_.rewards.size());
    for (std::size_t c = 0; c < rewards_.size(); ++c) load(rewards_[c], grid_.rewards[c]);
  }

  void update(std::int64_t left, std::int64_t chunk) {
    const auto c = static_cast<std::size_t>(chunk);
    layers_.gather(left, chunk, rewards_.empty() ? nullptr : &rewards_[c * chunk_size]);
    Number* to = layers_.layer(left + 1);
    for (std::size_t d = grid_.dead_begin[c]; d < grid_.dead_begin[c + 1]; ++d) {
      to[grid_.dead[d]] = fixed_[d];
      if (!cells_.is_zero(fixed_[d])) layers_.occupied(left + 1, chunk) = 1;
    }
  }

  typename F::Value value(std::int64_t cell, std::int64_t left) {
    const auto at = static_cast<std::size_t>(cell);
    if (grid_.kinds[at] == Kind::absorbing) return context_.numbers.constant(grid_.payoffs[at]);
    if constexpr (Cells::vectorised) {
      if (!sizes_.empty()) {
        const auto& sizes = sizes_[keep_ ? static_cast<std::size_t>(left) : 0];
        return cells_.leave_signed(layers_.layer(left)[cell], sizes[at]);
      }
    }
    return cells_.leave(layers_.layer(left)[cell], left);
  }

  bool is_solved(std::int64_t cell) const {
    if (!grid_.whole) return false;
    return !context_.cut_for ||
           context_.cut_for->get(context_.source().node_at(grid_.place(cell))) != 0;
  }

  std::shared_ptr<const Column> column(std::int64_t left) {
    auto values = std::make_shared<Values<F>>(context_.field);
    const auto copy = [&](std::int64_t cell) {
      values->set(context_.source().node_at(grid_.place(cell)), value(cell, left));
    };
    if (!grid_.whole) {
      for (const StencilGrid::Start& start : grid_.starts) copy(start.cell);
    }
    for (std::int64_t cell = 0; cell < grid_.cells(); ++cell) {
      const Kind kind = grid_.kinds[static_cast<std::size_t>(cell)];
      if (kind == Kind::absorbing || (kind == Kind::live && is_solved(cell))) copy(cell);
    }
    return values;
  }

  Context<F>& context_;
  const StencilGrid& grid_;
  Cells& cells_;
  StencilLayers<Cells> layers_;
  bool keep_;
  std::int64_t steps_;
  std::vector<Number> fixed_;  // the payoff of each dead cell
  std::vector<Number> rewards_;
  std::vector<std::vector<double>> sizes_;  // each layer kept, computed on absolute values
};

}  // namespace probdp::detail
