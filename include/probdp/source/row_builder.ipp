#pragma once

#include <charconv>

#include "probdp/number/build.hpp"
#include "probdp/source/chance_sum.hpp"
#include "probdp/source/row_builder.hpp"

namespace probdp::detail {

struct RowBuilder::Tally {
  RatioSum ratios;
  RealSum reals;
  std::size_t count = 0;
  std::size_t ratio_count = 0;
  std::size_t real_count = 0;
  bool floating = false;
  bool bounded = false;
  std::uint64_t prime = 0;

  void add(const Constant& x) {
    ++count;
    if (x.kind == Kind::ratio) {
      ++ratio_count;
      ratios.add({x.whole(0), x.whole(1)});
      return;
    }
    floating = floating || x.floating();
    bounded = bounded || x.kind == Kind::bounded;
    if (x.kind == Kind::residue) prime = x.words[1];
    if (x.kind != Kind::real) return;
    ++real_count;
    reals.add(x.real(0));
  }
};

template <class Visit>
void RowBuilder::for_each_chance(Visit visit) {
  for (std::size_t e = first_; e < rows_->edges.size(); ++e) visit(rows_->edges[e].chance, 1);
  for (RangeEdge& edge : ranges_) visit(edge.chance, edge.range.run.width);
}

PROBDP_COMPILED_ONCE void RowBuilder::begin(Rows& rows) {
  rows_ = &rows;
  first_ = rows.edge_count();
  zeros_ = 0;
  rest_ = false;
  ranges_.clear();
}

PROBDP_COMPILED_ONCE void RowBuilder::add_range(const Range& range, Id total) {
  ranges_.push_back({range, total});
}

PROBDP_COMPILED_ONCE void RowBuilder::expect_rest() {
  if (rest_) throw Fault("next.otherwise is called twice; only one state can take what is left");
  rest_ = true;
}

PROBDP_COMPILED_ONCE Id RowBuilder::settle(bool exact_only) {
  Tally tally;
  for_each_chance([&](Id id, std::uint64_t /*width*/) { tally.add(constants_[id]); });
  if (tally.bounded && exact_only) {
    throw Fault(
        "a chance has only bounds, from a Proven or a result in floating point, so no exact answer "
        "follows. Solve for it in the exact type too");
  }
  if (tally.floating && exact_only) {
    throw Fault(
        "a chance is in floating point, so it is already rounded and no exact answer follows. "
        "Write it as Ratio{1, 10}, 0.1_p or a Rational");
  }
  Id left = Constants::zero;
  if (tally.prime != 0) {
    left = settle_residues(tally.prime);
  } else if (tally.bounded) {
    left = settle_bounds(tally);
  } else if (!settle_ratios(tally, left) && !settle_reals(tally, left)) {
    left = settle_rationals(tally);
  }
  return left;
}

inline double RowBuilder::slack(const Tally& tally) const {
  return tally.floating ? static_cast<double>(tally.count + zeros_) * slack_per_chance : 0;
}

inline void RowBuilder::note_dust() { rows_->dust = rows_->edge_count(); }

inline void RowBuilder::spread_ranges() {
  for (RangeEdge& edge : ranges_) {
    const Id share = constants_.ratio({1, static_cast<std::int64_t>(edge.range.run.width)});
    edge.chance = constants_.product(edge.chance, share);
  }
}

inline bool RowBuilder::settle_ratios(const Tally& tally, Id& left) {
  const auto [num, den] = tally.ratios.sum();
  if (tally.ratio_count != tally.count || !tally.ratios.is_exact()) return false;
  if (rest_ ? num > den : num != den) return false;
  left = constants_.ratio({den - num, den});
  spread_ranges();
  return true;
}

inline bool RowBuilder::settle_reals(const Tally& tally, Id& left) {
  // Fast math would cancel away the low part of the sum.
  if (tally.real_count != tally.count || !tally.reals.exact || fast_math_in_program) return false;
  double high = tally.reals.high;
  double low = tally.reals.low;
  const double missing = tally.reals.shortfall();
  if (rest_ && missing > 0) {
    left = constants_.rest(std::exchange(high, 1), std::exchange(low, 0));
    if (missing <= slack(tally)) note_dust();
  } else if (!(std::abs(missing) < slack(tally))) {
    return false;
  }
  for_each_chance([&](Id& id, std::uint64_t width) {
    if (high != 1 || low != 0 || width != 1) {
      id = constants_.share(constants_[id].real(0), high, low, width);
    }
  });
  return true;
}

inline Id RowBuilder::settle_rationals(const Tally& tally) {
  Rational sum;
  for_each_chance([&](Id id, std::uint64_t /*width*/) { sum += constants_.exact(id); });
  Id left = Constants::zero;
  if (rest_ && sum < 1) {
    left = constants_.big(1 - sum);
    if (tally.floating && 1 - sum <= Rational(slack(tally))) note_dust();
  } else if (abs(sum - 1) > Rational(slack(tally))) {
    reject_sum(sum);
  } else if (sum != 1) {
    for_each_chance(
        [&](Id& id, std::uint64_t /*width*/) { id = constants_.big(constants_.exact(id) / sum); });
  }
  spread_ranges();
  return left;
}

inline void RowBuilder::reject_sum(const Rational& sum) {
  constexpr double like_rounding = 1e-6;  // in single precision too
  if (const Rational gap = abs(sum - 1); gap < Rational(like_rounding)) {
    const std::string shown = double_text(sum) != "1"
                                  ? with_decimal(sum)
                                  : (sum > 1 ? "1 + " : "1 - ") + double_text(gap);
    throw Fault("the chances sum to " + shown +
                ", not 1. If they are rounded, write them as fractions, or give the last with "
                "next.otherwise(state)");
  }
  throw Fault("the chances sum to " + with_decimal(sum) + ", not 1. " +
              (sum > 1 ? "Lower them, or look for an outcome that is listed twice"
                       : "List every outcome: send what is left, such as an illegal move, to an "
                         "absorbing state with next.otherwise(state)"));
}

inline Id RowBuilder::settle_bounds(const Tally& tally) {
  Bounds sum;
  for_each_chance([&](Id id, std::uint64_t /*width*/) {
    const auto [lower, upper] = constants_.bounds(id);
    sum = {sum.lower + lower, sum.upper + upper};
  });
  const Rational one = 1;
  const Rational allowed(slack(tally));
  if (sum.lower > 1 + allowed || (!rest_ && sum.upper < 1 - allowed))
    reject_sum((sum.lower + sum.upper) / 2);
  Id left = Constants::zero;
  if (rest_) {
    const Bounds with_rest{std::max(sum.lower, one), std::max(sum.upper, one)};
    left = constants_.bounded({with_rest.upper - sum.upper, with_rest.lower - sum.lower});
    sum = with_rest;
  }
  met_doubtful_edge_ = met_doubtful_edge_ || constants_.may_be_zero(left);
  for_each_chance([&](Id& id, std::uint64_t /*width*/) {
    const auto [lower, upper] = constants_.bounds(id);
    id = constants_.bounded({lower / sum.upper, upper < sum.lower ? upper / sum.lower : one});
    met_doubtful_edge_ = met_doubtful_edge_ || lower == 0;
  });
  spread_ranges();
  return left;
}

inline Id RowBuilder::settle_residues(std::uint64_t prime) {
  std::uint64_t left = 1;
  bool doubts_rest = false;
  for_each_chance([&](Id& id, std::uint64_t width) {
    const std::uint64_t total = constants_.residue_modulo(id, prime);
    left = add_mod(left, negate_mod(total, prime), prime);
    const bool doubts_zero = constants_[id].doubts_zero();
    doubts_rest = doubts_rest || (doubts_zero && rest_);
    met_doubtful_edge_ = met_doubtful_edge_ || (doubts_zero && total == 0);
    if (width == 1) return;
    const std::uint64_t each = multiply_mod(total, invert_mod(width % prime, prime), prime);
    id = constants_.residue(each, prime, doubts_zero);
  });
  if (!rest_ && left != 0) {
    throw Fault("the chances do not sum to 1 modulo " + std::to_string(prime) +
                ". List every outcome, or end with next.otherwise(state)");
  }
  met_doubtful_edge_ = met_doubtful_edge_ || (doubts_rest && left == 0);
  return constants_.residue(left, prime, doubts_rest);
}

PROBDP_COMPILED_ONCE std::span<const RowBuilder::RangeEdge> RowBuilder::ranges() const {
  return ranges_;
}

}  // namespace probdp::detail
