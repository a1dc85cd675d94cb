// A chain in a box whose edges have only a few offsets, as one array of weights for each offset.
// A step is then a stencil whose weights differ from cell to cell, and runs in a vector kernel.
#pragma once

#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/band_cells.hpp"
#include "probdp/solve/stepped/plans.hpp"
#include "probdp/solve/stepped/stencil/schedule.hpp"

namespace probdp::detail {

/// A state moves if the plan has expanded it. Only those have cells in the bands.
template <HasBands F>
class Bands {
 public:
  /// Nothing unless the edges fill the bands fairly well, and all numbers suit the kernel.
  static std::optional<Solution> solve(Context<F>& context, const SteadyPlan& plan) {
    Bands bands(context, plan);
    if (!bands.find_offsets() || !bands.pays() || !bands.fill()) return std::nullopt;
    return bands.forward_ ? bands.push() : bands.pull();
  }

 private:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;
  using Cell = typename BandCells<F>::Cell;

  static constexpr std::size_t cache_line = 64;

  /// The bands that have a weight in one chunk. Those of a boundary have none in most.
  struct LiveBands {
    std::vector<std::int64_t> offsets;
    std::vector<const Cell*> weights;
  };

  Bands(Context<F>& context, const SteadyPlan& plan) : context_(context), plan_(plan) {
    for (const Node state : moving()) moves_.insert(state);
    context.read_starts(starts_);
  }

  std::span<const Node> moving() const { return plan_.states().first(plan_.expanded()); }
  std::size_t cell(Node state) const { return static_cast<std::size_t>(state + shift_); }
  Buffer<Cell> layer() const { return Buffer<Cell>(static_cast<std::size_t>(size_)); }

  /// A weight stands at the cell that gathers with it: forward, the target of its edge. A band
  /// starts on a cache line, so that no load of weights straddles two.
  Cell* band(std::size_t k) const {
    void* first = weights_[k].begin();
    std::size_t room = weights_[k].bytes();
    return static_cast<Cell*>(std::align(cache_line, sizeof(Cell), first, room));
  }

  void for_each_row(auto visit) {
    context_.for_each_row(moving(), 0, rows_,
                          [&](Node state, RowSpan span) { visit(state, rows_.rows[span.first]); });
  }

  bool find_offsets() {
    for (std::uint32_t i = 0; i < plan_.expanded(); ++i) {
      const Node from = plan_.states()[i];
      edges_ += static_cast<double>(plan_.targets(i).size());
      for (const Node to : plan_.targets(i)) {
        if (is_sum(to) || from >= context_.view.shape().cells) return false;
        const std::int64_t offset = std::int64_t{to} - from;
        if (!moves_.contains(to) || std::ranges::find(offsets_, offset) != offsets_.end()) continue;
        if (offsets_.size() == tuning.most_bands) return false;
        offsets_.push_back(offset);
        radius_ = std::max(radius_, std::abs(offset) / chunk_size + 1);
      }
      widest_ = std::max(widest_, plan_.targets(i).size());
    }
    if (moving().empty()) return false;
    shift_ = radius_ * chunk_size - std::ranges::min(moving());
    ChunkRange range{no_node, 0};
    for (std::uint32_t i = 0; i < plan_.expanded(); ranges_.push_back(range)) {
      for (; i < plan_.within(std::ssize(ranges_)); ++i) {
        const auto chunk = static_cast<std::int64_t>(cell(plan_.states()[i])) / chunk_size;
        range = {std::min(range.first, chunk), std::max(range.last, chunk + 1)};
      }
    }
    size_ = (range.last + radius_) * chunk_size;
    return true;
  }

  /// Bands solve every state for every step, which may be more than layers do.
  bool pays() const {
    constexpr double most_entries_per_edge = 8;
    constexpr double few_entries = 1e5;
    constexpr std::size_t other_arrays = 4;
    const double entries =
        static_cast<double>(size_) * static_cast<double>(offsets_.size() + other_arrays);
    return entries <= most_entries_per_edge * edges_ + few_entries &&
           plan_.cost_of_whole() < cells_.most_cost && cells_.pays(edges_, roundings()) &&
           context_.monitor.fits(sizeof(Cell) * entries + static_cast<double>(plan_.bytes()));
  }

