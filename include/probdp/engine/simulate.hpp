#pragma once

#include "probdp/engine/problems.hpp"

namespace probdp {

struct Sampling {
  std::uint64_t seed = 1;
  /// 0 means up to a million, as many as fit in about ten million steps.
  std::uint64_t runs = 0;
};

/// An estimate, not a bound.
struct Simulation {
  double value = 0;  ///< The mean of the runs.
  /// An interval that holds the true value with about this confidence. It allows for an outcome too
  /// rare to have been seen, but only one of a size like those that were.
  double low = 0;
  double high = 0;
  double confidence = 0.999;
  std::uint64_t runs = 0;
};

namespace detail {

Simulation simulate_problem(const Problem& problem, const Sampling& sampling);

}  // namespace detail

/// Estimates the value from random runs. The same seed gives the same result. Throws `LimitError`
/// if a run takes ten million steps.
template <detail::ModelClass M>
Simulation simulate(const M& model, const Options& options = {}, const Sampling& sampling = {}) {
  if constexpr (detail::check_chain<M>()) {
    return detail::simulate_problem(detail::problem_for_search(model, options), sampling);
  } else {
    return {};
  }
}

}  // namespace probdp
