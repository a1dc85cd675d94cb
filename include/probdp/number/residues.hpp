// Arithmetic modulo a prime chosen at run time.
#pragma once

#include "probdp/number/field.hpp"

namespace probdp::detail {

/// Products and inverses modulo one prime, with no division in a product if the prime is narrow.
/// It remembers inverses: one thread at a time.
class Modulus {
 public:
  /// Below this, a residue and a few marks fit in 31 bits.
  static constexpr std::uint64_t least_wide = (std::uint64_t{1} << 31U) - 16;

  explicit Modulus(std::uint64_t prime)
      : prime_(prime),
        reciprocal_(~std::uint64_t{0} / prime),
        large_multiple_(reciprocal_ / 2 * prime) {}

  std::uint64_t prime() const { return prime_; }

  /// Barrett's reduction, for a narrow prime: the estimated quotient is short by 1 at most.
  std::uint64_t reduce(std::uint64_t x) const {
    const auto quotient = static_cast<std::uint64_t>(UInt128{x} * reciprocal_ >> 64U);
    const std::uint64_t rest = x - quotient * prime_;
    return std::min(rest, rest - prime_);
  }

  std::uint64_t reduce_long(UInt128 x) const {
    if (prime_ >= least_wide) [[unlikely]] {
      return static_cast<std::uint64_t>(x % prime_);
    }
    const auto high = static_cast<std::uint64_t>(x >> 64U);
    const std::uint64_t low = reduce(static_cast<std::uint64_t>(x));
    const std::uint64_t word = 0 - reciprocal_ * prime_;  // 2^64, modulo the prime
    return high == 0 ? low : reduce(reduce(high) * word + low);
  }

  /// For a narrow prime: adds the product of two residues to a sum that is reduced later.
  void tally(std::uint64_t& sum, std::uint64_t product) const {
    const std::uint64_t more = sum + product;
    sum = std::min(more, more - large_multiple_);
  }

  std::uint64_t multiply(std::uint64_t a, std::uint64_t b) const {
    return prime_ < least_wide ? reduce(a * b) : multiply_mod(a, b, prime_);
  }

  /// Of a residue; throws NoInverse on 0.
  std::uint64_t invert(std::uint64_t a) {
    if (a < small_.size() && small_[a] != 0) [[likely]] {
      return small_[a];
    }
    if (a != last_) find_inverse(a);
    return last_inverse_;
  }

 private:
  static constexpr std::size_t most_remembered = 1U << 22U;
  /// The table grows by no more than this for each inverse that was missing from it.
  static constexpr std::size_t growth = 64;
  /// How many entries a miss fills in beside its own.
  static constexpr std::size_t filled_per_miss = 32;
  /// Large residues fall to small ones within a few steps, and a table of this size stays in cache.
  static constexpr std::size_t cached = 1U << 15U;

  void find_inverse(std::uint64_t a);

  /// From p = q a + r follows 1/a = -q / r, and r is less than a.
  std::uint64_t invert_by_remainders(std::uint32_t a);

  /// Fills the table from its start, a little for each miss, so that later ones end sooner.
  void remember_some();

  std::uint64_t prime_;
  std::uint64_t reciprocal_;
  std::uint64_t large_multiple_;      // of the prime, just below 2^63
  std::vector<std::uint32_t> small_;  // inverses; 0 where none is known
  std::size_t filled_ = 1;            // all below this are known
  std::size_t misses_ = 0;
  std::uint64_t last_ = 1;
  std::uint64_t last_inverse_ = 1;
};

template <std::unsigned_integral Word>
class ResiduesIn {
 public:
  using Value = Word;
  static constexpr bool narrow = sizeof(Word) < sizeof(std::uint64_t);

  explicit ResiduesIn(std::uint64_t prime) : modulus_(prime) {}
  std::uint64_t prime() const { return modulus_.prime(); }
  Modulus& modulus() const { return modulus_; }

  Value from(const Rational& x) const { return word(residue_of(x, prime())); }
  static bool is_zero(Value x) { return x == 0; }
  static void clear(Value& x) { x = 0; }
  void negate(Value& x) const { x = word(negate_mod(x, prime())); }
  void add(Value& sum, Value x) const { sum = word(add_mod(sum, x, prime())); }
  void add_product(Value& sum, Value a, Value b) const {
    if constexpr (narrow) {
      sum = word(modulus_.reduce(std::uint64_t{a} * b + sum));
    } else {
      add(sum, modulus_.multiply(a, b));
    }
  }
  Value inverse(Value x) const { return word(modulus_.invert(x)); }
  void divide(Value& x, Value by) const { add_product(x, std::exchange(x, 0), inverse(by)); }
  static void settle(Value& /*x*/) {}
  static std::size_t heap_bytes(Value /*x*/) { return 0; }
  static Answer answer(Value x) { return Residue{x}; }

 private:
  static Word word(std::uint64_t residue) { return static_cast<Word>(residue); }

  mutable Modulus modulus_;
};

/// For a prime below `Modulus::least_wide`, as those of contests are.
using Residues = ResiduesIn<std::uint32_t>;
using WideResidues = ResiduesIn<std::uint64_t>;

template <class F>
concept ResidueField = std::same_as<F, Residues> || std::same_as<F, WideResidues>;

}  // namespace probdp::detail
