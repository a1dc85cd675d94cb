// The inner step of every method: the sum of a row's weights times numbers for pull, and the
// sharing of a mass along a row for push. Each is written for any field, and again where a field
// can do better.
#pragma once

#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

template <Field F>
class RowSum {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;

  /// Of weights from `row`.
  RowSum(Numbers<F>& numbers, const RowOf<Weight>& /*row*/) : numbers_(numbers) {}

  void add(Weight weight, const Value& x) {
    numbers_.field.add_product(sum_, numbers_.of(weight), x);
  }
  void add(Weight amount) {
    if (amount != Weight{}) numbers_.field.add(sum_, numbers_.of(amount));
  }
  void add_chance(Weight chance) { add(chance); }
  Value total() { return std::move(sum_); }

 private:
  Numbers<F>& numbers_;
  Value sum_{};
};

/// Reduces once, at the end.
template <>
class RowSum<Residues> {
 public:
  RowSum(Numbers<Residues>& numbers, const RowOf<std::uint64_t>& /*row*/)
      : modulus_(numbers.field.modulus()) {}

  void add(std::uint64_t weight, std::uint32_t x) { add(weight * x); }
  void add(std::uint64_t amount) { sum_ += amount; }
  void add_chance(std::uint64_t chance) { add(chance); }
  std::uint32_t total() const {
    return static_cast<std::uint32_t>(
        sum_ >> 64U == 0 ? modulus_.reduce(static_cast<std::uint64_t>(sum_)) : sum_ % modulus_.prime());
  }

 private:
  const Modulus& modulus_;
  UInt128 sum_ = 0;
};

/// Counts roundings, and bounds them once, at the end.
template <>
class RowSum<Balls<double>> {
 public:
  using Doubles = Balls<double>;

  RowSum(Numbers<Doubles>& /*numbers*/, const RowOf<double>& row) : faint_(row.faint) {}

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
  void add_chance(double chance) { add(chance); }

  /// A term is rounded in its weight, in the product and in each addition. One more rounding is for
  /// this function, and covers any underflow unless the result is near it.
  Ball<double> total() const {
    const double error = (weight_roundings + Roundings(terms_ + 2)).error(Doubles());
    Ball<double> x{sum_, size_ * error + carried_ * (1 + 2 * error)};
    if (std::abs(sum_) < near_underflow && size_ + carried_ != 0) [[unlikely]] {
      x.rad += Doubles::tiny;
      Doubles::settle(x);
    }
    return x;
  }

 private:
  static constexpr double near_underflow = 0x1p-800;

  double sum_ = 0;
  double size_ = 0;     // the same sum of the sizes of the terms
  double carried_ = 0;  // and of their radii
  std::int64_t terms_ = 0;
  bool faint_;
};

template <Field F>
class Share {
 public:
  using Value = typename F::Value;

  /// `mass` must outlive it, and is not negative.
  Share(Numbers<F>& numbers, const Value& mass) : numbers_(numbers), mass_(mass) {}

  void add_to(Value& sum, WeightOf<F> chance) const {
    numbers_.field.add_product(sum, numbers_.of(chance), mass_);
  }

 private:
  Numbers<F>& numbers_;
  const Value& mass_;
};

/// Does once what `add_product` would do for every edge.
template <>
class Share<Balls<double>> {
 public:
  using Doubles = Balls<double>;

  Share(Numbers<Doubles>& /*numbers*/, Ball<double> mass)
      : mid_(mass.mid),
        rad_(mass.rad + (std::abs(mid_) + mass.rad) * (weight_roundings + Roundings(1)).error(Doubles())),
        underflow_(Doubles::tiny * (1 + std::abs(mid_) + mass.rad)) {}

  void add_to(Ball<double>& sum, double chance) const {
    const double mid = sum.mid + chance * mid_;
    const double added = chance * rad_ + underflow_ + Doubles::unit * std::abs(mid);
    sum = {mid, (sum.rad + added) * Doubles::grow};
  }

 private:
  double mid_;
  double rad_;  // with the roundings of the chance and the product
  double underflow_;
};

}  // namespace probdp::detail
