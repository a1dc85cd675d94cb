#pragma once

#include "probdp/engine/problems.hpp"

namespace probdp {
namespace detail {

std::string draw_diagram(const Problem& problem);

}  // namespace detail

/// The states, actions and transitions, in DOT: render it with `dot -Tsvg`. Absorbing states have
/// two outlines. Throws `LimitError` beyond 500 states (`Options::max_states`).
template <detail::ModelClass M>
std::string state_diagram(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    return detail::draw_diagram(detail::problem_for_search(model, options));
  } else {
    return {};
  }
}

}  // namespace probdp
