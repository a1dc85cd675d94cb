// Every distinct chance, payoff and reward of a model, kept exactly and named by a small number.
// Transitions therefore hold no number type, and a solver converts each constant only once.
#pragma once

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <cstdint>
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
    residue,   // words[0] modulo words[1]
  };

  Kind kind = Kind::ratio;
  std::array<std::uint64_t, 4> words{};

  std::int64_t whole(std::size_t i) const { return static_cast<std::int64_t>(words[i]); }
  double real(std::size_t i) const { return std::bit_cast<double>(words[i]); }
  bool floating() const { return kind == Kind::real || kind == Kind::big_real; }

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

class Constants {
 public:
  using Kind = Constant::Kind;
  static constexpr Id zero = 0;
  static constexpr Id one = 1;

  Constants() {
    insert({Kind::ratio, {0, 1}});
    insert({Kind::ratio, {1, 1}});
  }

  const Constant& operator[](Id id) const { return all_[id]; }
  std::size_t size() const { return all_.size(); }
  std::size_t bytes() const { return vector_bytes(all_) * 2 + big_bytes_; }

  /// A residue that is not zero counts as positive.
  Signs signs(Id id) const { return signs_[id]; }

  Id ratio(RatioParts x) {
    if (x.num == 0) return zero;
    return intern({Kind::ratio, {word(x.num), word(x.den)}});
  }
  Id real(double x) { return x == 0 ? zero : intern({Kind::real, {word(x)}}); }
  Id share(double x, double high, double low, std::uint64_t width) {
    return intern({Kind::share, {word(x), word(high), word(low), width}});
  }
  Id rest(double high, double low) { return intern({Kind::rest, {word(high), word(low)}}); }
  Id residue(std::uint64_t x, std::uint64_t prime) {
    return x == 0 ? zero : intern({Kind::residue, {x, prime}});
  }

  Id big(const Rational& x, Kind kind = Kind::big) {
    if (x == 0) return zero;
    const mpz_srcptr num = mpq_numref(raw(x));
    const mpz_srcptr den = mpq_denref(raw(x));
    if (kind == Kind::big && mpz_sizeinbase(num, 2) < 64 && mpz_sizeinbase(den, 2) < 64) {
      return ratio({mpz_get_si(num), mpz_get_si(den)});
    }
    const auto [place, fresh] = big_numbers_.try_emplace(x, bigs_.size());
    if (fresh) {
      bigs_.push_back(x);
      big_bytes_ += 2 * (mpz_size(num) + mpz_size(den) + 12) * sizeof(mp_limb_t);
    }
    return intern({kind, {place->second}});
  }

  /// `x` must be finite.
  Id given(const Given& x) {
    switch (x.kind()) {
      case Given::Kind::ratio: return ratio(unreduced_parts(x.ratio()));
      case Given::Kind::real: return real(x.real());
      case Given::Kind::residue: return residue(x.residue(), x.prime());
      default: return big(x.big(), x.kind() == Given::Kind::big ? Kind::big : Kind::big_real);
    }
  }

  Rational exact(Id id) const {
    const Constant& x = all_[id];
    switch (x.kind) {
      case Kind::ratio: return Ratio(x.whole(0), x.whole(1));
      case Kind::real: return Rational(x.real(0));
      case Kind::share:
        return Rational(x.real(0)) / ((Rational(x.real(1)) + Rational(x.real(2))) * x.words[3]);
      case Kind::rest: return 1 - Rational(x.real(0)) - Rational(x.real(1));
      case Kind::residue: throw wrong_prime(x);
      default: return bigs_[x.words[0]];
    }
  }

  std::uint64_t residue_modulo(Id id, std::uint64_t prime) const {
    const Constant& x = all_[id];
    if (x.kind != Kind::residue) return residue_of(exact(id), prime);
    if (x.words[1] != prime) throw wrong_prime(x);
    return x.words[0];
  }

 private:
  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(const Constant& x) const { return x.hash(); }
    std::size_t operator()(const Rational& x) const { return hash_state(x); }
  };

  static std::uint64_t word(std::int64_t x) { return static_cast<std::uint64_t>(x); }
  static std::uint64_t word(double x) { return std::bit_cast<std::uint64_t>(x); }

  static Error wrong_prime(const Constant& x) {
    const std::string type = "Modular<" + std::to_string(x.words[1]) + ">";
    return Error("the model gives a number as " + type + ", so it can be solved only in " + type +
                 " and without choices; write the number as a Ratio or a Rational");
  }

  Id intern(const Constant& x) {
    Id& recent = recent_[x.hash() % recent_.size()];
    if (!(all_[recent] == x)) recent = insert(x);
    return recent;
  }

  [[gnu::noinline]] Id insert(const Constant& x) {
    const auto [place, fresh] = ids_.try_emplace(x, static_cast<Id>(all_.size()));
    if (fresh) {
      all_.push_back(x);
      signs_.push_back(signs_of(x));
    }
    return place->second;
  }

  Signs signs_of(const Constant& x) const {
    const auto of = [](const auto& value, const auto& unit) {
      return Signs{value > 0, value<0, value> unit};
    };
    switch (x.kind) {
      case Kind::ratio: return of(x.whole(0), x.whole(1));
      case Kind::real: return of(x.real(0), 1);
      case Kind::big:
      case Kind::big_real: return of(bigs_[x.words[0]], 1);
      default: return {.positive = true};
    }
  }

  std::vector<Constant> all_;
  std::vector<Signs> signs_;
  std::array<Id, 1024> recent_{};
  boost::unordered_flat_map<Constant, Id, Hash> ids_;
  std::vector<Rational> bigs_;
  boost::unordered_flat_map<Rational, std::size_t, Hash> big_numbers_;
  std::size_t big_bytes_ = 0;
};

}  // namespace probdp::detail
