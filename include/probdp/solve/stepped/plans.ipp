#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/stepped/plans.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE TimedPlan::TimedPlan(View& view, Monitor& monitor, std::int64_t steps) {
  constexpr std::int64_t long_run = 1 << 16;  // a run that gets here is taken to go on to the limit
  LayeredSearch search(view, monitor);
  StateSet live(view.shape().cells);
  std::uint64_t states = 0;
  for (std::int64_t step = 0;; search.advance(step++)) {
    layer_.clear();
    for (const Node state : search.layer()) {
      const bool is_new = !live.contains(state);
      if (is_new) monitor.hold_states(++states);
      if (is_new && view.absorbing(state)) {
        absorbing_.push_back(state);
      } else {
        live.insert(state);
        layer_.push_back(state);
      }
    }
    monitor.tick(layer_.size() + 1, [&] { return bytes() + search.bytes(); });
    record_layer(search.seen(), live);
    if (step == steps || layer_.empty()) break;
    if (step == long_run) {
      monitor.reserve(sizeof(std::size_t) * 2 * static_cast<double>(steps));
      monitor.foresee(work_ / static_cast<double>(step) * static_cast<double>(steps));
    }
    search.forget(layer_);
  }
}

PROBDP_COMPILED_ONCE std::size_t TimedPlan::bytes() const {
  return vector_bytes(runs_) + vector_bytes(layer_ends_) + layer_.bytes();
}

PROBDP_COMPILED_ONCE std::span<const Node> TimedPlan::layer(std::int64_t step) {
  const auto at = static_cast<std::size_t>(step);
  layer_.clear();
  for (std::size_t r = layer_ends_[at]; r < layer_ends_[at + 1]; ++r) {
    for (Node state = runs_[r].first; state < runs_[r].second; ++state) layer_.push_back(state);
  }
  return layer_;
}

inline void TimedPlan::record_layer(const StateSet& seen, const StateSet& live) {
  constexpr std::size_t sparse = 8;
  constexpr double edges_per_state = 2;
  const auto record = [&](Node state) {
    if (runs_.size() == layer_ends_.back() || runs_.back().second != state)
      runs_.emplace_back(state, state);
    ++runs_.back().second;
  };
  if (!layer_.empty()) {
    const auto [first, last] = std::ranges::minmax(layer_);
    if (last - first > sparse * layer_.size()) {
      std::ranges::sort(layer_);
      std::ranges::for_each(layer_, record);
    } else {
      for (Node state = first; state <= last; ++state) {
        if (seen.contains(state) && live.contains(state)) record(state);
      }
    }
  }
  layer_ends_.push_back(runs_.size());
  work_ += edges_per_state * static_cast<double>(layer_.size());
}

PROBDP_COMPILED_ONCE std::size_t SteadyPlan::bytes() const {
  return slots_.bytes() + targets_.bytes() + vector_bytes(states_) + vector_bytes(ends_) +
         vector_bytes(latest_);
}

PROBDP_COMPILED_ONCE void SteadyPlan::solve_everywhere_if_cheap(double most_cost) {
  if (!is_closed() || (cost_of_whole() > most_cost && work_of_whole() > tuning.whole_table_work))
    return;
  is_whole_ = true;
  work_ = work_of_whole();
  if (size() != 0) horizon_ = steps_;
}

PROBDP_COMPILED_ONCE std::span<const Node> SteadyPlan::layer(std::int64_t step) {
  if (is_whole_) return states_;
  const std::span<const Node> near = states().first(within(step));
  if (step <= least_latest_) return near;
  layer_.clear();
  const auto first = std::ranges::lower_bound(latest_, step, {}, &Latest::so_far) - latest_.begin();
  for (auto i = static_cast<std::size_t>(first); i < near.size(); ++i) {
    if (latest_[i].own >= step) layer_.push_back(near[i]);
  }
  return layer_;
}

PROBDP_COMPILED_ONCE double SteadyPlan::work_of_whole() const {
  return static_cast<double>(targets_.size() - ends_[0]) * static_cast<double>(steps_);
}

PROBDP_COMPILED_ONCE void SteadyPlan::find_latest() {
  latest_.assign(size(), {steps_, 0});
  std::vector<Node> ready;
  const auto pass = [&](Node node, std::uint32_t length) {
    Slot& slot = slots_[node];
    slot.longest = std::max(slot.longest, length);
    if (--slot.waiting == 0) ready.push_back(node);
  };
  for (const Node start : std::span(targets_).first(ends_[0])) pass(start, 0);
  while (!ready.empty()) {
    const Node node = ready.back();
    ready.pop_back();
    const Slot slot = slots_[node];
    if (is_sum(node)) {
      for (const Node child : view_.children(node)) pass(child, slot.longest);
    } else if (slot.place != 0) {
      latest_[slot.place - 1].own = std::min<std::int64_t>(slot.longest, steps_);
      if (slot.place > expanded()) continue;
      for (const Node target : targets(slot.place - 1)) pass(target, slot.longest + 1);
    }
  }
  sum_up();
}

inline void SteadyPlan::sum_up() {
  std::int64_t so_far = -1;
  std::int64_t earliest = 0;
  for (std::uint32_t i = 0; i < size(); ++i) {
    while (i >= within(earliest)) ++earliest;
    latest_[i].so_far = so_far = std::max(so_far, latest_[i].own);
    least_latest_ = std::min(least_latest_, latest_[i].own);
    if (i < expanded()) {
      work_ += static_cast<double>(targets(i).size()) *
               (static_cast<double>(latest_[i].own - earliest) + 1);
    }
  }
  horizon_ = std::min(steps_ - 1, so_far) + 1;
}

}  // namespace probdp::detail
