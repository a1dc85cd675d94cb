// What a stencil cell holds, in three kinds of arithmetic. Each kind has
//   Number, Total                     a cell, and a sum of cells over steps
//   prepare(grid), begin_step(step)   `prepare` may decline
//   enter(id), amount(id)             a start chance or payoff at step 0; an amount at this step
//   gather(offsets, from, extra, to)  one chunk; false only if all of it is zero
//   collect(total, x, step)           adds a cell of that step to a total
//   leave(x, step), leave(total)      back to the context's field
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/stencil/vector_kernel.hpp"

namespace probdp::detail {

/// Cells in the context's own field, one at a time.
template <Field F>
class FieldCells {
 public:
  using Number = typename F::Value;
  using Total = Number;
  static constexpr bool vectorised = false;
  static constexpr bool rescales = false;
  static constexpr const char* name = "stencil";
  static constexpr Method method = Method::field_stencil;

  explicit FieldCells(Context<F>& context) : context_(context) {}

  bool prepare(const StencilGrid& grid) {
    for (const Id chance : grid.chances) weights_.push_back(context_.numbers.constant(chance));
    return true;
  }
  static void begin_step(std::int64_t /*step*/) {}
  Number enter(Id id) { return context_.numbers.constant(id); }
  Number amount(Id id) { return context_.numbers.constant(id); }
  bool is_zero(const Number& x) const { return context_.field.is_zero(x); }
  void clear(Number& x) const { context_.field.clear(x); }
  void add(Number& sum, const Number& x) const { context_.field.add(sum, x); }

  bool gather(std::span<const std::int64_t> offsets, const Number* from, const Number* extra,
              Number* to) const {
    const F& field = context_.field;
    bool any = false;
    for (std::int64_t i = 0; i < chunk_size; ++i) {
      field.clear(to[i]);
      for (std::size_t move = 0; move < offsets.size(); ++move) {
        field.add_product(to[i], weights_[move], from[i + offsets[move]]);
      }
      if (extra != nullptr) field.add(to[i], extra[i]);
      field.settle(to[i]);
      any = any || !field.is_zero(to[i]);
    }
    return any;
  }

  void collect(Total& total, const Number& x, std::int64_t /*step*/) const { add(total, x); }
  static Number leave(const Number& x, std::int64_t /*step*/ = 0) { return x; }
  double bytes_per_cell(std::int64_t /*step*/) const {
    return static_cast<double>(sizeof(Number) + context_.field.heap_bytes({}));
  }
  double cost(std::int64_t /*step*/) const { return static_cast<double>(context_.cost({})); }

 private:
  Context<F>& context_;
  std::vector<Number> weights_;
};

/// Exact cells: after t steps, integers over the common denominator scale * base^t.
class IntegerCells {
 public:
  using Number = Integer;
  struct Total {
    Integer sum;
    std::int64_t step = 0;
  };
  static constexpr bool vectorised = false;
  static constexpr bool rescales = true;
  static constexpr const char* name = "stencil, common denominator";
  static constexpr Method method = Method::integer_stencil;

  explicit IntegerCells(Context<Fractions>& context) : context_(context) {}

  bool prepare(const StencilGrid& grid) {
    for (const Id chance : grid.chances) base_ = lcm(base_, context_.numbers.constant(chance).den);
    for (const Id chance : grid.chances) growth_ += weights_.emplace_back(scaled(chance, base_));
    std::vector<bool> seen(context_.view.constants().size());
    const auto include = [&](Id id) {
      if (!seen[id]) scale_ = lcm(scale_, context_.numbers.constant(id).den);
      seen[id] = true;
    };
    if (context_.problem.engine == Engine::push) {
      for (const StencilGrid::Start& start : grid.starts) include(start.chance);
    } else {
      std::ranges::for_each(grid.payoffs, include);
      std::ranges::for_each(grid.rewards, include);
    }
    current_ = scale_;
    plain_sums_ = mpz_size(raw(growth_)) == 1;
    return true;
  }

  void begin_step(std::int64_t /*step*/) { current_ *= base_; }
  Number enter(Id id) { return scaled(id, scale_); }
  Number amount(Id id) { return scaled(id, current_); }
  static bool is_zero(const Number& x) { return mpz_sgn(raw(x)) == 0; }
  static void clear(Number& x) {
    if (!is_zero(x)) mpz_set_ui(raw(x), 0);
  }
  static void add(Number& sum, const Number& x) { sum += x; }

