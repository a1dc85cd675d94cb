#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/small_fraction.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/verify/comparison.hpp"

namespace probdp::detail {

inline const Rational* exact_in(const Item& item) { return std::get_if<Rational>(&item.number); }

/// "R stands for p/q", unless there is no small fraction, or it is R itself.
inline std::string fraction_behind(std::uint64_t residue, std::uint64_t prime) {
  const std::optional<Rational> fraction = small_fraction(residue, prime);
  if (!fraction || *fraction == residue) return {};
  return std::to_string(residue) + " stands for " + fraction->str();
}

inline Comparison compare_residues(std::uint64_t claim, std::uint64_t truth, std::uint64_t prime) {
  if (claim == truth) return {.accepted = true};
  const std::string claimed = fraction_behind(claim, prime);
  const std::string wanted = fraction_behind(truth, prime);
  if (claimed.empty() && wanted.empty()) return {};
  const char* joint = claimed.empty() || wanted.empty() ? "" : ", and ";
  return {.remark = "modulo " + std::to_string(prime) + ", " + claimed + joint + wanted};
}

/// Whether the value has that residue, as far as small fractions show.
inline bool has_residue(const Item& truth, std::uint64_t residue, std::uint64_t prime) {
  if (const Rational* exact = exact_in(truth))
    return denominator(*exact) % prime != 0 && residue_of(*exact, prime) == residue;
  const std::optional<Rational> fraction = small_fraction(residue, prime);
  if (!fraction) return false;
  if (const auto* other = std::get_if<Residue>(&truth.number))
    return small_fraction(other->value, truth.prime) == fraction;
  const Estimate bounds = as_estimate(truth.number);
  return may_enclose(bounds.lower, bounds.upper, *fraction);
}

/// For a wrong claim that is right modulo a contest's prime, which the judging did not name.
inline std::string remark_on_other_prime(const Item& claim, const Item& truth) {
  const Rational* whole = exact_in(claim);
  if (whole == nullptr || denominator(*whole) != 1 || *whole < 0) return {};
  for (const std::uint64_t prime : {998'244'353U, 1'000'000'007U}) {
    if (*whole >= prime || !has_residue(truth, whole->convert_to<std::uint64_t>(), prime)) continue;
    return "it is the value modulo " + std::to_string(prime) +
           "; if that is meant, name that prime, " + worded("in Modular<P>", "with --mod P");
  }
  return {};
}

/// A plain integer counts as a residue, but only from 0 to below the prime, as contests ask.
inline Comparison compare_with_residue(const Item& claim, const Item& truth) {
  const std::uint64_t prime = truth.prime;
  const std::uint64_t wanted = std::get<Residue>(truth.number).value;
  const std::string range = "a whole number from 0 to " + std::to_string(prime - 1);
  if (claim.kind == Item::Kind::residue) {
    if (claim.prime == prime)
      return compare_residues(std::get<Residue>(claim.number).value, wanted, prime);
    throw Error("the claim is modulo " + std::to_string(claim.prime) + " and the value modulo " +
                std::to_string(prime) + "; use one prime for both");
  }
  if (claim.kind != Item::Kind::whole) return {.remark = "a residue is " + range};
  const Rational& whole = *exact_in(claim);
  if (whole == wanted) return {.accepted = true};
  const std::uint64_t reduced = residue_of(whole, prime);
  if (reduced == wanted)
    return {.remark = "it is right modulo the prime, but was not reduced to " + range};
  if (std::string remark = remark_on_other_prime(claim, truth); !remark.empty())
    return {.remark = std::move(remark)};
  if (whole != reduced)
    return {.remark = "a residue is " + range + "; look for an overflow, or a missing reduction"};
  return compare_residues(reduced, wanted, prime);
}

inline Comparison compare_residue_with_real(const Item& claim, const Item& truth) {
  if (const Rational* exact = exact_in(truth)) {
    return compare_residues(std::get<Residue>(claim.number).value, residue_of(*exact, claim.prime),
                            claim.prime);
  }
  throw Error("a residue cannot be compared with a value in floating point; solve in Modular<" +
              std::to_string(claim.prime) + ">");
}

/// Whether the tolerance applies. Two whole numbers must be equal, as they may be counts.
inline bool is_approximate(const Item& claim, const Item& truth, const Leniency& leniency) {
  if (truth.kind == Item::Kind::decimal) return true;
  if (truth.kind != Item::Kind::fraction || !leniency.covers_fractions) return false;
  if (claim.kind == Item::Kind::whole) return denominator(*exact_in(truth)) != 1;
  return claim.kind == Item::Kind::decimal;
}

/// An exact claim is rounded far more finely than the truth is known.
inline Wide point_of(const Item& claim, const Item& truth) {
  const auto* estimate = std::get_if<Estimate>(&truth.number);
  if (exact_in(claim) == nullptr || estimate == nullptr) return as_estimate(claim.number).value;
  return {*exact_in(claim), estimate->lower.bits() + bits_for_fractions, MPFR_RNDN};
}

inline std::optional<Comparison> compare_reals(const Item& claim, const Item& truth,
                                               const Leniency& leniency) {
  const Wide point = point_of(claim, truth);
  const bool both_exact = exact_in(claim) != nullptr && exact_in(truth) != nullptr;
  Comparison found{.is_approximate = is_approximate(claim, truth, leniency),
                   .error = both_exact ? discrepancy(*exact_in(claim), *exact_in(truth))
                                       : discrepancy(point, truth.number)};
  if (found.is_approximate) {
    const std::optional<bool> within = is_within(leniency.tolerance, point, truth.number);
    if (!within) return std::nullopt;
    found.accepted = *within;
  } else {
    found.accepted = both_exact ? *exact_in(claim) == *exact_in(truth)
                                : point.finite() && point.to_rational() == *exact_in(truth);
  }
  if (!found.accepted) found.remark = remark_on_other_prime(claim, truth);
  return found;
}

PROBDP_COMPILED_ONCE std::optional<Comparison> compare_items(const Item& claim, const Item& truth,
                                                             const Leniency& leniency) {
  if (claim.kind == Item::Kind::word || truth.kind == Item::Kind::word)
    return Comparison{.accepted = claim.word == truth.word};
  const int infinite = infinite_sign(truth.number);
  const bool is_of_residues = claim.kind == Item::Kind::residue || truth.prime != 0;
  if (is_of_residues && (infinite != 0 || infinite_sign(claim.number) != 0))
    return Comparison{.accepted = infinite_sign(claim.number) == infinite};
  if (truth.kind == Item::Kind::residue) return compare_with_residue(claim, truth);
  if (claim.kind == Item::Kind::residue) return compare_residue_with_real(claim, truth);
  // As a decimal, an infinity is compared without being asked for a fraction that it lacks.
  return compare_reals(claim, infinite != 0 ? Item{.number = truth.number} : truth, leniency);
}

PROBDP_COMPILED_ONCE void reject_undecided_claim(const Item& truth) {
  throw Error(range_text(as_estimate(truth.number)) +
              ", which cannot judge the claim; allow a larger tolerance, or solve exactly. " +
              remedy_for_truncation());
}

PROBDP_COMPILED_ONCE Comparison decide(const Item& claim, const Item& truth,
                                       const Leniency& leniency) {
  std::optional<Comparison> found = compare_items(claim, truth, leniency);
  if (!found) reject_undecided_claim(truth);
  return std::move(*found);
}

PROBDP_COMPILED_ONCE Discrepancy error_of(const Comparison& comparison) {
  return comparison.error.value_or(comparison.accepted ? Discrepancy{} : infinite_discrepancy);
}

}  // namespace probdp::detail
