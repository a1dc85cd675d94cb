// Finds the states that can be reached, a step at a time. It holds a bit for each, and no edges.
#pragma once

#include <cstring>

#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

class LayeredSearch {
 public:
  /// The first layer is the starts.
  LayeredSearch(View& view, Monitor& monitor);

  /// The states that are met and not yet expanded.
  std::span<const Node> layer() const { return std::span(marking_.queue).subspan(marking_.next); }

  /// Makes a new layer of the states that the current one leads to, and that are not yet met.
  void advance(std::int64_t step);

  /// Lets states be met again, so that the next layer is all that the current one leads to.
  void forget(std::span<const Node> states) { marking_.forget(states); }

  /// Goes on to the end, for rows that do not change, or until it has met every cell of the box.
  /// Returns how many states it met.
  std::uint64_t finish();

  /// Goes on for a sample of discovered states, and tells whether they are slow to look up.
  bool meets_scattered_states();

  StateSet& seen() { return marking_.seen; }
  /// After `finish`.
  Buffer<Node>& stops() { return marking_.stops; }
  std::size_t bytes() const { return marking_.bytes(); }

 private:
  std::uint64_t met() const { return dropped_ + marking_.queue.size(); }

  /// Expands up to `count` states, of any layer.
  void go_on(std::size_t count);

  bool has_whole_box();

  /// One state at least, and none from the place `last` on.
  void expand(std::size_t last, std::int64_t step);

  void expand_exactly(Node state, std::int64_t step);
  void add_targets();
  void drop_expanded();

  View& view_;
  Monitor& monitor_;
  Marking marking_{view_.shape().cells};
  Rows rows_;
  std::uint64_t dropped_ = 0;
  Node full_cells_ = 0;  // all before this one are met
};

}  // namespace probdp::detail