  bool gather(std::span<const std::int64_t> offsets, const Number* from, const Number* extra,
              Number* to) const {
    bool any = false;
    for (std::int64_t i = 0; i < chunk_size; ++i) {
      if (!plain_sums_ || !add_sizes(offsets, from + i, to[i])) {
        clear(to[i]);
        for (std::size_t move = 0; move < offsets.size(); ++move) {
          const Integer& x = from[i + offsets[move]];
          if (!is_zero(x)) mpz_addmul(raw(to[i]), raw(weights_[move]), raw(x));
        }
      }
      if (extra != nullptr) to[i] += extra[i];
      any = any || !is_zero(to[i]);
    }
    return any;
  }

  void collect(Total& total, const Number& x, std::int64_t step) {
    if (is_zero(x)) return;
    if (!is_zero(total.sum)) total.sum *= power(step - total.step);
    total.sum += x;
    total.step = step;
  }
  Fraction leave(const Number& x, std::int64_t step) {
    return is_zero(x) ? Fraction{} : Fraction{x, scale_ * power(step)};
  }
  Fraction leave(const Total& total) { return leave(total.sum, total.step); }

  double bytes_per_cell(std::int64_t step) const {
    const auto bits = [](const Integer& x) {
      return static_cast<double>(mpz_sizeinbase(raw(x), 2));
    };
    return 48 +
           (bits(scale_) + (growth_ == 1 ? 0 : bits(growth_ - 1)) * static_cast<double>(step)) / 8;
  }
  double cost(std::int64_t step) const { return bytes_per_cell(step) / 32; }

 private:
  /// The weighted sum straight on the limbs, which saves most of the time for short numbers. False
  /// if a term is negative.
  bool add_sizes(std::span<const std::int64_t> offsets, const Integer* from, Integer& to) const {
    int longest = 0;
    for (const std::int64_t offset : offsets) {
      const int size = raw(from[offset])->_mp_size;
      if (size < 0) return false;
      longest = std::max(longest, size);
    }
    mpz_ptr result = raw(to);
    result->_mp_size = 0;
    if (longest++ == 0) return true;
    mp_limb_t* sum = result->_mp_alloc >= longest ? result->_mp_d
                                                  : mpz_limbs_write(result, longest + longest / 4);
    std::fill_n(sum, longest, 0);
    for (std::size_t move = 0; move < offsets.size(); ++move) {
      const mpz_srcptr x = raw(from[offsets[move]]);
      if (x->_mp_size == 0) continue;
      const mp_limb_t weight = raw(weights_[move])->_mp_d[0];
      mp_limb_t carry = weight == 1 ? mpn_add_n(sum, sum, x->_mp_d, x->_mp_size)
                                    : mpn_addmul_1(sum, x->_mp_d, x->_mp_size, weight);
      for (mp_limb_t* limb = sum + x->_mp_size; (*limb += carry) < carry; ++limb) carry = 1;
    }
    result->_mp_size = sum[longest - 1] == 0 ? longest - 1 : longest;
    return true;
  }

  Integer scaled(Id id, const Integer& scale) {
    const Fraction& x = context_.numbers.constant(id);
    return Fractions::is_zero(x) ? Integer() : x.num * (scale / x.den);
  }

  const Integer& power(std::int64_t exponent) {
    if (std::exchange(last_exponent_, exponent) != exponent) {
      mpz_pow_ui(raw(last_power_), raw(base_), static_cast<unsigned long>(exponent));
    }
    return last_power_;
  }

  Context<Fractions>& context_;
  Integer base_ = 1;
  Integer growth_ = 0;  // the sum of the weights, which is base_ unless paths are counted
  Integer scale_ = 1;
  Integer current_;
  bool plain_sums_ = false;  // the weights sum to one limb
  std::vector<Integer> weights_;
  Integer last_power_ = 1;
  std::int64_t last_exponent_ = 0;
};

/// Plain doubles, vectorised. Their error follows from counting roundings: every term of a result
/// passes through the same few in each step, so the error is at most that count times the unit
/// roundoff times the same computation on the sizes of the inputs.
class VectorCells {
 public:
  using Number = double;
  using Total = double;
  using Doubles = Balls<double>;
  static constexpr bool vectorised = true;
  static constexpr bool rescales = false;
  static constexpr const char* name = "vectorised stencil";
  static constexpr Method method = Method::vector_stencil;

