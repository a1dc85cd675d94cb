#pragma once

#include <ostream>

#include "probdp/engine/session.hpp"

namespace probdp {

/// Something that looks wrong with a model.
struct Finding {
  enum class Kind : std::uint8_t {
    bad_state,       ///< Its chances are not a distribution, it is outside the box, or the like.
    inconsistent,    ///< Two calls gave different transitions.
    never_absorbed,  ///< No absorbing state can follow it. Legal, but seldom meant.
    keeps_growing,   ///< The search gave up. Legal for a large model.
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

/// A breadth-first search over every action. Where transitions depend on the step, a state is
/// looked at again for each step at which it is reached.
class ModelChecker {
 public:
  ModelChecker(const Session& session, std::uint64_t most_states)
      : process_(session.process()),
        steps_(session.steps()),
        most_(most_states),
        monitor_(session.request().options, process_, 0) {
    session.prepare({.question = session.request().question});
    timed_ = process_.shape().timed;
  }

  ModelCheck run() {
    guarded(no_entry, [&] {
      process_.starts(rows_);
      reach(rows_.edges, no_entry, 0);
    });
    std::uint32_t next = 0;
    for (; next < entries_.size() && entries_.size() <= most_; ++next) {
      guarded(next, [&] { look_at(next); });
    }
    for (std::uint32_t i = 0; i < next; ++i) guarded(i, [&] { look_again(i); });
    if (next < entries_.size()) {
      report_growth();
    } else if (!steps_ && report_.ok()) {
      find_unabsorbed();
    }
    report_.states = entries_.size();
    return std::move(report_);
  }

 private:
  static constexpr std::uint32_t no_entry = no_node;

  struct Entry {
    Node node;
    std::uint32_t parent;
    std::int64_t step;
    bool expanded = false;
    std::uint64_t digest = 0;  // of its rows
  };

  void add(Finding::Kind kind, std::uint32_t at, std::string message) {
    if (std::ranges::count(report_.findings, kind, &Finding::kind) != 0) return;
    std::vector<std::string> path;
    for (; at != no_entry; at = entries_[at].parent) {
      path.push_back(process_.name(entries_[at].node));
    }
    std::ranges::reverse(path);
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

  void reach(std::span<const Edge> edges, std::uint32_t parent, std::int64_t step) {
    const auto fresh = [&](Node node) {
      const bool again = timed_ && seen_[node] <= step;
      if (entries_.size() > most_ || (seen_[node] != 0 && !again)) return false;
      seen_[node] = step + 1;
      return true;
    };
    const auto visit = [&](Node state) { entries_.push_back({state, parent, step}); };
    for (const Edge& edge : edges) for_each_fresh_state(process_, edge.target, fresh, visit);
  }

  /// Expands an entry into rows_. The digest does not depend on the order of the edges in a row.
  std::uint64_t read(const Entry& entry) {
    rows_.clear();
    process_.expand(entry.node, entry.step, rows_);
    monitor_.tick(rows_.edges.size(),
                  [&] { return vector_bytes(entries_) + vector_bytes(links_); });
    std::uint64_t digest = 0;
    for (const Row& row : rows_.rows) {
      digest = mix(digest, row.reward);
      for (const Edge& edge : rows_.edges_of(row)) digest += mix(mix(0, edge.target), edge.chance);
      rows_.for_each_edge_reward(
          row, [&](Edge edge, Id reward) { digest += mix(mix(1, edge.target), reward); });
    }
    return digest;
  }

  void look_at(std::uint32_t i) {
    const Entry entry = entries_[i];
    if (process_.absorbing(entry.node) || entry.step == steps_) {
      process_.payoff(entry.node);
      return;
    }
    entries_[i].digest = read(entry);
    entries_[i].expanded = true;
    if (!steps_) {
      for (const Edge& edge : rows_.edges) links_.emplace_back(edge.target, entry.node);
    }
    reach(rows_.edges, i, entry.step + 1);
    look_again(i);
  }

  void look_again(std::uint32_t i) {
    if (!entries_[i].expanded || read(entries_[i]) == entries_[i].digest) return;
    add(Finding::Kind::inconsistent, i,
        "state " + process_.name(entries_[i].node) +
            ": two calls gave different transitions or rewards. List every outcome with its chance "
            "in place of drawing one at random, and keep all that changes in the State");
  }

  void report_growth() {
    const Entry& last = entries_.back();
    if (steps_ || process_.flat_cells() != 0) return;  // then the model is large, but it ends
    add(Finding::Kind::keeps_growing, static_cast<std::uint32_t>(entries_.size() - 1),
        "the states keep growing: there are over " + std::to_string(most_) + ", such as " +
            process_.name(last.node) + " after " + std::to_string(last.step) +
            " steps. Unless the model is just large, cap the part of the State that grows, make "
            "such "
            "states absorbing, or set steps or negligible");
  }

  void find_unabsorbed() {
    Table<std::uint8_t> marks;
    for (std::size_t i = 0; i < links_.size(); ++i) {  // grows as the ranges are taken apart
      const Node sum = links_[i].first;
      if (!is_sum(sum) || std::exchange(marks[sum], 1) != 0) continue;
      for (const Node child : process_.children(sum)) links_.emplace_back(child, sum);
    }
    std::ranges::sort(links_);
    marks = {};
    std::vector<Node> pending;
    for (const Entry& entry : entries_) {
      if (!entry.expanded) pending.push_back(entry.node);
    }
    while (!pending.empty()) {
      const Node node = pending.back();
      pending.pop_back();
      if (std::exchange(marks[node], 1) != 0) continue;
      for (auto link = std::ranges::lower_bound(links_, std::pair(node, Node{0}));
           link != links_.end() && link->first == node; ++link) {
        pending.push_back(link->second);
      }
    }
    const auto stuck =
        std::ranges::find_if(entries_, [&](const Entry& e) { return marks[e.node] == 0; });
    if (stuck == entries_.end()) return;
    add(Finding::Kind::never_absorbed, static_cast<std::uint32_t>(stuck - entries_.begin()),
        "state " + process_.name(stuck->node) +
            " can never be absorbed, so a run that gets there never stops and is paid nothing. If "
            "the "
            "process ends there, make absorbing() true; if not, look for a missing transition");
  }

  Process& process_;
  std::optional<std::int64_t> steps_;
  std::uint64_t most_;
  Monitor monitor_;
  bool timed_ = false;
  Rows rows_;
  Table<std::int64_t> seen_;  // one more than the last step at which a node was reached
  std::vector<Entry> entries_;
  std::vector<std::pair<Node, Node>> links_;  // to, from
  ModelCheck report_;
};

}  // namespace detail

/// Looks for the classic mistakes in up to a million states (`Options::max_states`), and throws on
/// none.
template <detail::ModelClass M>
ModelCheck check_model(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    const detail::Session session(detail::borrow(model), {.options = options});
    return detail::ModelChecker(session, options.max_states != 0 ? options.max_states : 1'000'000)
        .run();
  } else {
    return {};
  }
}

}  // namespace probdp
