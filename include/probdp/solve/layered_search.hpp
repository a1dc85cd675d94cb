// Finds the states that can be reached, a step at a time. It holds a bit for each, and no edges.
#pragma once

#include <cstring>

#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

class LayeredSearch {
 public:
  /// The first layer is the starts.
  LayeredSearch(View& view, Monitor& monitor) : view_(view), monitor_(monitor) {
    rows_.keeps_ranges_whole = true;
    if (const Node start = view.source().only_start(); start != no_node) {
      marking_.add(start);
    } else {
      view.starts(rows_);
      add_targets();
    }
  }

  /// The states that are met and not yet expanded.
  std::span<const Node> layer() const { return std::span(marking_.queue).subspan(marking_.next); }

  /// Makes a new layer of the states that the current one leads to, and that are not yet met.
  void advance(std::int64_t step) {
    const std::size_t last = marking_.queue.size();
    while (marking_.next < last) expand(last, step);
    drop_expanded();
    marking_.stops.clear();
  }

  /// Lets states be met again, so that the next layer is all that the current one leads to.
  void forget(std::span<const Node> states) { marking_.forget(states); }

  /// Goes on to the end, for rows that do not change, or until it has met every cell of the box.
  /// Returns how many states it met.
  std::uint64_t finish() {
    while (!layer().empty() && !has_whole_box()) {
      // With dense rows, the newest state leads to the most new ones, and fills a box soonest.
      if (view_.shape().cells != 0) std::swap(marking_.queue[marking_.next], marking_.queue.back());
      go_on(tuning.marking_batch);
    }
    for (const Node state : layer()) {
      if (view_.stops(state)) marking_.stops.push_back(state);
    }
    return met();
  }

  /// Goes on for a sample of discovered states, and tells whether they are slow to look up.
  bool meets_scattered_states() {
    if (view_.shape().cells != 0) return false;
    while (!layer().empty() && met() < tuning.sampled_states) go_on(tuning.sampled_states);
    return !layer().empty() && view_.source().has_scattered_states();
  }

  StateSet& seen() { return marking_.seen; }
  /// After `finish`.
  Buffer<Node>& stops() { return marking_.stops; }
  std::size_t bytes() const { return marking_.bytes(); }

 private:
  std::uint64_t met() const { return dropped_ + marking_.queue.size(); }

  /// Expands up to `count` states, of any layer.
  void go_on(std::size_t count) {
    expand(marking_.next + count, 0);
    monitor_.hold_states(met());
    if (marking_.next > layer().size()) drop_expanded();
  }

  bool has_whole_box() {
    const std::size_t cells = view_.shape().cells;
    while (full_cells_ < cells && marking_.seen.contains(full_cells_)) {
      if (marking_.seen.word_of(full_cells_) == ~std::uint64_t{0})
        full_cells_ |= StateSet::word_bits - 1;
      ++full_cells_;
    }
    return cells != 0 && full_cells_ >= cells;
  }

  /// One state at least, and none from the place `last` on.
  void expand(std::size_t last, std::int64_t step) {
    const std::size_t first = marking_.next;
    if (view_.follows_source() && !fast_math_in_program)
      view_.source().mark(marking_, std::min(last - first, tuning.marking_batch), step, view_);
    if (marking_.next == first) expand_exactly(marking_.queue[marking_.next++], step);
    monitor_.tick(marking_.next - first, [&] { return bytes(); });
  }

  void expand_exactly(Node state, std::int64_t step) {
    if (view_.stops(state)) return marking_.stops.push_back(state);
    rows_.clear();
    view_.expand(state, step, rows_);
    add_targets();
  }

  void add_targets() {
    for (const Edge& edge : rows_.edges) {
      is_sum(edge.target) ? view_.mark(rows_.range_of(edge.target), marking_)
                          : marking_.add(edge.target);
    }
  }

  void drop_expanded() {
    const std::size_t waiting = layer().size();
    std::memmove(marking_.queue.begin(), layer().data(), waiting * sizeof(Node));
    marking_.queue.shrink(waiting);
    dropped_ += std::exchange(marking_.next, 0);
  }

  View& view_;
  Monitor& monitor_;
  Marking marking_{view_.shape().cells};
  Rows rows_;
  std::uint64_t dropped_ = 0;
  Node full_cells_ = 0;  // all before this one are met
};

}  // namespace probdp::detail
