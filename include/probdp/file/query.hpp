#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probdp/model/trait.hpp"

namespace probdp {

/// How to read a file, and what its model's value is to be. Names are of states or of labels.
struct Query {
  enum class Ask : std::uint8_t {
    chance,  ///< A payoff of 1 at the target.
    steps,   ///< A reward of 1 for each step. Solve it under `must_stop`.
    reward,  ///< The file's rewards. Solve it under `must_stop`.
    share,   ///< A payoff of 1 at the target, which here stops nothing.
    total,   ///< The file's rewards, of runs that need not stop or reach the target.
  };

  Ask ask = Ask::chance;
  /// One state, or several with their chances, as in "A=0.3,B=0.7". Empty means the file's initial
  /// state, or else its first.
  std::string start = {};
  /// Both stop the run. A state in both is a target.
  std::vector<std::string> target = {};
  std::vector<std::string> avoid = {};
  /// Which reward structure or column, if the file has several.
  std::string reward = {};
  /// For a decision process.
  std::optional<Objective> objective = std::nullopt;
  /// Divide each row by its sum, whatever that is.
  bool normalize = false;
  /// Each column of a matrix, not each row, holds the chances from one state.
  bool by_columns = false;
  /// The most memory for the file's contents. 0 means half of what the process may have.
  std::uint64_t max_bytes = 0;
  /// The start counts as a target only when the run comes back to it. With no `target`, it is the
  /// target.
  bool returns = false;
  /// Each line of the file is one observed run, and the chances are counted from them.
  bool sequences = false;
  /// A name that iconv knows. Empty means UTF-8, UTF-16 or Windows-1252.
  std::string encoding = {};
};

namespace detail {

struct Start {
  std::uint32_t state;
  Rational chance;
};

inline bool has_target(const Query& query) { return !query.target.empty() || query.returns; }

/// Then a run that ends anywhere else counts as one that never stops.
inline bool counts_until_target(const Query& query) {
  return has_target(query) && (query.ask == Query::Ask::steps || query.ask == Query::Ask::reward);
}

constexpr bool asks_for_rewards(Query::Ask ask) {
  return ask == Query::Ask::reward || ask == Query::Ask::total;
}

}  // namespace detail
}  // namespace probdp
