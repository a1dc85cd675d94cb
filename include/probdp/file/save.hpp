#pragma once

#include "probdp/engine/problems.hpp"

namespace probdp {
namespace detail {

/// Returns what the user should know of the file.
std::vector<std::string> save_problem(const Problem& problem, const std::string& path);

}  // namespace detail

/// Writes every reachable state to a .csv or .drn file with exact numbers, or a diagram to a .dot
/// file; whole or not at all. Linear in the transitions, times any step limit. See docs/files.md.
template <detail::ModelClass M>
void save_model(const M& model, const std::string& path, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    detail::save_problem(detail::problem_for_search(model, options), path);
  }
}

}  // namespace probdp