  bool fill() {
    for (std::size_t k = 0; k < offsets_.size(); ++k)
      weights_.emplace_back(static_cast<std::size_t>(size_) + cache_line / sizeof(Cell));
    bool suits = starts_.rows[0].compact_blur == 0;
    for_each_row([&](Node from, const auto& row) {
      suits = cells_.admits(rows_, row) && suits;
      for (const auto& edge : rows_.edges_of(row)) {
        const auto found = std::ranges::find(offsets_, std::int64_t{edge.target} - from);
        if (!moves_.contains(edge.target) || found == offsets_.end()) continue;
        const auto k = static_cast<std::size_t>(found - offsets_.begin());
        cells_.add_weight(band(k)[cell(forward_ ? edge.target : from)], edge.chance);
      }
    });
    return suits && cells_.pays(edges_, roundings());
  }

  /// In a weight, a reward, a product, merging repeated edges, and adding the terms.
  Roundings roundings() const {
    const Roundings per_step =
        2 * weight_roundings + cells_.blur() + Roundings(2 * widest_ + offsets_.size() + 2);
    return (static_cast<double>(steps_) + 1) * per_step;
  }

  void begin_work(double edges_per_unit) {
    context_.monitor.hold_states(plan_.size() + plan_.absorbing().size());
    context_.monitor.foresee(edges_ * static_cast<double>(steps_) / edges_per_unit);
  }

  /// For each chunk.
  std::vector<LiveBands> live_bands() const {
    std::vector<LiveBands> live(static_cast<std::size_t>(ranges_.back().last));
    for (std::int64_t chunk = ranges_.back().first; chunk < ranges_.back().last; ++chunk) {
      LiveBands& here = live[static_cast<std::size_t>(chunk)];
      for (std::size_t k = 0; k < offsets_.size(); ++k) {
        const std::span<const Cell, chunk_size> part(band(k) + chunk * chunk_size, chunk_size);
        if (std::ranges::all_of(part, [](Cell weight) { return weight == 0; })) continue;
        here.offsets.push_back(forward_ ? -offsets_[k] : offsets_[k]);
        here.weights.push_back(band(k));
      }
    }
    return live;
  }

  /// Takes the steps from `now`. Forward, `side` sums the layers; backward, it is added to each.
  void advance(Buffer<Cell>& now, Cell* side) {
    const std::vector<LiveBands> live = live_bands();
    Buffer<Cell> other = layer();
    const std::array<Cell*, 2> layers{now.begin(), other.begin()};
    cells_.begin_steps();
    const auto update = [&](std::int64_t step, std::int64_t chunk) {
      const auto turn = static_cast<std::size_t>(step & 1);
      const std::int64_t first = chunk * chunk_size;
      const LiveBands& here = live[static_cast<std::size_t>(chunk)];
      cells_.gather({.offsets = here.offsets,
                     .from = layers.at(turn) + first,
                     .extra = forward_ || side == nullptr ? nullptr : side + first,
                     .to = layers.at(1 - turn) + first,
                     .bands = here.weights.data(),
                     .first_cell = first,
                     .totals = forward_ ? side + first : nullptr});
    };
    const auto range = [&](std::int64_t step) {
      const std::int64_t depth = forward_ ? step + 1 : steps_ - step - 1;
      if (!forward_ && plan_.is_closed()) return ranges_.back();
      return ranges_[std::min(static_cast<std::size_t>(depth), ranges_.size() - 1)];
    };
    constexpr std::int64_t work_per_chunk = 32;
    const int threads = thread_count(context_.options());
    for (std::int64_t step = 0; step < steps_;) {
      const PassShape shape = pass_shape(range(step), radius_, threads, offsets_.size() + 3);
      const std::int64_t taken = std::min(shape.depth, steps_ - step);
      const ChunkRange all = take_pass(step, taken, range, radius_, shape.slabs, update);
      context_.monitor.set_step(step += taken);
      context_.monitor.tick(
          static_cast<std::uint64_t>((all.last - all.first) * taken * work_per_chunk));
    }
    if (steps_ % 2 != 0) std::swap(now, other);
  }

