#pragma once

#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

/// The best of the values offered. In floating point the ball encloses both the true optimum and
/// the value of the action taken. Of equal values the first wins.
template <Field F>
class Best {
 public:
  using Value = typename F::Value;

  Best(const F& field, bool maximize) : field_(&field), maximize_(maximize) {}

  void offer(Value candidate) {
    if (offered_++ == 0) {
      value = std::move(candidate);
      return;
    }
    if (beats(candidate)) {
      std::swap(value, candidate);
      decision = {.action = offered_ - 1, .made = true};
    }
    if constexpr (BallField<F>) cover(candidate);
  }

  std::uint32_t offered() const { return offered_; }

  Value value{};
  Decision decision{.made = true};

 private:
  bool beats(const Value& candidate) const {
    if constexpr (BallField<F>) {
      return maximize_ ? candidate.mid > value.mid : candidate.mid < value.mid;
    } else if constexpr (std::same_as<F, Fractions>) {
      return (maximize_ ? 1 : -1) * F::sign(difference(*field_, candidate, value)) > 0;
    } else {
      throw Error("residues have no order");
    }
  }

  /// Unless the bounds show that `loser` is no better, widens the value to cover it.
  void cover(const Value& loser) {
    using std::abs;
    constexpr double rounding_room = 1 + 0x1p-40;
    const auto doubt = (value.rad + loser.rad) * rounding_room;
    if (abs(value.mid - loser.mid) > doubt || doubt == 0.0) return;
    decision.doubtful = true;
    if (loser.rad > value.rad) value.rad = loser.rad;
    if (!(doubt >= 0.0)) value.rad = doubt;  // NaN spreads
  }

  const F* field_;
  bool maximize_;
  std::uint32_t offered_ = 0;
};

/// The best of `value_of(r)` over the rows of a state. Records the decision in `policy`, if any.
template <Field F>
typename F::Value best_row(Context<F>& context, Node state, RowSpan span, Table<Decision>* policy,
                           auto value_of) {
  if (span.size() == 1) [[likely]] {
    if (policy != nullptr) (*policy)[state] = {.made = true};
    return value_of(span.first);
  }
  Best<F> best(context.field, context.source().maximizes(state));
  for (std::uint32_t r = span.first; r < span.last; ++r) best.offer(value_of(r));
  if (policy != nullptr) (*policy)[state] = best.decision;
  return std::move(best.value);
}

}  // namespace probdp::detail
