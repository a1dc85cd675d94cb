#pragma once

#include <ostream>

#include "probdp/engine/problems.hpp"
#include "probdp/io/decimal.hpp"
#include "probdp/solve/explorer.hpp"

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

inline std::ostream& operator<<(std::ostream& out, const Finding& finding) {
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

inline std::ostream& operator<<(std::ostream& out, const ModelCheck& check) {
  for (const Finding& finding : check.findings) out << finding;
  return check.ok() ? out << "no mistake found in " << check.states << " states\n" : out;
}

namespace detail {

/// Where transitions depend on the step, a state is looked at for each step that reaches it.
class ModelChecker {
 public:
  ModelChecker(const Problem& problem, std::uint64_t most_states)
      : view_(*problem.source, {.question = problem.question}),
        steps_(problem.steps()),
        most_(most_states),
        explorer_(view_, steps_, problem.options, false, most_states) {}

  ModelCheck run() {
    guarded(Explorer::no_entry, [&] { look_for_dust(Explorer::no_entry, explorer_.start()); });
    std::uint32_t next = 0;
    for (; next < explorer_.size() && explorer_.size() <= most_; ++next) {
      guarded(next, [&] { look_at(next); });
    }
    for (std::uint32_t i = 0; i < next; ++i) guarded(i, [&] { look_again(i); });
    if (next < explorer_.size()) {
      report_growth();
    } else if (!steps_ && std::ranges::none_of(report_.findings, &Finding::fatal)) {
      find_unabsorbed();
    }
    report_.states = explorer_.size();
    return std::move(report_);
  }

 private:
  void add(Finding::Kind kind, std::uint32_t at, std::string message) {
    if (std::ranges::count(report_.findings, kind, &Finding::kind) != 0) return;
    std::vector<std::string> path;
    for (const Node state : explorer_.path_to(at)) path.push_back(view_.name(state));
    report_.findings.push_back({kind, path.empty() ? "" : path.back(), path, std::move(message)});
  }

  void guarded(std::uint32_t at, auto action) {
    try {
      action();
    } catch (const Cancelled&) {
      throw;
    } catch (const LimitError&) {
      throw;
    } catch (const Error& error) {
      add(Finding::Kind::bad_state, at, error.what());
    }
  }

  /// It does not depend on the order of the edges in a row.
  static std::uint64_t digest_of(const Rows& rows) {
    std::uint64_t digest = 0;
    for (const Row& row : rows.rows) {
      digest = mix(digest, row.reward);
      for (const Edge& edge : rows.edges_of(row)) digest += mix(mix(0, edge.target), edge.chance);
      rows.for_each_edge_reward(
          row, [&](Edge edge, Id reward) { digest += mix(mix(1, edge.target), reward); });
    }
    return digest;
  }

  void look_at(std::uint32_t i) {
    const Node state = explorer_[i].state;
    if (explorer_.stops(i)) {
      view_.payoff(state);
      return;
    }
    const Rows& rows = explorer_.expand(i);
    digests_[i] = digest_of(rows);
    look_for_dust(i, rows);
    if (!steps_) {
      for (const Edge& edge : rows.edges) links_.emplace_back(edge.target, state);
    }
    explorer_.other_bytes = digests_.bytes() + vector_bytes(links_);
    look_again(i);
  }

  void look_for_dust(std::uint32_t i, const Rows& rows) {
    if (!rows.dust) return;
    const Edge edge = rows.edges[*rows.dust];
    const Wide chance(view_.constants().exact(edge.chance), 53, MPFR_RNDN);
    add(Finding::Kind::rounding_dust, i,
        (i == Explorer::no_entry ? "in starts()" : "state " + view_.name(explorer_[i].state)) +
            ": otherwise() leads to " + view_.name(edge.target) + " with the chance " +
            decimal(chance, 2) +
            ", which is only what rounding left of the other chances. It still counts as a "
            "transition. Write them as Ratio{3, 10} or 0.3_p, or leave out otherwise()");
  }

  void look_again(std::uint32_t i) {
    if (!digests_[i] || digest_of(explorer_.read(i)) == digests_[i]) return;
    add(Finding::Kind::inconsistent, i,
        "state " + view_.name(explorer_[i].state) +
            ": two calls gave different transitions or rewards. List every outcome with its chance "
            "in place of drawing one at random, and keep all that changes in the State");
  }

  void report_growth() {
    const Explorer::Entry last = explorer_[explorer_.size() - 1];
    if (steps_ || view_.shape().cells != 0) return;  // then the model is large, but it ends
    add(Finding::Kind::keeps_growing, explorer_.size() - 1,
        "the states keep growing: there are over " + std::to_string(most_) + ", such as " +
            view_.name(last.state) + " after " + std::to_string(last.step) +
            " steps. Unless the model is just large, cap the part of the State that grows, make "
            "such states absorbing, or set steps or negligible");
  }

  void find_unabsorbed() {
    Table<std::uint8_t> marks;
    for (std::size_t i = 0; i < links_.size(); ++i) {  // grows as the ranges are taken apart
      const Node sum = links_[i].first;
      if (!is_sum(sum) || std::exchange(marks[sum], 1) != 0) continue;
      for (const Node child : view_.children(sum)) links_.emplace_back(child, sum);
    }

    std::vector<Node> pending;
    for (std::uint32_t i = 0; i < explorer_.size(); ++i) {
      if (!digests_[i]) pending.push_back(explorer_[i].state);
    }
    marks = ancestors(std::move(links_), std::move(pending));
    std::uint32_t stuck = 0;
    while (stuck < explorer_.size() && marks[explorer_[stuck].state] != 0) ++stuck;
    if (stuck == explorer_.size()) return;
    add(Finding::Kind::never_absorbed, stuck,
        "state " + view_.name(explorer_[stuck].state) +
            " can never be absorbed, so a run that gets there never stops and is paid nothing. If "
            "the process ends there, make absorbing() true; if not, look for a missing transition");
  }

  View view_;
  std::optional<std::int64_t> steps_;
  std::uint64_t most_;
  Explorer explorer_;
  Table<std::optional<std::uint64_t>> digests_;  // of the rows of each entry that was expanded
  Links links_;
  ModelCheck report_;
};

}  // namespace detail

/// Looks for the classic mistakes in up to a million states (`Options::max_states`), and throws on
/// none.
template <detail::ModelClass M>
ModelCheck check_model(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    const auto problem = detail::problem_for_search(model, options);
    return detail::ModelChecker(problem, options.max_states != 0 ? options.max_states : 1'000'000)
        .run();
  } else {
    return {};
  }
}

}  // namespace probdp
