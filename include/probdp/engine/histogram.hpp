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
  Answer unknown;        // of runs that were truncated or flushed, and could belong anywhere
  bool endless = false;  // there are values without end
  std::string method = {};
  std::uint64_t states = 0;
  /// The caller did not ask for `unknown` to be left out, and a closer solve can lessen it.
  bool may_be_completed = false;
  bool bins_are_known = true;
  bool policy_is_proven = true;
  std::optional<Loop> loop = std::nullopt;

  /// Takes all but the chances from the push that gave them.
  void describe(const Solution& solution) {
    if (arithmetic.kind == Arithmetic::Kind::floating)
      unknown = Estimate{{}, {}, solution.accuracy.missing};
    may_be_completed = solution.accuracy.missing == most_flushed();
    bins_are_known = solution.table_is_known;
    loop = solution.loop;
    method = solution.method;
    states = solution.states;
  }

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
      clip(*estimate, {0, 1});
    }
    return chance;
  }
};

/// How hard to work for a histogram.
template <class Key>
struct Effort {
  /// The fourth closer solve leaves out 1e-208, and the next would be beyond a double.
  static constexpr int closest = 4;

  /// List at least the keys up to this one; if unset, as many as matter.
  std::optional<Key> reach = std::nullopt;
  /// Above 0, solve in a wider type; and square the chance that may go unlisted so many times.
  int closer = 0;
  bool exactly = false;
};

template <class Key>
using HistogramSource = std::function<Histogram<Key>(const Effort<Key>&)>;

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
  for (std::size_t count = 0;; ++count) {  // of the bins in the head
    const std::optional<int> by_head = compare(all.allowing_unknown(head), q);
    const std::optional<int> by_tail = compare(all.allowing_unknown(tails[count]), 1 - q);
    if (!by_head && !by_tail) return std::nullopt;
    // With no bin, the head is what is unknown. That may be 0, so it never surely reaches q.
    if (by_head ? *by_head >= 0 : *by_tail <= 0) return count - 1;
    if (count == all.bins.size()) return count;
    head = add(head, all.bins[count].second, all.arithmetic);
  }
}

/// The least key k with P(X <= k) >= q, or nothing if there is none. Where the bounds leave that in
/// doubt, it solves again: more closely while something is missing, and then exactly, as the
/// median of a fair coin needs. Leaves in `all` the histogram that decided it.
template <class Key>
std::optional<Key> find_quantile(Histogram<Key>& all, const HistogramSource<Key>& source,
                                 const Rational& q) {
  if (q <= 0 || q > 1) {
    throw Error("a quantile needs a chance above 0 and at most 1, not " + brief(q));
  }
  const auto bounds_count = [&] {
    return !fast_math_in_program || all.arithmetic.kind == Arithmetic::Kind::exact;
  };
  for (Effort<Key> effort;; all = source(effort)) {
    const std::optional<std::size_t> place = bounds_count() ? first_reaching(all, q) : std::nullopt;
    if (place && *place < all.bins.size()) return all.bins[*place].first;
    if (place && !all.cut) return std::nullopt;
    const std::optional<int> stuck = compare(all.never, 1 - q);
    if (place && stuck && (*stuck > 0 || (*stuck == 0 && all.endless))) return std::nullopt;
    effort.reach = all.cut;
    if (place && stuck) {
      if constexpr (std::same_as<Key, std::int64_t>) *effort.reach *= 2;
    } else if (all.may_be_completed && effort.closer < effort.closest) {
      ++effort.closer;
    } else {
      effort.exactly = true;
    }
  }
}

}  // namespace probdp::detail
