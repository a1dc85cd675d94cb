#pragma once

#include <bit>
#include <concepts>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <vector>

#include "probdp/number/proven.hpp"

namespace probdp {

/// What a model's `bounds(State)` knows of a state's value without expanding it.
struct Bounds {
  Rational lower;
  Rational upper;
};

namespace detail {

/// How far floating-point chances may miss 1, for each of them.
inline constexpr double slack_per_chance = 0x1p-50;

/// Any number that a model gives: a chance, a payoff or a reward. A literal type, so that a table
/// of moves can be constexpr.
class Given {
 public:
  /// A `ball` is a double with a radius, and `bounded` is any other number with bounds.
  enum class Kind : std::uint8_t { ratio, real, ball, big, big_real, bounded, residue, not_finite };

  constexpr Given() = default;
  template <class T>
  constexpr explicit Given(const T& x) {
    if constexpr (std::same_as<T, Ratio>) {
      ratio_ = x;
    } else if constexpr (std::integral<T>) {
      fits_ratio(x) ? void(ratio_ = Ratio(x)) : hold(Kind::big, Rational(x));
    } else if constexpr (std::same_as<T, double> || std::same_as<T, float>) {
      real_ = x;
      kind_ = is_finite(real_) ? Kind::real : Kind::not_finite;
    } else if constexpr (WithProof<T>) {
      hold_proven(enclosure_of(ProvenOf<T>(x)));
    } else if constexpr (FloatingNumber<T>) {
      hold_real(to_wide(x));
    } else if constexpr (prime_of<T> != 0) {
      kind_ = Kind::residue;
      residue_ = x.residue();
      prime_ = prime_of<T>;
    } else {
      hold(Kind::big, x);
    }
  }
  /// `floating` marks a fraction that follows from a floating-point input.
  Given(const Rational& x, bool floating) { hold(floating ? Kind::big_real : Kind::big, x); }
  explicit Given(const Bounds& x) { hold_bounds(x); }
  constexpr Given(const Given& other) { *this = other; }
  constexpr Given& operator=(const Given& other) {
    if (this == &other) return *this;
    const Big* copy = other.big_ == nullptr ? nullptr : copy_of(*other.big_);
    if (big_ != nullptr) release();
    big_ = copy;
    kind_ = other.kind_;
    ratio_ = other.ratio_;
    real_ = other.real_;
    radius_ = other.radius_;
    residue_ = other.residue_;
    prime_ = other.prime_;
    doubts_zero_ = other.doubts_zero_;
    return *this;
  }
  constexpr ~Given() {
    if (big_ != nullptr) release();
  }

  bool is_zero() const {
    switch (kind_) {
      case Kind::ratio: return unreduced_parts(ratio_).num == 0;
      case Kind::real: return real_ == 0;
      case Kind::residue: return residue_ == 0 && !doubts_zero_;
      case Kind::big:
      case Kind::big_real: return big().is_zero();
      default: return false;
    }
  }

  constexpr Kind kind() const { return kind_; }
  constexpr Ratio ratio() const { return ratio_; }
  constexpr double real() const { return real_; }
  constexpr double radius() const { return radius_; }
  const Rational& big() const { return big_->lower; }
  constexpr std::uint64_t residue() const { return residue_; }
  constexpr std::uint64_t prime() const { return prime_; }
  /// For a residue from a Proven: a 0, in it or in what it leaves of 1, may not be a true 0.
  constexpr bool doubts_zero() const { return doubts_zero_; }

  /// Whether it is in floating point, or follows from a number that is.
  bool is_floating() const {
    return kind_ != Kind::ratio && kind_ != Kind::big && kind_ != Kind::residue;
  }
  /// For one that is finite and no residue. They are equal unless it came with bounds.
  Bounds bounds() const;

 private:
  struct Big {
    Rational lower;
    std::optional<Rational> upper;  // if it has bounds
  };

  /// By its bits, which no compiler flag can assume away.
  static constexpr bool is_finite(double x) {
    return (std::bit_cast<std::uint64_t>(x) >> 52U & 0x7FFU) != 0x7FFU;
  }

