#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/layered_search.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE LayeredSearch::LayeredSearch(View& view, Monitor& monitor)
    : view_(view), monitor_(monitor) {
  rows_.keeps_ranges_whole = true;
  if (const Node start = view.source().only_start(); start != no_node) {
    marking_.add(start);
  } else {
    view.starts(rows_);
    add_targets();
  }
  if (view.root_cells() == 0) return;
  monitor.reserve(static_cast<double>(view.root_cells()) * sizeof(Node));
  marking_.add_range({box_line, 0, view.root_cells()}, view.source());
  monitor.hold_states(met());
}

PROBDP_COMPILED_ONCE void LayeredSearch::advance(std::int64_t step) {
  const std::size_t last = marking_.queue.size();
  while (marking_.next < last) expand(last, step);
  drop_expanded();
  marking_.stops.clear();
}

PROBDP_COMPILED_ONCE std::uint64_t LayeredSearch::finish() {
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

PROBDP_COMPILED_ONCE bool LayeredSearch::meets_scattered_states() {
  if (view_.shape().cells != 0) return false;
  while (!layer().empty() && met() < tuning.sampled_states) go_on(tuning.sampled_states);
  return !layer().empty() && view_.source().has_scattered_states();
}

inline void LayeredSearch::go_on(std::size_t count) {
  expand(marking_.next + count, 0);
  monitor_.hold_states(met());
  if (marking_.next > layer().size()) drop_expanded();
}

inline bool LayeredSearch::has_whole_box() {
  const std::size_t cells = view_.shape().cells;
  while (full_cells_ < cells && marking_.seen.contains(full_cells_)) {
    if (marking_.seen.word_of(full_cells_) == ~std::uint64_t{0})
      full_cells_ |= StateSet::word_bits - 1;
    ++full_cells_;
  }
  return cells != 0 && full_cells_ >= cells;
}

inline void LayeredSearch::expand(std::size_t last, std::int64_t step) {
  const std::size_t first = marking_.next;
  if (view_.follows_source() && !fast_math_in_program)
    view_.source().mark(marking_, std::min(last - first, tuning.marking_batch), step, view_);
  if (marking_.next == first) expand_exactly(marking_.queue[marking_.next++], step);
  monitor_.tick(marking_.next - first, [&] { return bytes(); });
}

inline void LayeredSearch::expand_exactly(Node state, std::int64_t step) {
  if (view_.stops(state)) return marking_.stops.push_back(state);
  rows_.clear();
  view_.expand(state, step, rows_);
  add_targets();
}

inline void LayeredSearch::add_targets() {
  for (const Edge& edge : rows_.edges) {
    is_sum(edge.target) ? view_.mark(rows_.range_of(edge.target), marking_)
                        : marking_.add(edge.target);
  }
}

inline void LayeredSearch::drop_expanded() {
  const std::size_t waiting = layer().size();
  std::memmove(marking_.queue.begin(), layer().data(), waiting * sizeof(Node));
  marking_.queue.shrink(waiting);
  dropped_ += std::exchange(marking_.next, 0);
}

}  // namespace probdp::detail
