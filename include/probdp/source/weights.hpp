// A model's numbers straight into a field's, with no exact constant in between. Each kind of
// weights has
//   Weight                         the type
//   of(x, weight)                  for what `take_apart` gives; false if it has none
//   spread(total, width)           the share of each state of a range
#pragma once

#include "probdp/number/balls.hpp"
#include "probdp/number/residues.hpp"
#include "probdp/source/constants.hpp"

namespace probdp::detail {

/// A ratio takes three roundings, and spreading it one more.
struct DoubleWeights {
  using Weight = double;

  static bool of(RatioParts x, double& weight) {
    weight = static_cast<double>(x.num) / static_cast<double>(x.den);
    return true;
  }
  static bool of(double x, double& weight) {
    weight = x;
    return std::abs(x) <= std::numeric_limits<double>::max();
  }
  static bool of(Ball<double> x, double& weight) { return of(x.mid, weight); }
  static bool of(Residue /*x*/, std::uint64_t /*prime*/, double& /*weight*/) { return false; }
  static double spread(double total, std::uint64_t width) {
    return total / static_cast<double>(static_cast<std::int64_t>(width));
  }
};

struct ResidueWeights {
  using Weight = std::uint64_t;

  bool of(RatioParts x, Weight& weight) {
    if (x.num != last.num || x.den != last.den) {
      const std::uint64_t den = reduce(x.den);
      if (den == 0) return false;
      last = x;
      last_weight = modulus.multiply(reduce(x.num), modulus.invert(den));
    }
    weight = last_weight;
    return true;
  }
  static bool of(double /*x*/, Weight& /*weight*/) { return false; }
  static bool of(Ball<double> /*x*/, Weight& /*weight*/) { return false; }
  bool of(Residue x, std::uint64_t prime, Weight& weight) const {
    weight = x.value;
    return prime == modulus.prime();
  }
  Weight spread(Weight total, std::uint64_t width) const {
    return modulus.multiply(total, modulus.invert(reduce(static_cast<std::int64_t>(width))));
  }

  std::uint64_t reduce(std::int64_t x) const {
    const std::uint64_t prime = modulus.prime();
    if (x >= 0 && std::cmp_less(x, prime)) return static_cast<std::uint64_t>(x);
    const std::uint64_t size = static_cast<std::uint64_t>(std::abs(x)) % prime;
    return x < 0 ? negate_mod(size, prime) : size;
  }

  Modulus& modulus;
  RatioParts last = {};  // rows repeat their chances
  Weight last_weight = 0;
};

/// For a search that only asks where edges lead.
struct NoWeights {
  using Weight = bool;

  static bool of(RatioParts /*x*/, bool& /*weight*/) { return true; }
  static bool of(double /*x*/, bool& /*weight*/) { return true; }
  static bool of(Ball<double> /*x*/, bool& /*weight*/) { return true; }
  static bool of(Residue /*x*/, std::uint64_t /*prime*/, bool& /*weight*/) { return true; }
  static bool spread(bool total, std::uint64_t /*width*/) { return total; }
};

/// Calls `take` with a number as the parts of a ratio, a double, a ball, or a residue and its
/// prime. Returns what that does, or false for a number that is none of these.
template <class T>
bool take_apart(const T& x, auto take) {
  if constexpr (std::same_as<T, Ratio>) {
    return take(unreduced_parts(x));
  } else if constexpr (std::integral<T>) {
    return fits_ratio(x) && take(RatioParts{static_cast<std::int64_t>(x), 1});
  } else if constexpr (std::same_as<T, double> || std::same_as<T, float>) {
    return take(double{x});
  } else if constexpr (prime_of<T> != 0) {
    return take(Residue{x.residue()}, prime_of<T>);
  } else if constexpr (std::same_as<T, Rational>) {
    const mpz_srcptr num = mpq_numref(raw(x));
    const mpz_srcptr den = mpq_denref(raw(x));
    const mp_limb_t top = mpz_getlimbn(num, 0);
    const mp_limb_t bottom = mpz_getlimbn(den, 0);
    return mpz_size(num) <= 1 && mpz_size(den) <= 1 && fits_ratio(top | bottom) &&
           take(RatioParts{static_cast<std::int64_t>(top) * mpz_sgn(num),
                           static_cast<std::int64_t>(bottom)});
  } else if constexpr (WithProof<T>) {
    return take_apart(enclosure_of(ProvenOf<T>(x)), take);
  } else if constexpr (std::same_as<T, Enclosure<double>>) {
    return x.rad == 0 ? take(x.mid) : take(Ball<double>{x.mid, x.rad});
  } else if constexpr (requires { x.mid; } && !requires { x.rad; }) {  // an exact Enclosure
    return (prime_of<decltype(x.mid)> == 0 || x.mid != 0 || x.is_plain_zero) &&
           take_apart(x.mid, take);
  } else if constexpr (std::derived_from<T, Given>) {
    switch (x.kind()) {
      case Given::Kind::ratio: return take(unreduced_parts(x.ratio()));
      case Given::Kind::real: return take(x.real());
      case Given::Kind::ball: return take(Ball<double>{x.real(), x.radius()});
      case Given::Kind::residue:
        return (x.residue() != 0 || x.is_zero()) && take(Residue{x.residue()}, x.prime());
      default: return false;
    }
  } else {
    return false;
  }
}

inline Signs signs_of(RatioParts x) { return {x.num > 0, x.num<0, x.num> x.den}; }
inline Signs signs_of(double x) { return {x > 0, x < 0, x > 1}; }
/// A rounded sum has the sign of the true one, and is below 1 only if that is.
inline Signs signs_of(Ball<double> x) {
  return {x.mid + x.rad > 0, x.mid - x.rad < 0, x.mid + x.rad >= 1};
}
/// A residue that is not zero could stand for either sign.
inline Signs signs_of(Residue x, std::uint64_t /*prime*/) { return {x.value != 0, x.value != 0}; }

}  // namespace probdp::detail
