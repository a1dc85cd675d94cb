// The values of a process whose every cycle passes through its start.
//
// Call a round a run until it stops or comes back. A state is worth what its round collects, and
// the start's value if it comes back. So the start is worth what its round collects over the chance
// that the round stops.
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/exact_values.hpp"

namespace probdp::detail {

template <Field F>
class Restart {
 public:
  using Value = typename F::Value;

  /// `collected` and `stopping` are of a round from each state. That from `start` must be able to
  /// stop.
  Restart(Context<F>& context, Node start, const Values<F>& collected, const Values<F>& stopping)
      : context_(context),
        collected_(collected),
        stopping_(stopping),
        start_value_(collected[start]) {
    context.field.divide(start_value_, stopping[start]);
  }

  /// Whether it may be exactly 1, which only the graph can show.
  bool blurs_a_certainty() const {
    return !context_.view.reward_signs().any() && may_be_one<F>(start_value_);
  }

  const Value& start_value() const { return start_value_; }

  /// Gives a value to those of `states` that have none. One that would lose digits to the
  /// subtraction is left unsolved.
  [[gnu::flatten, gnu::noinline]] void fill(std::span<const Node> states, Values<F>& values) const {
    const F& field = context_.field;
    const Value one = context_.numbers.count(1);
    for (const Node state : states) {
      if (values.mark_of(state) != unseen) continue;
      Value value = collected_[state];
      if (!is_exactly<F>(stopping_[state], 1))
        field.add_product(value, difference(field, one, stopping_[state]), start_value_);
      if (is_nearly_as_tight(value, start_value_)) values.set(state, std::move(value));
    }
  }

 private:
  static bool is_nearly_as_tight([[maybe_unused]] const Value& x,
                                 [[maybe_unused]] const Value& other) {
    if constexpr (BallField<F>) {
      using std::abs;
      constexpr double looser = 4;
      return x.rad * abs(other.mid) < other.rad * abs(x.mid) * looser;
    }
    return true;
  }

  Context<F>& context_;
  const Values<F>& collected_;
  const Values<F>& stopping_;
  Value start_value_;
};

}  // namespace probdp::detail