  template <Number T>
  void hold_proven(const Enclosure<T>& x) {
    if constexpr (!FloatingNumber<T>) {
      *this = Given(x.mid);
      doubts_zero_ = kind_ == Kind::residue && !x.is_plain_zero;
    } else if constexpr (std::same_as<T, double>) {
      if (fast_math_in_program) require_ieee_arithmetic();
      real_ = x.mid;
      radius_ = x.rad;
      kind_ = x.rad == 0 ? Kind::real : Kind::ball;
      if (!is_finite(real_) || !is_finite(radius_)) kind_ = Kind::not_finite;
    } else {
      hold_ball(to_wide(x.mid), to_wide(x.rad));
    }
  }

  static const Big* copy_of(const Big& x);
  void hold(Kind kind, const Rational& x);
  void hold_real(const Wide& x);
  void hold_ball(const Wide& mid, const Wide& radius);
  void hold_bounds(const Bounds& x);
  void release();

  Kind kind_ = Kind::ratio;
  bool doubts_zero_ = false;
  Ratio ratio_;
  double real_ = 0;
  double radius_ = 0;
  const Big* big_ = nullptr;
  std::uint64_t residue_ = 0;
  std::uint64_t prime_ = 0;
};

inline const Given& as_given(const Given& x) { return x; }  // NOLINT(*-const-ref-from-parameter)

template <class T>
  requires(!std::derived_from<T, Given>)
Given as_given(const T& x) {
  return Given(x);
}

class Chance;

template <class T>
concept ChanceType = Number<T> || std::same_as<T, Ratio> || std::same_as<T, float> ||
                     std::same_as<T, Chance> || WithProof<T>;

template <class T>
concept AmountType = ChanceType<T> || std::integral<T> || std::same_as<T, Integer>;

template <class T>
consteval bool check_chance() {
  static_assert(!std::integral<T>,
                "probdp: a bare integer is not a chance, because 1/6 is 0 in C++. Write "
                "Ratio{1, 6}, or next(state) for a sure step");
  static_assert(std::integral<T> || ChanceType<T>,
                "probdp: write a chance as a Ratio, a Rational, a double, a Proven or the engine's "
                "number type");
  return ChanceType<T>;
}

template <class T>
consteval bool check_reward() {
  static_assert(
      AmountType<T>,
      "probdp: write a reward as an integer, a Ratio, a Rational, a double, a Proven or the "
      "engine's number type");
  return AmountType<T>;
}

/// The chance of a Move or of an outcome, in whichever type it was written.
class Chance : public Given {
 public:
  constexpr Chance(Ratio x) : Given(x) {}
  template <class T>
    requires AmountType<T> && (!std::same_as<T, Chance>)
  constexpr Chance(const T& x) : Given(x) {
    static_cast<void>(check_chance<T>());
  }
  Chance(const Rational& x, bool floating) : Given(x, floating) {}
  explicit Chance(const Bounds& x) : Given(x) {}
  explicit Chance(const Given& x) : Given(x) {}
  template <std::integral Top, std::integral Bottom>
  constexpr Chance(Top num, Bottom den) : Given(Ratio(num, den)) {}

  /// Of one draw and then another. It is exact, and keeps any bounds.
  friend Chance operator*(const Chance& a, const Chance& b) { return a.times(b); }

 private:
  Chance times(const Chance& other) const;
};

}  // namespace detail

/// One of the steps that `moves()` offers from every state.
template <class State>
struct Move {
  State offset;
  detail::Chance chance;
};

/// One move for each offset, all with the same chance.
template <class State, std::ranges::sized_range Offsets = std::initializer_list<State>>
std::vector<Move<State>> equally_likely(const Offsets& offsets) {
  std::vector<Move<State>> moves;
  moves.reserve(std::ranges::size(offsets));
  for (const auto& offset : offsets) {
    moves.push_back({offset, Ratio{1, std::ranges::size(offsets)}});
  }
  return moves;
}

}  // namespace probdp
