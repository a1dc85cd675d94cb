#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "probdp/number/build.hpp"
#include "probdp/source/constants.hpp"

namespace probdp::detail {

struct Constants::Index {
  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(const Constant& x) const { return x.hash(); }
    std::size_t operator()(const Rational& x) const { return hash_state(x); }
  };

  boost::unordered_flat_map<Constant, Id, Hash> ids;
  boost::unordered_flat_map<Rational, std::size_t, Hash> big_numbers;
};

PROBDP_COMPILED_ONCE NotExact::NotExact()
    : LimitError(
          "this needs exact numbers, but the model gives one that has only bounds, from a Proven "
          "or a result in floating point. Solve that part in Rational") {}

PROBDP_DEFAULTED_ONCE Constants::~Constants() = default;

PROBDP_COMPILED_ONCE Constants::Constants() : index_(std::make_unique<Index>()) {
  insert({Kind::ratio, {0, 1}});
  insert({Kind::ratio, {1, 1}});
}

PROBDP_COMPILED_ONCE Id Constants::big(const Rational& x, Kind kind) {
  if (x == 0) return zero;
  const mpz_srcptr num = mpq_numref(raw(x));
  const mpz_srcptr den = mpq_denref(raw(x));
  if (kind == Kind::big && mpz_sizeinbase(num, 2) < 64 && mpz_sizeinbase(den, 2) < 64) {
    return ratio({mpz_get_si(num), mpz_get_si(den)});
  }
  return intern({kind, {number_of(x)}});
}

inline std::size_t Constants::number_of(const Rational& x) {
  const auto [place, fresh] = index_->big_numbers.try_emplace(x, bigs_.size());
  if (fresh) {
    bigs_.push_back(x);
    const std::size_t limbs = mpz_size(mpq_numref(raw(x))) + mpz_size(mpq_denref(raw(x)));
    big_bytes_ += 2 * (limbs + 12) * sizeof(mp_limb_t);
  }
  return place->second;
}

PROBDP_COMPILED_ONCE Id Constants::bounded(const Bounds& x) {
  if (x.lower == x.upper) return big(x.lower, Kind::big_real);
  return intern({Kind::bounded, {number_of(x.lower), number_of(x.upper)}});
}

PROBDP_COMPILED_ONCE Id Constants::product(Id x, Id factor) {
  if (x == one || factor == one) return x == one ? factor : x;
  const Constant a = all_[x];
  const Constant b = all_[factor];
  RatioParts small;
  if (a.kind == Kind::ratio && b.kind == Kind::ratio &&
      !__builtin_mul_overflow(a.whole(0), b.whole(0), &small.num) &&
      !__builtin_mul_overflow(a.whole(1), b.whole(1), &small.den))
    return ratio(small);
  if (a.kind == Kind::residue) {
    const std::uint64_t prime = a.words[1];
    return residue(multiply_mod(a.words[0], residue_modulo(factor, prime), prime), prime,
                   a.doubts_zero());
  }
  if (a.kind != Kind::bounded) return big(exact(x) * exact(factor));
  const auto [lower, upper] = bounds(x);
  return bounded({lower * exact(factor), upper * exact(factor)});
}

PROBDP_COMPILED_ONCE Id Constants::given(const Given& x) {
  switch (x.kind()) {
    case Given::Kind::ratio: return ratio(unreduced_parts(x.ratio()));
    case Given::Kind::real: return real(x.real());
    case Given::Kind::residue: return residue(x.residue(), x.prime(), x.doubts_zero());
    case Given::Kind::ball:
    case Given::Kind::bounded: return bounded(x.bounds());
    default: return big(x.big(), x.kind() == Given::Kind::big ? Kind::big : Kind::big_real);
  }
}

PROBDP_COMPILED_ONCE Rational Constants::exact(Id id) const {
  const Constant& x = all_[id];
  switch (x.kind) {
    case Kind::ratio: return Ratio(x.whole(0), x.whole(1));
    case Kind::real: return Rational(x.real(0));
    case Kind::share:
      return Rational(x.real(0)) / ((Rational(x.real(1)) + Rational(x.real(2))) * x.words[3]);
    case Kind::rest: return 1 - Rational(x.real(0)) - Rational(x.real(1));
    case Kind::bounded: throw NotExact();
    case Kind::residue: throw wrong_prime(x);
    default: return bigs_[x.words[0]];
  }
}

PROBDP_COMPILED_ONCE Bounds Constants::bounds(Id id) const {
  const Constant& x = all_[id];
  if (x.kind == Kind::bounded) return {bigs_[x.words[0]], bigs_[x.words[1]]};
  const Rational both = exact(id);
  return {both, both};
}

PROBDP_COMPILED_ONCE Rational Constants::middle(Id id) const {
  if (all_[id].kind != Kind::bounded) return exact(id);
  const auto [lower, upper] = bounds(id);
  return (lower + upper) / 2;
}

PROBDP_COMPILED_ONCE bool Constants::may_be_zero(Id id) const {
  const Constant& x = all_[id];
  if (x.kind == Kind::residue) return x.words[0] == 0;
  return x.kind == Kind::bounded && bigs_[x.words[0]] <= 0 && bigs_[x.words[1]] >= 0;
}

PROBDP_COMPILED_ONCE std::uint64_t Constants::residue_modulo(Id id, std::uint64_t prime) const {
  const Constant& x = all_[id];
  if (x.kind != Kind::residue) return residue_of(exact(id), prime);
  if (x.words[1] != prime) throw wrong_prime(x);
  return x.words[0];
}

inline Error Constants::wrong_prime(const Constant& x) {
  const std::string type = "Modular<" + std::to_string(x.words[1]) + ">";
  return Error("the model gives a number as " + type + ", so it can be solved only in " + type +
               " and without choices; write the number as a Ratio or a Rational");
}

PROBDP_COMPILED_ONCE Id Constants::insert(const Constant& x) {
  const auto [place, fresh] = index_->ids.try_emplace(x, static_cast<Id>(all_.size()));
  if (fresh) {
    all_.push_back(x);
    signs_.push_back(signs_of(x));
  }
  return place->second;
}

inline Signs Constants::signs_of(const Constant& x) const {
  const auto of = [](const auto& value, const auto& unit) {
    return Signs{value > 0, value<0, value> unit};
  };
  switch (x.kind) {
    case Kind::ratio: return of(x.whole(0), x.whole(1));
    case Kind::real: return of(x.real(0), 1);
    case Kind::big:
    case Kind::big_real: return of(bigs_[x.words[0]], 1);
    case Kind::bounded: return of(bigs_[x.words[0]], 1) |= of(bigs_[x.words[1]], 1);
    default: return {.positive = true};
  }
}

}  // namespace probdp::detail
