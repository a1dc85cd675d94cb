// Estimates how many states can be reached in a box that is far too large to hold, so that a
// hopeless job is refused at once and not after filling the memory.
//
// The states nearest the start fill some share of the box around them. If that share stays the same
// as the sample grows, they are no thin line or sheet, and are taken to fill as much of all the
// room that runs move in.
#pragma once

#include <random>

#include "probdp/model/hull.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/forecast.hpp"
#include "probdp/solve/layered_search.hpp"

namespace probdp::detail {

class Forecast {
 public:
  Forecast(View& view, Monitor& monitor) : view_(view), monitor_(monitor) {}

  /// 0 if the model is small, or nothing can be said. It looks no further once it has `enough`.
  double states(double enough) {
    constexpr std::uint64_t growth = 16;
    constexpr double most_thinning = 2;
    LayeredSearch search(view_, monitor_);
    if (!grow(search, tuning.forecast_states / growth)) return 0;
    const double first_share = static_cast<double>(count_) / near_.volume();
    if (!grow(search, tuning.forecast_states)) return 0;
    const double share = static_cast<double>(count_) / near_.volume();
    return share * most_thinning < first_share ? 0 : share * room(enough / share);
  }

 private:
  static constexpr std::size_t runs = 4;

  /// By whole layers, to so many states. False if the model has fewer.
  bool grow(LayeredSearch& search, std::uint64_t count) {
    for (; count_ < count; search.advance(0)) {
      if (search.layer().empty()) return false;
      for (const Node state : search.layer()) {
        if (view_.absorbing(state)) continue;
        near_.include(view_.source().position(state));
        ++count_;
      }
    }
    return true;
  }

  /// Adds where one run goes. Half the time it takes the edge in the `favoured` place, which gives
  /// it a drift, and otherwise any.
  void walk(std::size_t favoured, std::uint64_t steps, Hull& hull) {
    std::minstd_rand random(favoured + 1);
    Rows rows;
    view_.starts(rows);
    for (std::uint64_t step = 0; step < steps; ++step) {
      Node state = rows.edges[(random() % 2 == 0 ? favoured : random()) % rows.edges.size()].target;
      while (is_sum(state)) state = view_.children(state)[random() % 2];
      if (view_.absorbing(state)) break;
      hull.include(view_.source().position(state));
      rows.clear();
      view_.expand(state, 0, rows);
      monitor_.tick(rows.edges.size());
    }
  }

  /// In cells. Runs are made longer for as long as that finds much more of it.
  double room(double enough) {
    constexpr std::uint64_t lengthening = 4;
    constexpr int most_lengthenings = 3;
    constexpr double much_more = 1.5;
    std::uint64_t steps = tuning.forecast_states / runs;
    double cells = room_of_runs(steps);
    for (int count = 0; count < most_lengthenings && cells < enough; ++count) {
      steps *= lengthening;
      const double before = std::exchange(cells, room_of_runs(steps));
      if (cells < much_more * before) break;
    }
    return cells;
  }

  /// On the axes that the sample varies on. The box counts if runs of so many steps cross most of
  /// one of its long sides: else it may only be generous.
  double room_of_runs(std::uint64_t steps) {
    Hull far = near_;
    for (std::size_t run = 0; run < runs; ++run) walk(run, steps, far);
    const std::span<const std::uint64_t> sides = view_.shape().declared_extents;
    const auto axes = std::views::iota(std::size_t{0}, sides.size());
    const bool box_is_used = std::ranges::any_of(axes, [&](std::size_t axis) {
      return 2 * far.side(axis) > static_cast<double>(std::ranges::max(sides));
    });
    double cells = 1;
    for (const std::size_t axis : axes) {
      if (near_.side(axis) > 1)
        cells *= box_is_used ? static_cast<double>(sides[axis]) : far.side(axis);
    }
    return cells;
  }

  View& view_;
  Monitor& monitor_;
  Hull near_;
  std::uint64_t count_ = 0;
};

PROBDP_COMPILED_ONCE void refuse_if_hopeless(View& view, Monitor& monitor, const Options& options) {
  // The estimate may be too high by a few times, as where the states fill a pyramid.
  constexpr double hopeless = 4.0 * Monitor::default_discovered;
  const Shape& shape = view.shape();
  double cells = 1;
  for (const std::uint64_t side : shape.declared_extents) cells *= static_cast<double>(side);
  if (!shape.box_too_large || cells < hopeless || options.max_states != 0) return;
  const double states = Forecast(view, monitor).states(hopeless);
  if (states < hopeless) return;
  constexpr double bytes_per_state = 40;
  throw LimitError("the model seems to have about " + rough(states) + " states, which would need " +
                   rough(states * bytes_per_state) + " bytes. Make the model smaller, or set " +
                   option_name("max_states") + " to try anyway");
}

}  // namespace probdp::detail
