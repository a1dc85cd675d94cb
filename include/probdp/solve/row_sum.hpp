// The inner step of every method: the sum of a row's weights times numbers for pull, and the
// sharing of a mass along a row for push. Each is written for any field, and again where a field
// can do better.
#pragma once

#include "probdp/number/tally.hpp"
#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

template <Field F>
class RowSum {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;

  /// `faint` is as the row has it.
  RowSum(Numbers<F>& numbers, bool /*faint*/) : numbers_(numbers) {}

  void add(Weight weight, const Value& x) {
    numbers_.field.add_product(sum_, numbers_.of(weight), x);
  }
  void add(Weight amount) {
    if (amount != Weight{}) numbers_.field.add(sum_, numbers_.of(amount));
  }
  void add_reward(Weight chance, Weight reward) { add(chance, numbers_.of(reward)); }
  /// That each weight went through, beyond `weight_roundings`. Only doubles have any.
  static void add_roundings(Roundings /*more*/) {}

  Value total() { return std::move(sum_); }
  Value divided_by(RowSum& chances) {
    numbers_.field.divide(sum_, chances.sum_);
    return total();
  }

 private:
  Numbers<F>& numbers_;
  Value sum_{};
};

/// Reduces once, at the end.
template <>
class RowSum<Residues> {
 public:
  RowSum(Numbers<Residues>& numbers, bool /*faint*/) : modulus_(numbers.field.modulus()) {}

  void add(std::uint64_t weight, std::uint32_t x) { add(weight * x); }
  void add(std::uint64_t amount) { sum_ += amount; }
  void add_reward(std::uint64_t chance, std::uint64_t reward) { add(chance * reward); }
  static void add_roundings(Roundings /*more*/) {}

  std::uint32_t divided_by(const RowSum& chances) const {
    return static_cast<std::uint32_t>(modulus_.reduce(total() * modulus_.invert(chances.total())));
  }
  std::uint32_t total() const { return static_cast<std::uint32_t>(modulus_.reduce_long(sum_)); }

 private:
  Modulus& modulus_;
  UInt128 sum_ = 0;
};

/// Counts roundings, and bounds them once, at the end.
template <>
class RowSum<Balls<double>> {
 public:
  using Doubles = Balls<double>;

  RowSum(Numbers<Doubles>& /*numbers*/, bool faint) : faint_(faint) {}

  void add(double weight, Ball<double> x) {
    sum_ += weight * x.mid;
    size_ += weight * std::abs(x.mid);
    carried_ += weight * x.rad;
    ++terms_;
    if (faint_) [[unlikely]] {
      if (!Doubles::is_zero(x)) carried_ += Doubles::tiny * (1 + std::abs(x.mid) + x.rad);
    }
  }
  void add(double amount) {
    sum_ += amount;
    size_ += std::abs(amount);
    ++terms_;
    if (faint_ && amount != 0) carried_ += Doubles::tiny;
  }
  void add_reward(double chance, double reward) {
    add(chance, Doubles::rounded(reward, weight_roundings));
  }
  void add_roundings(Roundings more) { more_ = more; }

  Ball<double> total() const { return bounded(sum_, size_, carried_, roundings()); }

  /// A sum of chances that are not faint has no error but its roundings.
  Ball<double> divided_by(const RowSum& chances) const {
    if (faint_) {
      Ball<double> x = total();
      Doubles::divide(x, chances.total());
      return x;
    }
    const double scale = 1 / chances.sum_;
    // A product that underflowed lost less than this, which the scale may enlarge.
    const double lost = size_ + carried_ != 0 && size_ < near_underflow ? Doubles::tiny : 0;
    return bounded(sum_ * scale, size_ * scale, (carried_ + lost) * scale,
                   roundings() + chances.roundings());
  }

 private:
  static constexpr double near_underflow = 0x1p-800;

  /// A term is rounded in its weight, in the product and in each addition. One more rounding is for
  /// the bound itself, and covers any underflow unless the result is near it.
  Roundings roundings() const {
    return Roundings(terms_) + (weight_roundings + Roundings(2)) + more_;
  }

  static Ball<double> bounded(double sum, double size, double carried, Roundings roundings) {
    const double error = roundings.error(Doubles());
    Ball<double> x{sum, size * error + carried * (1 + 2 * error)};
    if (std::abs(sum) < near_underflow && size + carried != 0) [[unlikely]] {
      x.rad += Doubles::tiny;
      Doubles::settle(x);
    }
    return x;
  }

  double sum_ = 0;
  // A compiler drops an addition to -0.0, and not one to 0.
  double size_ = -0.0;     // the same sum of the sizes of the terms
  double carried_ = -0.0;  // and of their radii
  std::int64_t terms_ = 0;
  Roundings more_;
  bool faint_;
};

/// An empty sum for the weights of a stored row.
template <Field F>
RowSum<F> sum_for(Numbers<F>& numbers, const RowOf<WeightOf<F>>& row) {
  RowSum<F> sum(numbers, row.faint);
  sum.add_roundings(row.blur());
  return sum;
}

template <Field F>
class Share {
 public:
  using Value = typename F::Value;

  /// `mass` must outlive it, and is not negative.
  Share(Numbers<F>& numbers, const Value& mass, const RowOf<WeightOf<F>>& /*row*/)
      : numbers_(numbers), mass_(mass) {}

  void add_to(Tally<F>& tally, WeightOf<F> chance) const {
    tally.add_product(field_, numbers_.of(chance), mass_);
  }

 private:
  Numbers<F>& numbers_;
  const F& field_ = numbers_.field;
  std::conditional_t<ResidueField<F>, Value, const Value&> mass_;
};

/// Does once what `add_product` would do for every edge. A true mass is not negative, so a midpoint
/// that is can be raised to 0.
template <>
class Share<Balls<double>> {
 public:
  using Doubles = Balls<double>;

  Share(Numbers<Doubles>& /*numbers*/, Ball<double> mass, const RowOf<double>& row)
      : mid_(std::max(mass.mid, 0.0)), rad_(mass.rad * growth + mid_ * error) {
    if (row.compact_blur != 0) [[unlikely]] {
      rad_ = rad_ * Doubles::grow + (mid_ + rad_) * row.blur().error(Doubles());
    }
    if (row.faint) [[unlikely]] {
      underflow_ *= 1 + mid_ + mass.rad;
    }
  }

  void add_to(Tally<Doubles>& tally, double chance) const {
    Ball<double>& sum = tally.sum;
    constexpr double rounding = Doubles::unit * Doubles::grow;
    const double mid = sum.mid + chance * mid_;
    sum.rad = (sum.rad * Doubles::grow + underflow_) + (chance * rad_ + rounding * mid);
    sum.mid = mid;
  }

 private:
  /// Of a chance and its product.
  static constexpr double error = (weight_roundings + Roundings(1)).error(Doubles());
  /// That, and the roundings of the radius itself.
  static constexpr double growth = Doubles::grow + error;

  double mid_;
  double rad_;  // with that error
  double underflow_ = Doubles::tiny;
};

}  // namespace probdp::detail