  explicit VectorCells(Context<Doubles>& context) : context_(context) {}

  bool prepare(const StencilGrid& grid) {
    kernel_ = gather_kernel();
    Roundings chance_roundings;
    for (const Id chance : grid.chances) {
      weights_.push_back(context_.numbers.constant(chance).mid);
      chance_roundings = std::max(chance_roundings, roundings_in(chance));
    }
    Roundings input_roundings;
    double least_input = 1;
    const auto include = [&](Id id) {
      if (id == Constants::zero) return;
      input_roundings = std::max(input_roundings, roundings_in(id));
      least_input = std::min(least_input, std::abs(context_.numbers.constant(id).mid));
      greatest_amount_ = std::max(greatest_amount_, std::abs(context_.numbers.constant(id).mid));
    };
    for (const StencilGrid::Start& start : grid.starts) include(start.chance);
    for (const std::size_t cell : paced(grid.payoffs.size())) include(grid.payoffs[cell]);
    for (const std::size_t cell : paced(grid.rewards.size())) include(grid.rewards[cell]);

    const auto steps = static_cast<double>(*context_.steps);
    const double least_weight = std::ranges::min(weights_);
    roundings_ = steps * (chance_roundings + Roundings(weights_.size() + 1)) + input_roundings +
                 Roundings(grid.starts.size() + 1);
    return least_weight >= least_clear_chance && least_input >= least_clear_reward &&
           greatest_amount_ <= 0x1p400 && roundings_.are_few();
  }

  static void begin_step(std::int64_t /*step*/) {}
  Number enter(Id id) { return amount(id); }

  Number amount(Id id) {
    return Doubles::scale * (sizes_only ? std::abs(context_.numbers.constant(id).mid)
                                        : context_.numbers.constant(id).mid);
  }
  static bool is_zero(Number x) { return x == 0; }
  static void clear(Number& x) { x = 0; }
  static void add(Number& sum, Number x) { sum += x; }

  bool gather(std::span<const std::int64_t> offsets, const double* from, const double* extra,
              double* to) const {  // NOLINT(readability-non-const-parameter)
    return kernel_({.offsets = offsets,
                    .from = from,
                    .extra = extra,
                    .to = to,
                    .weights = weights_.data(),
                    .flushed = &flushed_});
  }

  static void collect(Total& total, Number x, std::int64_t /*step*/) { total += x; }

  /// `size` is the same cell computed with `sizes_only`.
  Ball<double> leave_signed(double x, double size) const {
    // A push leaves out a cell that holds nothing, and says how much may be missing from them all.
    const bool may_be_flushed = flushed_ && context_.problem.engine == Engine::pull;
    return size == 0 && !may_be_flushed ? Ball<double>{} : Doubles::unscaled(x, size, roundings_);
  }
  Ball<double> leave(double x, std::int64_t /*step*/ = 0) const {
    return leave_signed(x, std::abs(x));
  }

  bool flushed() const { return flushed_; }

  /// What a push's value may have lost with `most_flushed()`, which could collect a reward 2^40
  /// times.
  double lost_value() const {
    const bool paid = context_.view.payoff_signs().any() || context_.view.reward_signs().any();
    return flushed_ && paid ? Doubles::tiny * std::max(1.0, greatest_amount_ * 0x1p-300) : 0;
  }

  static double bytes_per_cell(std::int64_t /*step*/) { return sizeof(double); }
  static double cost(std::int64_t /*step*/) { return 1.0 / 32; }

  bool sizes_only = false;

 private:
  Roundings roundings_in(Id id) { return Doubles::roundings_in(context_.numbers.constant(id)); }

  Context<Doubles>& context_;
  GatherKernel kernel_ = nullptr;
  std::vector<double> weights_;
  Roundings roundings_;
  double greatest_amount_ = 0;
  mutable std::atomic<bool> flushed_ = false;
};

template <Field F>
struct CellsType : std::type_identity<FieldCells<F>> {};
template <>
struct CellsType<Fractions> : std::type_identity<IntegerCells> {};
template <>
struct CellsType<Balls<double>> : std::type_identity<VectorCells> {};

template <Field F>
using CellsFor = typename CellsType<F>::type;

}  // namespace probdp::detail
