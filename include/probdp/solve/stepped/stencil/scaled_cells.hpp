// Stencil cells for numbers that a double has the digits for, and not the range: each is a double
// with a scale of its own. Neighbours mostly share one, and then cost little more than doubles do.
#pragma once

#include "probdp/solve/stepped/stencil/cells.hpp"

namespace probdp::detail {

/// For terms that are not negative. Their error follows from counting roundings, as in VectorCells.
class ScaledCells {
 public:
  /// `size` times 2^(scale * scale_bits). A size is 0, or within one scale of 1 either way.
  struct Number {
    double size = 0;
    std::int64_t scale = 0;
  };
  using Total = Number;
  using Field = Balls<Extended>;
  static constexpr bool vectorised = false;
  static constexpr bool rescales = false;
  static constexpr const char* name = "stencil with scaled cells";
  static constexpr Method method = Method::scaled_stencil;

  explicit ScaledCells(Context<Field>& context) : context_(context) {}

  /// Declines if the digits of a double would not do.
  bool prepare(const StencilGrid& grid) {
    const Problem& problem = context_.problem;
    // Of an input, and of the double that it becomes.
    constexpr Roundings of_input(2);
    for (const Id chance : grid.chances)
      weights_.push_back(context_.numbers.constant(chance).mid.to_double());
    roundings_ =
        static_cast<double>(*context_.steps) * (of_input + Roundings(weights_.size() + 3)) +
        of_input + Roundings(grid.starts.size() + 1);
    constexpr double share_of_tolerance = 0.25;
    const Signs signs = context_.view.payoff_signs() |= context_.view.reward_signs();
    return problem.arithmetic.bits <= Balls<double>::bits() && !signs.negative &&
           !context_.view.met_bounds() && std::ranges::min(weights_) >= least_clear_chance &&
           roundings_.are_few() && problem.tolerance() * share_of_tolerance >= error();
  }

  static void begin_step(std::int64_t /*step*/) {}
  Number enter(Id id) { return amount(id); }
  Number amount(Id id) {
    const Extended x = context_.numbers.constant(id).mid;
    const std::int64_t scale = x.power() / scale_bits;
    return {ldexp(x, -scale * scale_bits).to_double(), scale};
  }
  static bool is_zero(Number x) { return x.size == 0; }
  static void clear(Number& x) { x = {}; }
  static void add(Number& sum, Number x) {
    accumulate(sum, x);
    rescale(sum);
  }

  [[gnu::flatten]] bool gather(std::span<const std::int64_t> offsets, const Number* from,
                               const Number* extra, Number* to) const {
    const Number* source = from + offsets[0];
    const double first_weight = weights_[0];
    for (std::int64_t i = 0; i < chunk_size; ++i)
      to[i] = {first_weight * source[i].size, source[i].scale};
    for (std::size_t move = 1; move < offsets.size(); ++move)
      add_chunk(weights_[move], from + offsets[move], to);
    if (extra != nullptr) add_chunk(1, extra, to);
    bool any = false;
    for (std::int64_t i = 0; i < chunk_size; ++i) {
      rescale(to[i]);
      any = any || to[i].size != 0;
    }
    return any;
  }

  static void collect(Total& total, Number x, std::int64_t /*step*/) { add(total, x); }

  Ball<Extended> leave(Number x, std::int64_t /*step*/ = 0) const {
    if (is_zero(x)) return {};
    Ball<Extended> ball{ldexp(Extended(x.size), x.scale * scale_bits)};
    Field::widen(ball, ball.mid * error() + Field::tiny);
    Field::settle(ball);
    return ball;
  }

  static double bytes_per_cell(std::int64_t /*step*/) { return sizeof(Number); }
  static double cost(std::int64_t /*step*/) { return 0.25; }

 private:
  static constexpr std::int64_t scale_bits = 256;
  static constexpr double one_scale = 0x1p256;

  double error() const { return roundings_.error(Balls<double>()); }

  static void add_chunk(double weight, const Number* from, Number* to) {
    for (std::int64_t i = 0; i < chunk_size; ++i)
      accumulate(to[i], {weight * from[i].size, from[i].scale});
  }

  static void accumulate(Number& sum, Number x) {
    if (sum.scale == x.scale) [[likely]] {
      sum.size += x.size;
    } else {
      sum = sum_across_scales(sum, x);
    }
  }

  /// What underflows here is far below a rounding of the other.
  [[gnu::noinline]] static Number sum_across_scales(Number a, Number b) {
    if (is_zero(a) || is_zero(b)) return is_zero(a) ? b : a;
    if (a.scale < b.scale) std::swap(a, b);
    constexpr std::int64_t negligible_gap = 4;
    if (a.scale - b.scale >= negligible_gap) return a;
    for (; b.scale < a.scale; ++b.scale) b.size /= one_scale;
    return {a.size + b.size, a.scale};
  }

  /// A step changes a size by less than one scale.
  static void rescale(Number& x) {
    if (x.size > one_scale) [[unlikely]] {
      x = {x.size / one_scale, x.scale + 1};
    } else if (x.size < 1 / one_scale && x.size != 0) [[unlikely]] {
      x = {x.size * one_scale, x.scale - 1};
    }
  }

  Context<Field>& context_;
  std::vector<double> weights_;
  Roundings roundings_;
};

}  // namespace probdp::detail
