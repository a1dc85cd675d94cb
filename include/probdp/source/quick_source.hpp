// A model's Source with its short cuts: the small readers that are compiled with the model.
#pragma once

#include "probdp/source/quick_row.hpp"

namespace probdp::detail {

template <class M, bool ReadsDoubles, bool ReadsResidues>
class QuickSource final : public ModelSource<M> {
 public:
  using State = StateOf<M>;
  using ModelSource<M>::ModelSource;

  std::size_t read_doubles([[maybe_unused]] std::span<const Node> nodes,
                           [[maybe_unused]] std::int64_t step, [[maybe_unused]] View& view,
                           [[maybe_unused]] RowsOf<double>& rows) const override {
    if constexpr (ReadsDoubles) return read(nodes, step, view, DoubleWeights(), rows);
    return 0;
  }

  std::size_t read_residues([[maybe_unused]] std::span<const Node> nodes,
                            [[maybe_unused]] std::int64_t step, [[maybe_unused]] View& view,
                            [[maybe_unused]] Modulus& modulus,
                            [[maybe_unused]] RowsOf<std::uint64_t>& rows) const override {
    if constexpr (ReadsResidues) return read(nodes, step, view, ResidueWeights{modulus}, rows);
    return 0;
  }

  [[gnu::flatten]] void mark([[maybe_unused]] Marking& marking, [[maybe_unused]] std::size_t last,
                             [[maybe_unused]] std::int64_t step,
                             [[maybe_unused]] View& view) const override {
    if constexpr (HasSpace<M> || Timed<M>) {  // no other has a use for it
      StateStore<State>& store = *this->store();
      NoWeights weights;
      Marker marker{marking, view};
      const auto mark_row = [&](const State& state, const ActionOf<M>& action) {
        QuickRow row(*this, store, view, weights, marker, state);
        call(state, action, step, row);
        // Rows that do not change are checked when their numbers are read.
        return row.has_rest() || Timed<M> ? row.finish() : row.is_common();
      };
      std::size_t next = marking.next;
      while (next < last && next < marking.queue.size() && for_each_row(store, marking.queue[next], mark_row))
        ++next;
      marking.next = next;
    }
  }

 private:
  

  /// A batch ends once it has so many edges, and still fits the level-1 cache.
  static constexpr std::uint32_t batch_edges = 1024;

  template <class Weight>
  struct Appender {
    RowsOf<Weight>& rows;
    View& view;

    void add_edge(Node target, Weight chance, Weight reward) { rows.add_edge(target, chance, reward); }
    void add_range(const Range& range, Weight chance) {
      if (rows.keeps_ranges_whole && range.own_place >= range.run.width) {
        rows.add_whole_range(range.run, chance);
      } else {
        cut_range(rows, view, range, chance);
      }
    }
    void rescale([[maybe_unused]] double sum) {
      if constexpr (std::same_as<Weight, double>) {
        for (std::size_t e = rows.rows.empty() ? 0 : rows.rows.back().last; e < rows.edges.size(); ++e)
          rows.edges[e].chance /= sum;
      }
    }
    [[gnu::noinline]] static void cut_range(RowsOf<Weight>& to, View& seen, Range range, Weight chance) {
      seen.add_range(to, range, chance);
    }
  };

  struct Marker {
    Marking& marking;
    View& view;

    void add_edge(Node target, bool /*chance*/, bool /*reward*/) { marking.add(target); }
    void add_range(const Range& range, bool /*chance*/) { view.mark(range.run, marking); }
    static void rescale(double /*sum*/) {}
  };

  template <class Sink>
  void call(const State& state, const ActionOf<M>& action, std::int64_t step, Sink& sink) const {
    Next<State, Sink> next(sink);
    this->transitions(state, action, step, next);
  }

  /// Calls `take(state, action)` for each row of a node. False if any is left to the exact reader.
  bool for_each_row(const StateStore<State>& store, Node node, auto take) const {
    const State state = store.state(node);
    if (this->model().absorbing(state)) return true;
    if (HasSpace<M> && !store.in_flat_box(node) && !this->in_space(node)) return false;
    if constexpr (HasAction<M>) {
      const std::vector<ActionOf<M>>& actions = this->actions(state);
      for (const auto& action : actions) {
        if (!take(state, action)) return false;
      }
      return !actions.empty();
    } else {
      return take(state, {});
    }
  }

  template <class Weights, class Weight = typename Weights::Weight>
  [[gnu::flatten]] std::size_t read(std::span<const Node> nodes, std::int64_t step, View& view,
                                    Weights weights, RowsOf<Weight>& rows) const {
    StateStore<State>& store = *this->store();
    Appender<Weight> appender{rows, view};
    Signs rewards;
    const auto read_row = [&](const State& state, const ActionOf<M>& action) {
      QuickRow row(*this, store, view, weights, appender, state);
      Weight reward{};
      if (view.asks(Question::steps)) reward = row.counted(1);
      if (HasReward<M> && view.counts_rewards())
        reward = row.reward(call_reward(this->model(), state, action, step));
      call(state, action, step, row);
      if (!row.finish()) return false;
      rewards |= row.rewards;
      rows.close_row(reward, row.rewards, row.faint);
      return true;
    };
    const std::size_t most_edges = rows.edges.size() + batch_edges;
    std::size_t count = 0;
    for (; count < nodes.size() && !is_sum(nodes[count]) && rows.edges.size() < most_edges; ++count) {
      const std::uint32_t first = rows.size();
      if (!for_each_row(store, nodes[count], read_row)) {
        rows.truncate(first);
        break;
      }
      rows.close_node();
    }
    view.note_reward(rewards);
    return count;
  }
};

}  // namespace probdp::detail
