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
  const auto [place, fresh] = index_->big_numbers.try_emplace(x, bigs_.size());
  if (fresh) {
    bigs_.push_back(x);
    big_bytes_ += 2 * (mpz_size(num) + mpz_size(den) + 12) * sizeof(mp_limb_t);
  }
  return intern({kind, {place->second}});
}

PROBDP_COMPILED_ONCE Id Constants::given(const Given& x) {
  switch (x.kind()) {
    case Given::Kind::ratio: return ratio(unreduced_parts(x.ratio()));
    case Given::Kind::real: return real(x.real());
    case Given::Kind::residue: return residue(x.residue(), x.prime());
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
    case Kind::residue: throw wrong_prime(x);
    default: return bigs_[x.words[0]];
  }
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
    default: return {.positive = true};
  }
}

}  // namespace probdp::detail
