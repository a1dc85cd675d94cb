#pragma once

#include "probdp/number/build.hpp"
#include "probdp/verify/model_check.hpp"
#include "probdp/verify/model_checker.hpp"

namespace probdp {

PROBDP_COMPILED_ONCE std::ostream& operator<<(std::ostream& out, const Finding& finding) {
  out << finding.message;
  const std::size_t size = finding.path.size();
  for (std::size_t i = 0; i < size; ++i) {
    if (i < 8 || i + 4 >= size) {
      out << (i == 0 ? "\n  a shortest path: " : " -> ") << finding.path[i];
    }
    if (i == 8 && size > 12) out << " -> (" << size - 12 << " more)";
  }
  return out << '\n';
}

PROBDP_COMPILED_ONCE std::ostream& operator<<(std::ostream& out, const ModelCheck& check) {
  for (const Finding& finding : check.findings) out << finding;
  return check.ok() ? out << "no mistake found in " << check.states << " states\n" : out;
}

}  // namespace probdp

namespace probdp::detail {

PROBDP_COMPILED_ONCE ModelCheck check_problem(const Problem& problem, std::uint64_t most_states) {
  return ModelChecker(problem, most_states).run();
}

}  // namespace probdp::detail
