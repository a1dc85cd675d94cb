// What the errors of many tests suggest. A wrong hint costs more than none, so each must be plain.
#pragma once

#include <span>

#include "probdp/judge/outcome.hpp"

namespace probdp::detail::judge {

/// Empty unless one explanation fits every wrong token, in more digits than chance would give.
inline std::string precision_hint(const Clues& clues, const Settings& settings) {
  constexpr long fewest_digits = 3;
  const auto is_plain = [](const Evidence& x) { return x.fits && x.digits >= fewest_digits; };
  if (is_plain(clues.cut_short)) {
    return "too few digits are printed: each wrong number is right as far as it goes. Print " +
           std::to_string(settings.ample_decimals()) +
           " decimals or, if the problem allows a larger error, give --tolerance";
  }
  if (!is_plain(clues.single_precision)) return {};
  return "each wrong number is a float, which holds only 7 digits; use double";
}

/// Kendall's rank correlation of the errors with the order of the tests: 1 if they always rise,
/// and near 0 if they are at random.
inline double tendency_to_rise(std::span<const Measures> tests) {
  double rises = 0;
  double pairs = 0;
  for (std::size_t later = 1; later < tests.size(); ++later) {
    for (const Measures& earlier : tests.first(later)) {
      if (earlier.test.size == tests[later].test.size) continue;
      ++pairs;
      if (earlier.error != tests[later].error) rises += earlier.error < tests[later].error ? 1 : -1;
    }
  }
  return pairs == 0 ? 0 : rises / pairs;
}

inline double median_error(std::span<const Measures> tests) {
  std::vector<double> errors;
  for (const Measures& test : tests) errors.push_back(*test.error);
  std::ranges::sort(errors);
  return errors[errors.size() / 2];
}

/// The tests are in order of size. Empty unless the error plainly grows with that.
inline std::string growth_hint(std::vector<Measures> tests, const Settings& settings) {
  // An error of 0 mostly means a trivial test, which says nothing of its size.
  std::erase_if(tests, [](const Measures& test) { return test.error.value_or(0) == 0; });
  constexpr std::size_t fewest_tests = 12;
  if (tests.size() < fewest_tests) return {};

  // For n errors at random the tendency has a deviation of about 2 / (3 sqrt(n)). Ask for three.
  const double least_tendency = 2 / std::sqrt(static_cast<double>(tests.size()));
  constexpr double least_growth = 2.5;  // an error that is proportional to the size has 5
  // Far below the tolerance, growth is the harmless rounding that any program has.
  const double least_error = settings.tolerance() / 1000;
  const std::span small = std::span(tests).first(tests.size() / 3);
  const std::span large = std::span(tests).last(tests.size() / 3);
  const bool grows = tendency_to_rise(tests) >= least_tendency &&
                     median_error(large) >= least_growth * median_error(small) &&
                     median_error(large) >= least_error;
  if (!grows) return {};
  return "the error grows with the size, from about " + decimal(median_error(small), 1) +
         " up to size " + std::to_string(small.back().test.size) + " to about " +
         decimal(median_error(large), 1) + " from size " + std::to_string(large.front().test.size) +
         ". Look for rounding that piles up, as in float or in a subtraction, or for a limit or a "
         "cut-off that large tests pass";
}

}  // namespace probdp::detail::judge
