// The one loop of a step: each state of a layer with its rows. Rows that do not change with the
// step are kept, for as long as that pays.
#pragma once

#include "probdp/solve/context.hpp"

namespace probdp::detail {

template <Field F>
class StepRows {
 public:
  using Rows = typename Context<F>::Rows;

  StepRows(Context<F>& context, bool whole_ranges) : context_(context) {
    kept_.keeps_ranges_whole = scratch_.keeps_ranges_whole = whole_ranges;
  }

  /// Calls `visit(i, rows, span)` for each of `states`, which are distinct.
  void for_each(std::span<const Node> states, std::int64_t step, auto visit) {
    Batch batch;
    std::size_t reused = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (batch.next == batch.end) {
        const std::uint32_t place = keeps_ ? places_.get(states[i]) : 0;
        reused += place != 0 ? 1 : 0;
        batch = place != 0 ? Batch{&kept_, place - 1, place} : read(states.subspan(i), step);
      }
      visit(i, *batch.rows, batch.rows->span(batch.next++));
    }
    if (keeps_) review(reused);
  }

  /// For when nodes or constants have lost their meaning.
  void clear() {
    kept_.clear();
    places_ = {};
  }

  std::size_t bytes() const { return kept_.bytes() + scratch_.bytes() + places_.bytes(); }

 private:
  /// Nodes that were read into `rows`, by their places there.
  struct Batch {
    const Rows* rows = nullptr;
    std::size_t next = 0;
    std::size_t end = 0;
  };

  [[gnu::noinline]] Batch read(std::span<const Node> states, std::int64_t step) {
    constexpr std::size_t longest = 256;
    if (keeps_) {
      states = states.first(std::min(states.size(), longest));
      states = {states.begin(),
                std::ranges::find_if(states, [&](Node s) { return places_.get(s) != 0; })};
    }
    if (!keeps_ || !has_room()) {
      scratch_.clear();
      return {&scratch_, 0, context_.read(states, step, scratch_)};
    }
    const std::size_t first = kept_.ends.size();
    const std::size_t count = context_.read(states, step, kept_);
    for (std::size_t i = 0; i < count; ++i)
      places_[states[i]] = static_cast<std::uint32_t>(first + i + 1);
    return {&kept_, first, first + count};
  }

  bool has_room() const {
    constexpr double parts_of_limit = 4;
    return bytes() < tuning.most_kept_bytes &&
           context_.monitor.fits(parts_of_limit * static_cast<double>(bytes()));
  }

  /// A model that has met this many states over a few steps, and none twice, holds the step in
  /// them.
  [[gnu::noinline]] void review(std::size_t reused) {
    constexpr std::int64_t least_steps = 4;
    constexpr std::size_t many_states = 1U << 14U;
    recurs_ = recurs_ || reused != 0;
    if (reused != 0) note_method(Method::kept_rows);
    if (recurs_ || ++steps_ < least_steps || kept_.ends.size() < many_states) return;
    keeps_ = false;
    kept_ = {};
    places_ = {};
  }

  Context<F>& context_;
  bool keeps_ = !context_.view.shape().timed && !context_.problem.policy &&
                *context_.steps >= tuning.least_stored_steps;
  bool recurs_ = false;
  std::int64_t steps_ = 0;
  Rows kept_;
  Table<std::uint32_t> places_;  // of each state in kept_, from 1
  Rows scratch_;
};

}  // namespace probdp::detail
