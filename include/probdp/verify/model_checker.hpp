#pragma once

#include "probdp/io/decimal.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/explorer.hpp"
#include "probdp/verify/model_check.hpp"

namespace probdp::detail {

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
    const Wide chance(view_.constants().middle(edge.chance), 53, MPFR_RNDN);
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
            "such states absorbing, or set " +
            option_name("steps") + " or " + option_name("negligible"));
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
            "the process ends there, make it absorbing; if not, look for a missing transition. "
            "Ignore this if it is meant to go on, as for the long run or a discount");
  }

  View view_;
  std::optional<std::int64_t> steps_;
  std::uint64_t most_;
  Explorer explorer_;
  Table<std::optional<std::uint64_t>> digests_;  // of the rows of each entry that was expanded
  Links links_;
  ModelCheck report_;
};

}  // namespace probdp::detail
