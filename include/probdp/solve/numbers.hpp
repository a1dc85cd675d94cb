// From a view's constants and a row's weights to the numbers of a field.
#pragma once

#include "probdp/number/balls.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/source/view.hpp"
#include "probdp/source/weights.hpp"

namespace probdp::detail {

/// Thrown in floating point when a component needs a wider type.
class NeedsPrecision : public Error {
 public:
  NeedsPrecision()
      : Error(std::string("a cycle is too ill-conditioned for floating point; ") +
              worded("use Rational", "give --exact")) {}
};

template <Field F>
class Context;
class Fractions;

/// Rows hold doubles and residues themselves. In a slower field it pays to convert each distinct
/// number only once, so there they hold constants.
template <class F>
concept HasOwnWeights = std::same_as<F, Balls<double>> || ResidueField<F>;

template <Field F>
using WeightOf = std::conditional_t<ResidueField<F>, std::uint64_t,
                                    std::conditional_t<HasOwnWeights<F>, double, Id>>;

/// A ball that holds them.
template <BallField F>
typename F::Value enclose(const F& field, const Bounds& bounds) {
  const Rational mid = (bounds.lower + bounds.upper) / 2;
  typename F::Value value = field.from(mid);
  const typename F::Value half = field.from(bounds.upper - mid);
  field.widen(value, half.mid);
  field.widen(value, half.rad);
  return value;
}

template <Field F>
typename F::Value convert_exactly(const F& field, const Constants& constants, Id id) {
  if constexpr (BallField<F>) {
    if (constants[id].kind == Constant::Kind::bounded) return enclose(field, constants.bounds(id));
  }
  return field.from(constants.exact(id));
}

template <Field F>
typename F::Value convert(const F& field, const Constants& constants, Id id) {
  return convert_exactly(field, constants, id);
}

template <class Word>
Word convert(const ResiduesIn<Word>& field, const Constants& constants, Id id) {
  const Constant& x = constants[id];
  std::uint64_t residue = 0;
  const bool found =
      x.kind == Constant::Kind::ratio &&
      ResidueWeights{field.modulus()}.of(RatioParts{x.whole(0), x.whole(1)}, residue);
  return static_cast<Word>(found ? residue : constants.residue_modulo(id, field.prime()));
}

/// Whether it is plainly a whole number over a power of two.
inline bool is_dyadic(RatioParts x) {
  return std::has_single_bit(static_cast<std::uint64_t>(x.den)) || x.num % x.den == 0;
}

inline Ball<double> ball_of(RatioParts x) {
  const double quotient = static_cast<double>(x.num) / static_cast<double>(x.den);
  if ((std::abs(x.num) | x.den) >> 53 != 0) {  // a part is too long for a double
    const bool is_certain = x.num == 0 || x.num == x.den;
    return is_certain ? Ball<double>{quotient, 0} : Balls<double>::rounded(quotient, Roundings(3));
  }
  return is_dyadic(x) ? Ball<double>{quotient, 0} : Balls<double>::rounded(quotient, Roundings(1));
}

Ball<Extended> convert(const Balls<Extended>& field, const Constants& constants, Id id);
Ball<double> convert(const Balls<double>& field, const Constants& constants, Id id);

template <Field F>
class Numbers {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;
  static constexpr Weight one = 1;
  static_assert(Constants::one == 1 && Constants::zero == 0);

  /// Under `absolute`, every amount counts by its size.
  Numbers(const F& its_field, View& view, bool absolute)
      : field(its_field), view_(view), absolute_(absolute) {}

  const F& field;

  /// Converted on first use, as an unused one may have no residue.
  const Value& constant(Id id) {
    Converted& entry = constants_[id];
    if (!entry.ready) [[unlikely]] {
      fill(entry, id);
    }
    return entry.value;
  }

  decltype(auto) of(Weight weight) {
    if constexpr (ResidueField<F>) {
      return static_cast<Value>(weight);
    } else if constexpr (HasOwnWeights<F>) {
      return weight == 0 ? Value{} : field.rounded(weight, weight_roundings);
    } else {
      return constant(weight);
    }
  }

  /// A reward of `row`, with all that it may be off by.
  Value amount(Weight reward, [[maybe_unused]] const RowOf<Weight>& row) {
    if constexpr (std::same_as<Weight, double>) {
      return reward == 0 ? Value{} : field.rounded(reward, weight_roundings + row.blur());
    } else {
      return of(reward);
    }
  }

