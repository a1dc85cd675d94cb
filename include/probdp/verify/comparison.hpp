// The one rule for whether a claim agrees with the truth.
#pragma once

#include "probdp/verify/item.hpp"
#include "probdp/verify/reference.hpp"

namespace probdp::detail {

struct Leniency {
  Tolerance tolerance = {};
  /// A decimal may stand for a fraction too. Otherwise it must equal it.
  bool covers_fractions = true;
};

struct Comparison {
  bool accepted = false;
  /// The tolerance decided, and not equality.
  bool is_approximate = false;
  /// Absent for residues and words, which are no distance apart.
  std::optional<Discrepancy> error = std::nullopt;
  /// What else can be said of a wrong claim; often nothing.
  std::string remark = {};
};

/// The kind of the truth says how they are compared. Nothing if its bounds are too wide to tell.
std::optional<Comparison> compare_items(const Item& claim, const Item& truth,
                                        const Leniency& leniency);

[[noreturn]] void reject_undecided_claim(const Item& truth);

/// For a truth that cannot be made more precise.
Comparison decide(const Item& claim, const Item& truth, const Leniency& leniency);

/// Infinite for a wrong claim that is at no distance.
Discrepancy error_of(const Comparison& comparison);

}  // namespace probdp::detail
