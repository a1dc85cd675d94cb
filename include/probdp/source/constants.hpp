// Every distinct chance, payoff and reward of a model, kept exactly and named by a small number.
// Transitions therefore hold no number type, and a solver converts each constant only once.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "probdp/model/chance.hpp"
#include "probdp/model/state.hpp"
#include "probdp/source/table.hpp"

namespace probdp::detail {

using Id = std::uint32_t;

struct Constant {
  enum class Kind : std::uint8_t {
    ratio,     // whole(0) / whole(1)
    real,      // real(0)
    share,     // real(0) / ((real(1) + real(2)) * words[3]): a double in a normalised row
    rest,      // 1 - real(0) - real(1): what doubles leave to otherwise()
    big,       // the Rational numbered words[0]
    big_real,  // the same, but it came from floating point
    bounded,   // some number from the Rational numbered words[0] to that numbered words[1]
    residue,   // words[0] modulo words[1]; words[2] is Given::doubts_zero
  };

  Kind kind = Kind::ratio;
  std::array<std::uint64_t, 4> words{};

  std::int64_t whole(std::size_t i) const { return static_cast<std::int64_t>(words[i]); }
  double real(std::size_t i) const { return std::bit_cast<double>(words[i]); }
  bool doubts_zero() const { return kind == Kind::residue && words[2] != 0; }
  bool floating() const {
    return kind == Kind::real || kind == Kind::big_real || kind == Kind::bounded;
  }

  std::uint64_t hash() const { return mix(mix(words[0] + words[2] * 3, words[3]), words[1]); }
  friend bool operator==(const Constant& a, const Constant& b) {
    return a.words[0] == b.words[0] && a.words[1] == b.words[1] && a.words[2] == b.words[2] &&
           a.words[3] == b.words[3] && a.kind == b.kind;
  }
};

/// What is known of a set of numbers.
struct Signs {
  bool positive = false;
  bool negative = false;
  bool above_one = false;

  bool any() const { return positive || negative; }
  bool both() const { return positive && negative; }
  Signs& operator|=(Signs other) {
    positive = positive || other.positive;
    negative = negative || other.negative;
    above_one = above_one || other.above_one;
    return *this;
  }
};

/// An exact number was wanted of one that has only bounds. Like any limit, it leaves the job to
/// floating point where the caller can do with that.
class NotExact : public LimitError {
 public:
  NotExact();
};

class Constants {
 public:
  using Kind = Constant::Kind;
  static constexpr Id zero = 0;
  static constexpr Id one = 1;

  Constants();
  Constants(const Constants&) = delete;
  Constants& operator=(const Constants&) = delete;
  ~Constants();

  const Constant& operator[](Id id) const { return all_[id]; }
  std::size_t size() const { return all_.size(); }
  std::size_t bytes() const { return vector_bytes(all_) * 2 + big_bytes_; }

  /// A residue that is not `zero` counts as positive.
  Signs signs(Id id) const { return signs_[id]; }

  /// The commonest kind, so it is looked for without first making a Constant.
  Id ratio(RatioParts x) {
    if (x.num == 0) return zero;
    Id& recent = recent_[mix(word(x.num) << 32U, word(x.den)) % recent_.size()];
    const Constant& known = all_[recent];
    if (known.kind != Kind::ratio || known.whole(0) != x.num || known.whole(1) != x.den)
      recent = insert({Kind::ratio, {word(x.num), word(x.den)}});
    return recent;
  }
  Id real(double x) { return x == 0 ? zero : intern({Kind::real, {word(x)}}); }
  Id share(double x, double high, double low, std::uint64_t width) {
    return intern({Kind::share, {word(x), word(high), word(low), width}});
  }
  Id rest(double high, double low) { return intern({Kind::rest, {word(high), word(low)}}); }
  Id residue(std::uint64_t x, std::uint64_t prime, bool doubts_zero) {
    return x == 0 && !doubts_zero ? zero
                                  : intern({Kind::residue, {x, prime, doubts_zero ? 1U : 0U}});
  }

  Id big(const Rational& x, Kind kind = Kind::big);

  Id bounded(const Bounds& x);
  /// `factor` is exact.
  Id product(Id x, Id factor);
  /// `x` must be finite.
  Id given(const Given& x);

  /// Throws NotExact for one that is bounded.
  Rational exact(Id id) const;
  /// They are equal for any other.
  Bounds bounds(Id id) const;
  Rational middle(Id id) const;
  /// Whether it could be 0, but is not known to be.
  bool may_be_zero(Id id) const;
  std::uint64_t residue_modulo(Id id, std::uint64_t prime) const;

 private:
  /// Finds the number of a constant, and of a fraction among `bigs_`.
  struct Index;

  static std::uint64_t word(std::int64_t x) { return static_cast<std::uint64_t>(x); }
  static std::uint64_t word(double x) { return std::bit_cast<std::uint64_t>(x); }

  static Error wrong_prime(const Constant& x);

  Id intern(const Constant& x) {
    Id& recent = recent_[x.hash() % recent_.size()];
    if (!(all_[recent] == x)) recent = insert(x);
    return recent;
  }

  Id insert(const Constant& x);
  std::size_t number_of(const Rational& x);
  Signs signs_of(const Constant& x) const;

  std::vector<Constant> all_;
  std::vector<Signs> signs_;
  std::array<Id, 1024> recent_{};
  std::vector<Rational> bigs_;
  std::unique_ptr<Index> index_;
  std::size_t big_bytes_ = 0;
};

}  // namespace probdp::detail
