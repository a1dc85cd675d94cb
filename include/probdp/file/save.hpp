#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/file/query.hpp"

namespace probdp {
namespace detail {

class Network;

enum class SavedFormat : std::uint8_t { csv, drn, dot };

/// By its ending. Throws if that is none of them.
SavedFormat saved_format(const std::string& path);

/// These return what the user should know of the file. The second writes no diagram.
std::vector<std::string> save_problem(const Problem& problem, const std::string& path);
std::vector<std::string> save_network(const Network& network, const Query& query,
                                      const std::string& path);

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
