// Checks the chances that a model gives for one state, and makes them sum to exactly 1.
#pragma once

#include <optional>
#include <string>

#include "probdp/number/build.hpp"
#include "probdp/source/range.hpp"
#include "probdp/source/rows.hpp"

namespace probdp::detail {

/// A fault in what a model gave. Whoever knows the state catches it and puts the name in front.
class Fault : public Error {
 public:
  using Error::Error;
};

/// Usage: add edges to the Rows and ranges here, then `settle`. Chances are positive.
class RowBuilder {
 public:
  struct RangeEdge {
    Range range;
    Id chance = Constants::zero;  // of the whole range until `settle`, then of each state in it
  };

  explicit RowBuilder(Constants& constants) : constants_(constants) {}

  void begin(Rows& rows);

  void add_zero() { ++zeros_; }

  void add_range(const Range& range, Id total);
  /// The row has an otherwise(). Its caller adds the edge, if `settle` leaves it a chance.
  void expect_rest();

  /// With their chances for each state, once the row is settled. The caller adds their edges.
  std::span<const RangeEdge> ranges() const;

  /// Whether the bounds or the residue of a chance have left it open if its edge is there at all.
  bool met_doubtful_edge() const { return met_doubtful_edge_; }

  /// Returns the chance that is left for otherwise().
  Id settle(bool exact_only);

 private:
  using Kind = Constant::Kind;

  /// What kinds of chance a row has, and their sums.
  struct Tally;

  template <class Visit>
  void for_each_chance(Visit visit);

  double slack(const Tally& tally) const;

  /// The next edge is that of otherwise().
  void note_dust();

  void spread_ranges();
  bool settle_ratios(const Tally& tally, Id& left);
  bool settle_reals(const Tally& tally, Id& left);

  /// Any mix of types, and every row that is wrong.
  Id settle_rationals(const Tally& tally);

  /// Each chance becomes its share of the sum, whatever that is within its bounds.
  Id settle_bounds(const Tally& tally);
  [[noreturn]] static void reject_sum(const Rational& sum);
  Id settle_residues(std::uint64_t prime);

  Constants& constants_;
  Rows* rows_ = nullptr;
  std::size_t first_ = 0;
  std::size_t zeros_ = 0;
  bool rest_ = false;
  bool met_doubtful_edge_ = false;
  std::vector<RangeEdge> ranges_;
};

}  // namespace probdp::detail
