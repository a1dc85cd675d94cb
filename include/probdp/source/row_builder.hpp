// Checks the chances that a model gives for one state, and makes them sum to exactly 1.
#pragma once

#include <charconv>
#include <optional>
#include <string>

#include "probdp/number/build.hpp"
#include "probdp/source/chance_sum.hpp"
#include "probdp/source/rows.hpp"
#include "probdp/source/sum_nodes.hpp"

namespace probdp::detail {

/// A fault in what a model gave. Whoever knows the state catches it and puts the name in front.
class Fault : public Error {
 public:
  using Error::Error;
};

inline std::string with_decimal(const Rational& x) {
  std::array<char, 32> text{};
  std::to_chars(text.begin(), text.end() - 1, Wide(x, 53, MPFR_RNDN).to<double>());
  const std::string decimal = text.data();
  std::string fraction = brief(x);
  if (denominator(x) == 1) return fraction;
  return fraction.size() > 24 ? decimal : fraction + " (" + decimal + ")";
}

/// Usage: add edges to the Rows and ranges here, then `settle`. Chances are positive.
class RowBuilder {
 public:
  /// How far floating-point chances may miss 1, for each of them.
  static constexpr double slack_per_chance = 0x1p-50;

  struct RangeEdge {
    Range range;
    Id chance = Constants::zero;  // of the whole range until `settle`, then of each state in it
  };

  explicit RowBuilder(Constants& constants) : constants_(constants) {}

  void begin(Rows& rows) {
    rows_ = &rows;
    first_ = rows.edge_count();
    zeros_ = 0;
    rest_ = false;
    ranges_.clear();
  }

  void add_zero() { ++zeros_; }

  void add_range(const Range& range, Id total) { ranges_.push_back({range, total}); }
  /// The row has an otherwise(). Its caller adds the edge, if `settle` leaves it a chance.
  void expect_rest() {
    if (rest_) throw Fault("next.otherwise is called twice; only one state can take what is left");
    rest_ = true;
  }

  /// With their chances for each state, once the row is settled. The caller adds their edges.
  std::span<const RangeEdge> ranges() const { return ranges_; }

  /// Returns the chance that is left for otherwise().
  Id settle(bool exact_only) {
    Tally tally;
    for_each_chance([&](Id id, std::uint64_t /*width*/) { tally.add(constants_[id]); });
    if (tally.floating && exact_only) {
      throw Fault(
          "a chance is in floating point, so it is already rounded and no exact answer follows. "
          "Write it as Ratio{1, 10}, 0.1_p or a Rational");
    }
    Id left = Constants::zero;
    if (tally.prime != 0) {
      left = settle_residues(tally.prime);
    } else if (!settle_ratios(tally, left) && !settle_reals(tally, left)) {
      left = settle_rationals(tally);
    }
    return left;
  }

 private:
  using Kind = Constant::Kind;

  struct Tally {
    RatioSum ratios;
    RealSum reals;
    std::size_t count = 0;
    std::size_t ratio_count = 0;
    std::size_t real_count = 0;
    bool floating = false;
    std::uint64_t prime = 0;

    void add(const Constant& x) {
      ++count;
      if (x.kind == Kind::ratio) {
        ++ratio_count;
        ratios.add({x.whole(0), x.whole(1)});
        return;
      }
      floating = floating || x.floating();
      if (x.kind == Kind::residue) prime = x.words[1];
      if (x.kind != Kind::real) return;
      ++real_count;
      reals.add(x.real(0));
    }
  };

  void for_each_chance(auto visit) {
    for (std::size_t e = first_; e < rows_->edges.size(); ++e) visit(rows_->edges[e].chance, 1);
    for (RangeEdge& edge : ranges_) visit(edge.chance, edge.range.run.width);
  }

  double slack(const Tally& tally) const {
    return tally.floating ? static_cast<double>(tally.count + zeros_) * slack_per_chance : 0;
  }

  /// The next edge is that of otherwise().
  void note_dust() { rows_->dust = rows_->edge_count(); }

  void spread_ranges() {
    for (RangeEdge& edge : ranges_) {
      const Constant total = constants_[edge.chance];
      std::int64_t den = 0;
      const bool fits = total.kind == Kind::ratio &&
                        !__builtin_mul_overflow(total.whole(1), edge.range.run.width, &den);
      edge.chance = fits ? constants_.ratio({total.whole(0), den})
                         : constants_.big(constants_.exact(edge.chance) / edge.range.run.width);
    }
  }

  bool settle_ratios(const Tally& tally, Id& left) {
    const auto [num, den] = tally.ratios.sum();
    if (tally.ratio_count != tally.count || !tally.ratios.is_exact()) return false;
    if (rest_ ? num > den : num != den) return false;
    left = constants_.ratio({den - num, den});
    spread_ranges();
    return true;
  }

  bool settle_reals(const Tally& tally, Id& left) {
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

  /// Any mix of types, and every row that is wrong.
  Id settle_rationals(const Tally& tally) {
    Rational sum;
    for_each_chance([&](Id id, std::uint64_t /*width*/) { sum += constants_.exact(id); });
    Id left = Constants::zero;
    if (rest_ && sum < 1) {
      left = constants_.big(1 - sum);
      if (tally.floating && 1 - sum <= Rational(slack(tally))) note_dust();
    } else if (abs(sum - 1) > Rational(slack(tally))) {
      throw Fault("the chances sum to " + with_decimal(sum) + ", not 1. " +
                  (sum > 1 ? "Lower them, or look for an outcome that is listed twice"
                           : "List every outcome: send what is left, such as an illegal move, to "
                             "an absorbing state with next.otherwise(state)"));
    } else if (sum != 1) {
      for_each_chance([&](Id& id, std::uint64_t /*width*/) {
        id = constants_.big(constants_.exact(id) / sum);
      });
    }
    spread_ranges();
    return left;
  }

  Id settle_residues(std::uint64_t prime) {
    std::uint64_t left = 1;
    for_each_chance([&](Id& id, std::uint64_t width) {
      const std::uint64_t total = constants_.residue_modulo(id, prime);
      left = add_mod(left, negate_mod(total, prime), prime);
      if (width == 1) return;
      id = constants_.residue(multiply_mod(total, invert_mod(width % prime, prime), prime), prime);
    });
    if (!rest_ && left != 0) {
      throw Fault("the chances do not sum to 1 modulo " + std::to_string(prime) +
                  ". List every outcome, or end with next.otherwise(state)");
    }
    return constants_.residue(left, prime);
  }

  Constants& constants_;
  Rows* rows_ = nullptr;
  std::size_t first_ = 0;
  std::size_t zeros_ = 0;
  bool rest_ = false;
  std::vector<RangeEdge> ranges_;
};

}  // namespace probdp::detail
