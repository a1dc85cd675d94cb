// What a run of the judge is asked to do, and which tests that means.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "probdp/verify/comparison.hpp"

namespace probdp::detail::judge {

struct Settings {
  /// The judge's own name, as it was typed.
  std::string name;
  /// The flags that bear on a verdict, as they were typed.
  std::vector<std::string> verdict_flags = {};

  int tests = 200;
  int max_size = 100;
  std::uint64_t seed = 1;
  /// Asks for the one test that has this size, and `seed` as its own.
  std::optional<int> size = std::nullopt;
  int jobs = 1;

  Leniency leniency = {.tolerance = Tolerance::as_judges(1e-9), .covers_fractions = false};
  double seconds = 5;
  /// The program to judge, and its arguments.
  std::vector<std::string> solution = {};

  /// Where to write the tests, in place of judging.
  std::optional<std::string> folder = std::nullopt;
  std::optional<int> decimals = std::nullopt;

  double tolerance() const { return leniency.tolerance.absolute; }

  /// The decimal places that the tolerance reaches: 6 for 1e-6.
  int tolerated_decimals() const {
    constexpr int for_no_tolerance = 17;
    if (tolerance() == 0) return for_no_tolerance;
    return static_cast<int>(std::max(0L, -leading_power(tolerance())));
  }

  /// With so many, rounding uses up only a thousandth of the tolerance.
  int ample_decimals() const { return tolerated_decimals() + 3; }
};

/// All that a test depends on.
struct TestId {
  std::uint64_t seed = 0;
  int size = 0;
  /// Its place in a list of tests, from 1. This only names it.
  int number = 1;
};

/// So many tests whose sizes rise evenly from 1 to `max_size`. Each `series` has seeds of its own.
inline std::vector<TestId> growing_tests(int count, int max_size, std::uint64_t series) {
  std::mt19937_64 seeds(series);
  constexpr std::uint64_t short_enough_to_type = 1'000'000'000;
  std::vector<TestId> tests;
  for (int number = 1; number <= count; ++number) {
    const auto size = static_cast<int>((std::int64_t{number} * max_size + count - 1) / count);
    tests.push_back({seeds() % short_enough_to_type, size, number});
  }
  if (count > 1) tests.front().size = 1;
  return tests;
}

inline std::vector<TestId> planned_tests(const Settings& settings) {
  if (settings.size) return {{settings.seed, *settings.size}};
  return growing_tests(settings.tests, settings.max_size, settings.seed);
}

}  // namespace probdp::detail::judge
