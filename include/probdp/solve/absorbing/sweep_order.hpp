// An order of the cells of a box in which edges tend to lead one way. It is a guess from the first
// few rows: a sweep is quick where it holds, and right whether or not it does.
#pragma once

#include <ranges>

#include "probdp/solve/context.hpp"
#include "probdp/solve/layered_search.hpp"

namespace probdp::detail {

class SweepOrder {
 public:
  /// The way that runs go, from the rows nearest to `starts`.
  template <Field F>
  SweepOrder(Context<F>& context, const typename Context<F>::Rows& starts) {
    std::int64_t stride = 1;
    for (const std::uint64_t extent : std::views::reverse(context.view.shape().extents)) {
      axes_.insert(axes_.begin(), {stride, static_cast<std::int64_t>(extent)});
      stride *= static_cast<std::int64_t>(extent);
    }
    sample(context, starts);
    choose_directions();
  }

  /// So many discovered states, in the order that they were found.
  explicit SweepOrder(std::size_t count) : axes_{{1, static_cast<std::int64_t>(count)}} {}

  /// Whether every edge that was sampled follows it.
  bool is_unanimous() const { return unanimous_; }

  void reverse() {
    for (Axis& axis : axes_) axis.step = -axis.step;
  }

  /// Calls `visit(batch)` with the cells of `set`, in order. Under
  /// `may_grow`, `visit` may add cells, so a batch has no gap that one could fall into.
  void for_each_batch(const StateSet& set, bool may_grow, auto visit) const {
    std::array<Node, longest_batch> batch{};
    for_each_line(set, 0, 0, [&](std::int64_t cell, std::int64_t end, std::int64_t step) {
      while ((cell = next_in(set, cell, end, step)) != end) {
        std::size_t size = 0;
        for (bool goes_on = true;
             goes_on && cell != end && size + StateSet::word_bits <= longest_batch;)
          goes_on = take_word(set, cell, end, step, may_grow, batch, size);
        visit(std::span<const Node>(batch.data(), size));
      }
    });
  }

  static constexpr std::size_t longest_batch = 512;

 private:
  /// Enough to see each kind of move in most models.
  static constexpr std::size_t sampled_states = 48;
  static constexpr std::size_t sampled_edges = 400;

  struct Axis {
    std::int64_t stride;
    std::int64_t extent;
    std::int64_t step = 1;
    /// Of the edges for which this is the first axis to change.
    int ups = 0;
    int downs = 0;
  };

  template <Field F>
  void sample(Context<F>& context, const typename Context<F>::Rows& starts) {
    View& view = context.view;
    std::vector<Node> states;
    const auto some_state = [&](Node node) {
      while (is_sum(node)) node = view.children(node)[0];
      return node;
    };
    const auto is_live_cell = [&](Node state) {
      return state < view.shape().cells && !view.stops(state);
    };
    for (const auto& edge : starts.edges) {
      if (states.size() < sampled_states && is_live_cell(some_state(edge.target)))
        states.push_back(some_state(edge.target));
    }
    typename Context<F>::Rows rows;
    for (std::size_t i = 0; i < states.size() && rows.edges.size() < sampled_edges; ++i) {
      const auto edges = rows.edges_of(context.read(states[i], 0, rows));
      for (const auto& edge : edges.first(std::min(edges.size(), sampled_edges))) {
        const Node to = some_state(edge.target);
        if (to == states[i] || !is_live_cell(to)) continue;
        vote(states[i], to);
        if (states.size() < sampled_states && std::ranges::count(states, to) == 0)
          states.push_back(to);
      }
    }
  }

  void vote(Node from, Node to) {
    for (Axis& axis : axes_) {
      if (from / axis.stride == to / axis.stride) continue;
      ++(to > from ? axis.ups : axis.downs);
      return;
    }
  }

  /// Neighbouring axes that go the same way become one, so an undecided axis follows the last.
  void choose_directions();