  /// A part of the chance of so many states, as `weigh` would give it.
  Weight share(Weight chance, Weight part, std::uint64_t width, [[maybe_unused]] bool& faint)
    requires HasOwnWeights<F>
  {
    if constexpr (ResidueField<F>) {
      const Weight each = field.modulus().multiply(chance, part);
      return width == 1 ? each : field.modulus().multiply(each, count(width));
    } else {
      const double x = chance * part * static_cast<double>(static_cast<std::int64_t>(width));
      if (chance * part >= least_clear_chance || part == 0) [[likely]] {
        return x;
      }
      // A width would multiply what a faint chance may be off by.
      if (width != 1 || !F::is_normal(x)) throw NeedsPrecision();
      faint = true;
      return x;
    }
  }

  /// A constant as rows hold it. Sets `faint` if it is a double smaller than `least_clear`.
  Weight weigh(Id id, [[maybe_unused]] double least_clear, [[maybe_unused]] bool& faint) {
    if constexpr (std::same_as<Weight, double>) {
      if (id == Constants::zero) return 0;
      const double x = constant(id).mid;
      faint = faint || std::abs(x) < least_clear;
      constexpr double least = F::tiny / 4;  // so that it is neither 0 nor subnormal
      if (std::abs(x) >= least) return x;
      return view_.constants().signs(id).negative && !absolute_ ? -least : least;
    } else if constexpr (HasOwnWeights<F>) {
      return constant(id);
    } else {
      return id;
    }
  }

  /// How far its own bounds put a constant from its midpoint; nothing for one that has none.
  Roundings blur_of([[maybe_unused]] Id id) {
    if constexpr (BallField<F>) {
      if (view_.met_bounds() && view_.constants()[id].kind == Constant::Kind::bounded)
        return field.roundings_in(constant(id));
    }
    return {};
  }

  /// The same for a chance in a system of equations, which takes every edge to be there.
  Roundings blur_in_system([[maybe_unused]] Weight chance) {
    if constexpr (BallField<F> && !HasOwnWeights<F>) {
      if (view_.met_doubtful_edge() && view_.constants().may_be_zero(chance))
        reject_doubtful_edge();
      return blur_of(chance);
    }
    return {};
  }

  Value count(std::uint64_t n) {
    if constexpr (ResidueField<F>) {
      return static_cast<Value>(n < field.prime() ? n : n % field.prime());
    } else if constexpr (HasOwnWeights<F>) {
      return {static_cast<double>(n), 0};
    } else {
      return constant(view_.constants().ratio({static_cast<std::int64_t>(n), 1}));
    }
  }

  Value payoff(Node state) {
    if constexpr (HasOwnWeights<F>) {
      if (view_.rules().frontier == nullptr && !absolute_) {
        if (Value x{}; convert_payoff(view_.given_payoff(state), x)) return x;
      }
    }
    return constant(view_.payoff(state));
  }

  void forget_constants() {
    view_.forget_constants();
    constants_ = {};
  }

 private:
  struct Converted {
    Value value{};
    bool ready = false;
  };

  /// False for one that is left to become a constant, which also reports any fault.
  bool convert_payoff(const Given& given, Value& x) {
    if (given.kind() == Given::Kind::ratio) {
      const RatioParts parts = unreduced_parts(given.ratio());
      if constexpr (ResidueField<F>) {
        Weight residue = 0;
        if (!ResidueWeights{field.modulus()}.of(parts, residue)) return false;
        x = of(residue);
      } else {
        x = ball_of(parts);
      }
      view_.note_payoff(signs_of(parts));
      return true;
    }
    if constexpr (BallField<F>) {
      const bool is_ball = given.kind() == Given::Kind::ball;
      if (given.kind() != Given::Kind::real && !is_ball) return false;
      x = {given.real(), given.radius()};
      view_.note_payoff(is_ball ? signs_of(x) : signs_of(x.mid));
      if (is_ball) view_.note_bounds();
      return true;
    }
    return false;
  }

  [[gnu::noinline]] void fill(Converted& entry, Id id) {
    entry = {convert(field, view_.constants(), id), true};
    if (absolute_ && view_.constants().signs(id).negative) field.negate(entry.value);
  }

  View& view_;
  bool absolute_;
  Table<Converted> constants_;
};

}  // namespace probdp::detail
