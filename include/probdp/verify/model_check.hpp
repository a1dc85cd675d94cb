#pragma once

#include <ostream>

#include "probdp/engine/problems.hpp"

namespace probdp {

/// Something that looks wrong with a model.
struct Finding {
  enum class Kind : std::uint8_t {
    bad_state,       ///< Its chances are not a distribution, it is outside the box, or the like.
    inconsistent,    ///< Two calls gave different transitions.
    never_absorbed,  ///< No absorbing state can follow it. Legal, but seldom meant.
    keeps_growing,   ///< The search gave up. Legal for a large model.
    rounding_dust,   ///< Its otherwise() gets only what rounding left. Legal, but seldom meant.
  };

  Kind kind = Kind::bad_state;
  std::string state;
  std::vector<std::string> path;  ///< A shortest one, from a start to the state.
  std::string message;            ///< What is wrong, and what to do.

  /// Whether no answer for the model can be trusted.
  bool fatal() const { return kind == Kind::bad_state || kind == Kind::inconsistent; }
};

/// At most one finding of each kind, the nearest to the start. Print it with `<<`.
struct ModelCheck {
  std::vector<Finding> findings;
  std::uint64_t states = 0;  ///< How many were looked at.

  bool ok() const { return findings.empty(); }
};

std::ostream& operator<<(std::ostream& out, const Finding& finding);
std::ostream& operator<<(std::ostream& out, const ModelCheck& check);

namespace detail {

ModelCheck check_problem(const Problem& problem, std::uint64_t most_states);

}  // namespace detail

/// Looks for the classic mistakes in up to a million states (`Options::max_states`), and throws on
/// none.
template <detail::ModelClass M>
ModelCheck check_model(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    const auto problem = detail::problem_for_search(model, options);
    return detail::check_problem(problem, options.max_states != 0 ? options.max_states : 1'000'000);
  } else {
    return {};
  }
}

}  // namespace probdp