  /// Adds to `batch` the cells of the set that share a word with `cell`, and moves past them. Under
  /// `stops_at_gap` it returns false at the first that is missing.
  static bool take_word(const StateSet& set, std::int64_t& cell, std::int64_t end,
                        std::int64_t step, bool stops_at_gap, std::span<Node> batch,
                        std::size_t& size) {
    constexpr auto last_bit = static_cast<std::int64_t>(StateSet::word_bits) - 1;
    const std::int64_t base = cell & ~last_bit;
    const std::int64_t stop =
        step > 0 ? std::min(end, base + last_bit + 1) : std::max(end, base - 1);
    const auto [lowest, highest] = std::minmax({cell - base, stop - step - base});
    const std::uint64_t all =
        ~std::uint64_t{0} << lowest & ~std::uint64_t{0} >> (last_bit - highest);
    std::uint64_t word = set.word_of(static_cast<Node>(cell)) & all;
    if (word == all || stops_at_gap) {
      const std::uint64_t gaps = word ^ all;
      const std::int64_t gap =
          base + (step > 0 ? std::countr_zero(gaps) : last_bit - std::countl_zero(gaps));
      for (const std::int64_t last = gaps == 0 ? stop : gap; cell != last; cell += step)
        batch[size++] = static_cast<Node>(cell);
      return gaps == 0;
    }
    const std::size_t first = size;
    for (; word != 0; word &= word - 1)
      batch[size++] = static_cast<Node>(base + std::countr_zero(word));
    if (step < 0) std::ranges::reverse(batch.subspan(first, size - first));
    cell = stop;
    return true;
  }

  /// The first cell of the set from `cell` on, going by `step`; or `end`.
  static std::int64_t next_in(const StateSet& set, std::int64_t cell, std::int64_t end,
                              std::int64_t step) {
    constexpr auto last_bit = static_cast<std::int64_t>(StateSet::word_bits) - 1;
    while ((end - cell) * step > 0) {
      const std::uint64_t word = set.word_of(static_cast<Node>(cell));
      if ((word & StateSet::bit(static_cast<Node>(cell))) != 0) return cell;
      const std::int64_t place = cell & last_bit;
      cell +=
          step > 0
              ? std::min<std::int64_t>(std::countr_zero(word >> place), last_bit + 1 - place)
              : -std::min<std::int64_t>(std::countl_zero(word << (last_bit - place)), place + 1);
    }
    return end;
  }

  /// The recursion is as deep as there are axes.
  void for_each_line(const StateSet& set, std::size_t depth, std::int64_t base,
                     const auto& visit) const {
    const Axis& axis = axes_[depth];
    const std::int64_t size = axis.stride * axis.extent;
    const std::int64_t end = axis.step > 0 ? base + size : base - 1;
    std::int64_t cell = axis.step > 0 ? base : base + size - 1;
    if (depth + 1 == axes_.size()) return visit(cell, end, axis.step);
    while ((cell = next_in(set, cell, end, axis.step)) != end) {
      const std::int64_t slab = cell - (cell - base) % axis.stride;
      for_each_line(set, depth + 1, slab, visit);
      cell = axis.step > 0 ? slab + axis.stride : slab - 1;
    }
  }

  std::vector<Axis> axes_;
  bool unanimous_ = true;
};

/// The states that can be reached, and an order in which each should follow its successors. With no
/// box, that is the reverse of the order in which a search by breadth finds them.
struct Sweep {
  /// Finishes `search`.
  template <Field F>
  Sweep(Context<F>& context, const typename Context<F>::Rows& starts, LayeredSearch search)
      : states(search.finish()),
        reached(std::move(search.seen())),
        stops(std::move(search.stops())),
        in_box(context.view.shape().cells != 0),
        nodes(in_box ? context.view.shape().cells : context.source().discovered() + 1),
        order(in_box ? SweepOrder(context, starts) : SweepOrder(nodes)) {
    order.reverse();
  }

  std::uint64_t states;
  StateSet reached;
  Buffer<Node> stops;  // of those
  bool in_box;
  std::size_t nodes;  // that it goes over; with no box, the sink is the first
  SweepOrder order;

  /// Gives a table one array for those nodes, unless few are reached.
  void flatten(auto& table) const {
    constexpr std::uint64_t sparse = 32;
    constexpr std::uint64_t dense = 3;
    if (states * sparse >= nodes) table.flatten(nodes, states * dense >= nodes);
  }
};

}  // namespace probdp::detail
