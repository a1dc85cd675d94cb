#pragma once

#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// The sign of a number; of its midpoint, in floating point.
template <Field F>
int sign_of(const typename F::Value& x) {
  if constexpr (BallField<F>) {
    return static_cast<int>(x.mid > 0.0) - static_cast<int>(x.mid < 0.0);
  } else if constexpr (std::same_as<F, Fractions>) {
    return Fractions::sign(x);
  } else {
    throw Error("residues have no order");
  }
}

/// Whether `sign_of` is proven.
template <Field F>
bool sign_is_sure(const typename F::Value& x) {
  if constexpr (BallField<F>) return x.mid > x.rad || -x.mid > x.rad || F::is_zero(x);
  return true;
}

/// The best of the values offered. In floating point the ball encloses both the true optimum and
/// the value of the action taken. Of equal values the first wins.
template <Field F>
class Best {
 public:
  using Value = typename F::Value;

  Best(const F& field, bool maximize) : field_(field), sign_(maximize ? 1 : -1) {}

  void offer(Value candidate) {
    if (offered_++ == 0) {
      value = std::move(candidate);
      return;
    }
    const Value gain = difference(field_, candidate, value);
    const bool sure = sign_is_sure<F>(gain);
    if (sign_ * sign_of<F>(gain) > 0) {
      std::swap(value, candidate);
      decision = {.action = offered_ - 1, .made = true};
    }
    if constexpr (BallField<F>) {
      if (sure) return;
      decision.doubtful = true;
      if (candidate.rad > value.rad) value.rad = candidate.rad;
      if (!(candidate.rad >= 0.0) || !(gain.rad >= 0.0)) value.rad = gain.rad;  // NaN spreads
    }
  }

  Value value{};
  Decision decision{.made = true};

 private:
  const F& field_;
  int sign_;
  std::uint32_t offered_ = 0;
};

/// The best of `value_of(r)` over the rows of a state. Records the decision in `policy`, if any.
template <Field F>
typename F::Value best_row(Context<F>& context, Node state, RowSpan span, Table<Decision>* policy, auto value_of) {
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
