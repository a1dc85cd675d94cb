// The distribution of something, with its number type erased: tails and quantiles.
#pragma once

#include "probdp/engine/session.hpp"

namespace probdp::detail {

inline Answer add(const Answer& a, const Answer& b, const Arithmetic& arithmetic) {
  if (const auto* exact = std::get_if<Rational>(&a)) return *exact + std::get<Rational>(b);
  if (const auto* residue = std::get_if<Residue>(&a)) {
    return Residue{add_mod(residue->value, std::get<Residue>(b).value, arithmetic.prime)};
  }
  const auto& x = std::get<Estimate>(a);
  const auto& y = std::get<Estimate>(b);
  return Estimate{x.value + y.value, Wide::apply(mpfr_add, x.lower, y.lower, MPFR_RNDD),
                  Wide::apply(mpfr_add, x.upper, y.upper, MPFR_RNDU)};
}

/// -1, 0 or +1 as `x` is below, at or above `q`; nothing if its bounds do not say.
inline std::optional<int> compare(const Answer& x, const Rational& q) {
  if (const auto* exact = std::get_if<Rational>(&x)) return mpq_sgn(raw(*exact - q));
  const auto& [value, lower, upper] = std::get<Estimate>(x);
  if (mpfr_cmp_q(upper.get(), raw(q)) < 0) return -1;
  if (mpfr_cmp_q(lower.get(), raw(q)) > 0) return 1;
  return lower == upper ? std::optional(0) : std::nullopt;
}

template <class Key>
struct Histogram {
  explicit Histogram(const Arithmetic& in)
      : arithmetic(in), later(zero_in(in.kind)), never(later), unknown(later) {}

  Arithmetic arithmetic;
  std::vector<std::pair<Key, Answer>> bins = {};  // in order
  /// Set if the list stops at this key, and there is more beyond it.
  std::optional<Key> cut = std::nullopt;
  Answer later;          // the chance of a value beyond the cut, or of never stopping
  Answer never;          // of never stopping, as far as it is known
  Answer unknown;        // of runs that were truncated, and could belong anywhere
  bool endless = false;  // there are values without end
  std::string method = {};
  std::uint64_t states = 0;

  /// The chance of the keys that `wanted` accepts, with or without `later`.
  Answer total(auto wanted, bool with_later) const {
    Answer sum = with_later ? later : zero_in(arithmetic.kind);
    for (const auto& [key, chance] : bins) {
      if (wanted(key)) sum = add(sum, chance, arithmetic);
    }
    return allowing_unknown(std::move(sum));
  }

  Answer allowing_unknown(Answer chance) const {
    if (auto* estimate = std::get_if<Estimate>(&chance)) {
      estimate->upper =
          Wide::apply(mpfr_add, estimate->upper, std::get<Estimate>(unknown).upper, MPFR_RNDU);
      for (Wide* x : {&estimate->lower, &estimate->value, &estimate->upper}) {
        *x = std::clamp(*x, Wide(), Wide(1.0));
      }
    }
    return chance;
  }
};

/// Solves in an arithmetic, listing at least the keys up to the one given, or as many as matter.
template <class Key>
using HistogramSource = std::function<Histogram<Key>(bool exactly, const std::optional<Key>&)>;

/// The place of the first bin at which the chance so far reaches q; the number of bins if none
/// does, and nothing if the bounds do not say. Judges by the head and by the tail, as either may be
/// small.
template <class Key>
std::optional<std::size_t> first_reaching(const Histogram<Key>& all, const Rational& q) {
  std::vector<Answer> tails(all.bins.size() + 1, all.later);
  for (std::size_t i = all.bins.size(); i-- > 0;) {
    tails[i] = add(tails[i + 1], all.bins[i].second, all.arithmetic);
  }
  Answer head = zero_in(all.arithmetic.kind);
  for (std::size_t i = 0; i < all.bins.size(); ++i) {
    head = add(head, all.bins[i].second, all.arithmetic);
    const std::optional<int> by_head = compare(all.allowing_unknown(head), q);
    const std::optional<int> by_tail = compare(all.allowing_unknown(tails[i + 1]), 1 - q);
    if (!by_head && !by_tail) return std::nullopt;
    if (by_head ? *by_head >= 0 : *by_tail <= 0) return i;
  }
  return all.bins.size();
}

/// The least key k with P(X <= k) >= q, or nothing if there is none. Where the bounds leave that in
/// doubt, as for the median of a fair coin, it solves again exactly.
template <class Key>
std::optional<Key> find_quantile(Histogram<Key> all, const HistogramSource<Key>& source,
                                 const Rational& q) {
  if (q <= 0 || q > 1) {
    throw Error("a quantile needs a chance above 0 and at most 1, not " + brief(q));
  }
  for (bool exactly = all.arithmetic.kind == Arithmetic::Kind::exact;;) {
    const std::optional<std::size_t> place = first_reaching(all, q);
    if (place && *place < all.bins.size()) return all.bins[*place].first;
    if (place && !all.cut) return std::nullopt;
    const std::optional<int> stuck = compare(all.never, 1 - q);
    if (place && stuck && (*stuck > 0 || (*stuck == 0 && all.endless))) return std::nullopt;
    if (!place || !stuck) {
      exactly = true;
    } else if constexpr (std::same_as<Key, std::int64_t>) {
      *all.cut *= 2;
    }
    all = source(exactly, all.cut);
  }
}

}  // namespace probdp::detail
