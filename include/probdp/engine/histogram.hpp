// The distribution of something, with its number type erased: tails and quantiles.
#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/solve/entries.hpp"

namespace probdp::detail {

Answer add(const Answer& a, const Answer& b, const Arithmetic& arithmetic);

/// -1, 0 or +1 as `x` is below, at or above `q`; nothing if its bounds do not say.
std::optional<int> compare(const Answer& x, const Rational& q);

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

/// How closely to solve for a histogram.
struct Care {
  /// The fourth closer solve leaves out 1e-208, and the next would be beyond a double.
  static constexpr int closest = 4;
  static constexpr int widest = 2;

  /// The type is widened so many times, up to `widest`, and the chance that may go unlisted
  /// squared.
  int closer = 0;
  bool exactly = false;
  /// Each chance is to have digits of its own. A quantile needs only their sums.
  bool lists = true;
};

/// That, and how far.
template <class Key>
struct Effort : Care {
  /// List at least the keys up to this one; if unset, as many as matter.
  std::optional<Key> reach = std::nullopt;
};

template <class Key>
using HistogramSource = std::function<Histogram<Key>(const Effort<Key>&)>;

/// Solves again until a histogram can answer, and keeps the last for the next question.
template <class Key>
class HistogramLadder {
 public:
  /// One that lists the keys up to `key`, and of which `is_loose` is false if any can be had.
  const Histogram<Key>& covering(const Key& key, const Histogram<Key>& first,
                                 const HistogramSource<Key>& source,
                                 std::predicate<const Histogram<Key>&> auto is_loose) {
    for (Effort<Key> effort = effort_;;) {
      const Histogram<Key>& all = latest_ ? *latest_ : first;
      const int closest = all.may_be_completed ? Care::closest : Care::widest;
      effort.reach = all.cut;
      if (all.cut && key > *all.cut) {
        effort.reach = key;
      } else if (effort.closer < closest && is_loose(all)) {
        ++effort.closer;
      } else {
        return all;
      }
      latest_ = source(effort);
      effort_ = effort;
    }
  }

 private:
  Effort<Key> effort_;
  std::optional<Histogram<Key>> latest_;
};

struct Reaching {
  std::size_t place;  // of a bin, or the number of bins for none
  bool is_sure;       // else the bounds do not say whether that one does
};

/// The first bin at which the chance so far reaches q. Judges by the head and by the tail, as
/// either may be small.
template <class Key>
Reaching first_reaching(const Histogram<Key>& all, const Rational& q) {
  std::vector<Answer> tails(all.bins.size() + 1, all.later);
  for (std::size_t i = all.bins.size(); i-- > 0;) {
    tails[i] = add(tails[i + 1], all.bins[i].second, all.arithmetic);
  }
  const auto reaches = [&](const Answer& head, const Answer& tail) -> std::optional<bool> {
    if (const auto by_head = compare(all.allowing_unknown(head), q)) return *by_head >= 0;
    if (const auto by_tail = compare(all.allowing_unknown(tail), 1 - q)) return *by_tail <= 0;
    return std::nullopt;
  };
  // What is unknown may lie below every bin, and be enough by itself.
  Answer head = zero_in(all.arithmetic.kind);
  if (reaches(head, tails[0]).value_or(true)) return {0, false};
  for (std::size_t i = 0; i < all.bins.size(); ++i) {
    head = add(head, all.bins[i].second, all.arithmetic);
    const std::optional<bool> reached = reaches(head, tails[i + 1]);
    if (reached.value_or(true)) return {i, reached.has_value()};
  }
  return {all.bins.size(), true};
}

void require_level(const Rational& q);

/// The least key k with P(X <= k) >= q, or nothing if there is none. Where the bounds leave that in
/// doubt, it solves again: more closely while something is missing, and then exactly, as the
/// median of a fair coin needs. `all` came from that `effort`, and becomes the histogram that
/// decided.
template <class Key>
std::optional<Key> find_quantile(Histogram<Key>& all, const HistogramSource<Key>& source,
                                 const Rational& q, Effort<Key> effort = {}) {
  require_level(q);
  for (;; all = source(effort)) {
    const auto [place, by_bounds] = first_reaching(all, q);
    const bool is_sure =
        by_bounds && (!fast_math_in_program || all.arithmetic.kind == Arithmetic::Kind::exact);
    const bool is_listed = place < all.bins.size();
    if (is_sure && is_listed) return all.bins[place].first;
    if (is_sure && !all.cut) return std::nullopt;
    const std::optional<int> stuck = compare(all.never, 1 - q);
    if (is_sure && stuck && (*stuck > 0 || (*stuck == 0 && all.endless))) return std::nullopt;
    if (is_sure && stuck) {
      if constexpr (std::same_as<Key, std::int64_t>) effort.reach = 2 * *all.cut;
    } else if (!std::exchange(effort.lists, true)) {
      effort.reach = all.cut;
    } else if (all.may_be_completed && effort.closer < effort.closest) {
      effort.reach = all.cut;
      ++effort.closer;
    } else {
      // Fractions grow with every value listed, so their list starts no longer than the doubt
      // needs.
      effort.reach = is_listed ? std::optional(all.bins[place].first) : std::nullopt;
      effort.exactly = true;
    }
  }
}

}  // namespace probdp::detail
