// An answer to a fixed number of decimal places, with every digit proven.
#pragma once

#include "probdp/number/wording.hpp"
#include "probdp/verify/truth.hpp"

namespace probdp::detail::judge {

/// The bounds of a number in units of its last decimal place, plus a half. So rounding it is taking
/// the floor, a half goes away from zero, and each rounding boundary is a whole number.
class Rounding {
 public:
  Rounding(const Answer& number, int decimals) : decimals_(decimals) {
    const Rational scale = pow(Integer(10), static_cast<unsigned>(decimals));
    if (const auto* exact = std::get_if<Rational>(&number)) {
      is_negative_ = *exact < 0;
      lower_ = upper_ = abs(*exact) * scale + Rational(1, 2);
      return;
    }
    const auto& estimate = std::get<Estimate>(number);
    is_negative_ = estimate.value < 0.0;
    // As a fraction, a bound such as 1e-9999999 would be huge, and it rounds as 0 does.
    const Wide negligible = ldexp(Wide(1.0), -4L * decimals - 128);
    const Wide least = estimate.least_size();
    lower_ = (least < negligible ? Wide() : least).to_rational() * scale + Rational(1, 2);
    upper_ = std::max(estimate.greatest_size(), negligible).to_rational() * scale + Rational(1, 2);
  }

  /// Whether all numbers within the bounds round alike.
  bool is_decided() const { return floor_of(lower_) == floor_of(upper_); }

  /// Whether the bounds are so close that at most the direction of rounding is in doubt.
  bool is_sharp() const { return upper_ - lower_ < least_margin(); }

  std::string text() const { return text_of(floor_of(upper_)); }

  /// The two ways that a program could round it, if it lies so near a boundary. That program may be
  /// off by this share of the number.
  std::optional<std::array<std::string, 2>> close_call(const Rational& relative_error) const {
    const Rational margin = std::max(upper_ * relative_error, least_margin());
    const Integer below = floor_of(lower_ - margin);
    const Integer above = floor_of(upper_ + margin);
    if (below == above) return std::nullopt;
    return std::array{text_of(below), text_of(above)};
  }

 private:
  /// A correct program may stop refining five places beyond those that it prints.
  static Rational least_margin() { return {1, 100'000}; }

  /// Of a number above 0.
  static Integer floor_of(const Rational& x) { return numerator(x) / denominator(x); }

  std::string text_of(const Integer& units) const {
    const auto places = static_cast<std::size_t>(decimals_);
    std::string text = units.str();
    if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
    if (places > 0) text.insert(text.size() - places, 1, '.');
    return is_negative_ && units != 0 ? '-' + text : text;
  }

  int decimals_;
  bool is_negative_ = false;
  Rational lower_;
  Rational upper_;
};

/// Solves again until the digits are decided. No bounds can decide them for a number that lies on a
/// boundary, so in the end it is enough that they are sharp. The item is finite.
inline Rounding proven_rounding(Truth& truth, std::size_t place, int decimals) {
  if (truth[place].is_bare) truth.narrow(place);
  while (as_estimate(truth[place].number).width().finite()) {
    Rounding rounding(truth[place].number, decimals);
    if (rounding.is_decided()) return rounding;
    if (truth.narrow(place)) continue;
    if (rounding.is_sharp()) return rounding;
    break;
  }
  throw Error(range_text(as_estimate(truth[place].number)) + ", which does not prove " +
              std::to_string(decimals) + " decimals; give fewer --decimals. " +
              remedy_for_truncation());
}

}  // namespace probdp::detail::judge
