#pragma once

#include <concepts>
#include <cstdint>
#include <ostream>
#include <string>

#include "probdp/number/ratio.hpp"

namespace probdp {
namespace detail {

constexpr std::uint64_t add_mod(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return a >= modulus - b ? a - (modulus - b) : a + b;
}

constexpr std::uint64_t negate_mod(std::uint64_t a, std::uint64_t modulus) {
  return a == 0 ? 0 : modulus - a;
}

constexpr std::uint64_t multiply_mod(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  if (modulus >> 32U == 0) return a * b % modulus;
  return static_cast<std::uint64_t>(UInt128{a} * b % modulus);
}

constexpr std::uint64_t power_mod(std::uint64_t base, std::uint64_t power, std::uint64_t modulus) {
  std::uint64_t result = 1;
  for (; power != 0; power >>= 1U, base = multiply_mod(base, base, modulus)) {
    if ((power & 1U) != 0) result = multiply_mod(result, base, modulus);
  }
  return result;
}

/// Miller-Rabin; these twelve witnesses decide every 64-bit number.
constexpr bool is_prime(std::uint64_t n) {
  if (n < 2) return false;
  for (const std::uint64_t witness : {2U, 3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U, 37U}) {
    if (n % witness == 0) return n == witness;
    std::uint64_t power = n - 1;
    std::uint64_t x = power_mod(witness % n, power, n);
    while (x == 1 && power % 2 == 0) x = power_mod(witness % n, power /= 2, n);
    if (x != 1 && (x != n - 1 || power == n - 1)) return false;
  }
  return true;
}

/// A division by a multiple of the prime.
class NoInverse : public Error {
 public:
  NoInverse(std::uint64_t prime, const std::string& what);
};

[[noreturn]] void reject_zero_divisor(std::uint64_t prime);

constexpr std::uint64_t invert_mod(std::uint64_t a, std::uint64_t prime) {
  if (a == 0) reject_zero_divisor(prime);
  return a == 1 ? 1 : power_mod(a, prime - 2, prime);
}

std::uint64_t residue_of(const Rational& x, std::uint64_t prime);

}  // namespace detail

/// A fraction modulo a prime, as contests ask for it: p/q is p times the inverse of q.
template <std::uint64_t Prime>
class Modular {
  static_assert(detail::is_prime(Prime),
                "probdp: Modular<Prime> needs a prime, such as 998244353 or 1000000007");

 public:
  constexpr Modular() = default;
  constexpr Modular(std::integral auto whole)
      : residue_(static_cast<std::uint64_t>((detail::Int128{whole} % Prime + Prime) % Prime)) {}
  constexpr Modular(Ratio x) : Modular(Modular(x.numerator()) / x.denominator()) {}
  explicit Modular(const Rational& x) : residue_(detail::residue_of(x, Prime)) {}

  /// The representative in [0, Prime).
  constexpr std::uint64_t residue() const { return residue_; }

  friend constexpr bool operator==(Modular, Modular) = default;
  friend constexpr Modular operator-(Modular a) { return detail::negate_mod(a.residue_, Prime); }
  friend constexpr Modular operator+(Modular a, Modular b) { return a += b; }
  friend constexpr Modular operator-(Modular a, Modular b) { return a -= b; }
  friend constexpr Modular operator*(Modular a, Modular b) { return a *= b; }
  friend constexpr Modular operator/(Modular a, Modular b) { return a /= b; }
  constexpr Modular& operator+=(Modular b) {
    residue_ = detail::add_mod(residue_, b.residue_, Prime);
    return *this;
  }
  constexpr Modular& operator*=(Modular b) {
    residue_ = detail::multiply_mod(residue_, b.residue_, Prime);
    return *this;
  }
  constexpr Modular& operator-=(Modular b) { return *this += -b; }
  constexpr Modular& operator/=(Modular b) {
    return *this *= detail::invert_mod(b.residue_, Prime);
  }

  friend std::ostream& operator<<(std::ostream& out, Modular x) { return out << x.residue_; }

 private:
  std::uint64_t residue_ = 0;
};

namespace detail {

/// The prime of a Modular type, and 0 for any other type.
template <class T>
inline constexpr std::uint64_t prime_of = 0;
template <std::uint64_t Prime>
inline constexpr std::uint64_t prime_of<Modular<Prime>> = Prime;

}  // namespace detail
}  // namespace probdp
