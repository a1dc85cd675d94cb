// What the solvers ask of arithmetic. A field object carries what is chosen at run time (the
// precision, the prime), so nothing is global and solves on different threads never meet.
#pragma once

#include <concepts>
#include <cstddef>

#include "probdp/number/answer.hpp"

namespace probdp::detail {

/// A default-constructed Value is zero. `settle` is called on a value about to be stored, to keep
/// it cheap to work with; `heap_bytes` is what the value owns beyond its own size.
template <class F>
concept Field = requires(const F& field, typename F::Value& into, const typename F::Value& x) {
  { field.from(Rational()) } -> std::same_as<typename F::Value>;
  { field.is_zero(x) } -> std::same_as<bool>;
  field.clear(into);
  field.negate(into);
  field.add(into, x);
  field.add_product(into, x, x);
  field.divide(into, x);
  field.settle(into);
  { field.heap_bytes(x) } -> std::same_as<std::size_t>;
  { field.answer(x) } -> std::same_as<Answer>;
};

/// Floating point: a Value is a midpoint and a radius that encloses the true number.
template <class F>
concept BallField = Field<F> && requires { typename F::Real; };

template <Field F>
typename F::Value product(const F& field, const typename F::Value& a, const typename F::Value& b) {
  typename F::Value result{};
  field.add_product(result, a, b);
  return result;
}

template <Field F>
typename F::Value difference(const F& field, const typename F::Value& a, typename F::Value b) {
  field.negate(b);
  field.add(b, a);
  return b;
}

/// Adds many terms pairwise, so that rounding error grows with the logarithm of their number.
template <Field F>
class PairwiseSum {
 public:
  using Value = typename F::Value;
  explicit PairwiseSum(const F& field) : field_(&field) {}

  void add(const Value& x) {
    field_->add(lowest_, x);
    carry();
  }
  void add_product(const Value& a, const Value& b) {
    field_->add_product(lowest_, a, b);
    carry();
  }
  Value total() const {
    Value sum = lowest_;
    for (const Value& level : levels_) field_->add(sum, level);
    return sum;
  }

 private:
  static constexpr std::uint64_t fan = 32;

  void carry() {
    if (++count_ % fan == 0) carry_up();
  }

  [[gnu::noinline]] void carry_up() {
    std::size_t level = 0;
    for (std::uint64_t n = count_; n % fan == 0; n /= fan, ++level) {
      if (level == levels_.size()) levels_.emplace_back();
      Value& below = level == 0 ? lowest_ : levels_[level - 1];
      field_->add(levels_[level], below);
      field_->settle(levels_[level]);
      field_->clear(below);
    }
  }

  const F* field_;
  Value lowest_{};
  std::vector<Value> levels_;  // those above it
  std::uint64_t count_ = 0;
};

}  // namespace probdp::detail