  std::optional<Solution> pull() {
    auto values = std::make_shared<Values<F>>(context_.field);
    for (const std::span<const Node> states : {plan_.states(), plan_.absorbing()}) {
      for (const Node state : states) {
        const Value payoff = context_.payoff(state);
        if (!cells_.admits(payoff)) return std::nullopt;
        values->set(state, payoff);
      }
    }
    begin_work(4);
    Buffer<Cell> now = layer();
    const Buffer<Cell> fixed = layer();
    bool has_fixed = false;
    for_each_row([&](Node state, const auto& row) {
      Cell sum = cells_.enter(row.reward);
      rows_.for_each_edge_reward(row, [&](auto edge, WeightOf<F> reward) {
        cells_.add_product(sum, edge.chance, cells_.enter(reward));
      });
      for (const auto& edge : rows_.edges_of(row)) {
        if (!moves_.contains(edge.target))
          cells_.add_product(sum, edge.chance, cells_.enter((*values)[edge.target]));
      }
      now[cell(state)] = cells_.enter((*values)[state]);
      fixed[cell(state)] = sum;
      has_fixed = has_fixed || sum != 0;
    });
    advance(now, has_fixed ? fixed.begin() : nullptr);

    const std::uint32_t solved = plan_.is_closed() ? plan_.size() : plan_.within(0);
    for (const Node state : plan_.states().subspan(solved)) values->erase(state);
    for (const Node state : plan_.states().first(solved))
      values->set(state, cells_.value(now[cell(state)], roundings()));
    PairwiseSum sum(context_.field);
    for (const auto& edge : starts_.edges) {
      for_each_state(context_.view, edge.target, [&](Node start) {
        sum.add_product(context_.numbers.of(edge.chance), (*values)[start]);
      });
    }
    Solution solution;
    solution.value = context_.field.answer(sum.total());
    solution.method = "pull, banded rows";
    solution.columns = {values};
    return solution;
  }

  /// Mass stays among the states that move. What leaves them follows from their visits, at the end.
  std::optional<Solution> push() {
    const auto moves = [&](const auto& edge) {
      return !is_sum(edge.target) && moves_.contains(edge.target);
    };
    if (starts_.rows[0].faint || !std::ranges::all_of(starts_.edges, moves)) return std::nullopt;
    begin_work(8);
    Buffer<Cell> mass = layer();
    const Buffer<Cell> visits = layer();
    for (const auto& edge : starts_.edges)
      cells_.add_product(mass[cell(edge.target)], edge.chance, cells_.enter(Numbers<F>::one));
    advance(mass, visits.begin());

    const Roundings count = roundings() + Roundings(steps_) + Roundings(starts_.edges.size());
    PairwiseSum collected(context_.field);
    Table<Value> stopped;
    for_each_row([&](Node state, const auto& row) {
      if (mass[cell(state)] != 0) stopped[state] = cells_.mass(mass[cell(state)], count);
      if (visits[cell(state)] == 0) return;
      const Value times = cells_.mass(visits[cell(state)], count);
      collected.add_product(context_.reward(rows_, row), times);
      for (const auto& edge : rows_.edges_of(row)) {
        if (!moves(edge))
          context_.field.add_product(stopped[edge.target], context_.numbers.of(edge.chance), times);
      }
    });
    Arrivals<F> arrivals(context_.field);
    for (const Node state : stopped.states(std::not_fn(F::is_zero)))
      arrivals.mass->set(state, stopped[state]);
    arrivals.collected = collected.total();
    return solution_of(context_, arrivals, "push, banded rows");
  }

  Context<F>& context_;
  const SteadyPlan& plan_;
  BandCells<F> cells_{context_};
  bool forward_ = context_.problem.engine == Engine::push;
  std::int64_t steps_ = *context_.steps;
  Rows starts_;
  Rows rows_;
  StateSet moves_{context_.view.shape().cells};
  std::vector<std::int64_t> offsets_;
  std::vector<Buffer<Cell>> weights_;
  std::vector<ChunkRange> ranges_;  // of the states within each number of steps
  std::int64_t radius_ = 1;         // the farthest offset, in chunks
  std::int64_t shift_ = 0;          // from a node to its cell
  std::int64_t size_ = 0;
  double edges_ = 0;
  std::size_t widest_ = 0;  // the most edges in a row
};

}  // namespace probdp::detail
