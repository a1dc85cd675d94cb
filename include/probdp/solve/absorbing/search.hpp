// Finds the components of a process as it is discovered, last first. An unfinished node holds the
// targets that it waits for and, while there are few, its rows.
#pragma once

#include "probdp/graph/graph.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// One component, valid while it is being visited. Its members are numbered as `nodes` has them.
template <Field F, class MarkTable>
class Component  : public Members {
 public:
  using Rows = typename Context<F>::Rows;

  /// `held` is null, or has the rows of each open node by its slot.
  Component(const Members& members, Context<F>& context, MarkTable& marks, const Rows* held,
            Rows& scratch, Buffer<Local>& places)
      : Members(members), context_(context), marks_(marks), held_(held), scratch_(scratch), places_(places) {
    places.extend(size());
    for (Local i = 0; i < size(); ++i) places[marks.mark_of(nodes[i]) - first_slot] = i;
  }

  /// The number of a member, or `none` for any other node. Valid until a member is solved.
  Local local(Node node) const {
    const NodeMark slot = marks_.mark_of(node) - first_slot;
    return slot < size() ? places_[slot] : none;
  }

  /// Calls `visit(i, rows, span)` for each member in turn.
  void for_each_member(auto visit) const {
    if (held_ != nullptr) {
      for (Local i = 0; i < size(); ++i) visit(i, *held_, held_->span(marks_.mark_of(nodes[i]) - 1));
      return;
    }
    Local i = 0;
    context_.for_each_row(nodes, 0, scratch_, [&](Node /*node*/, RowSpan span) {
      visit(i++, scratch_, span);
      context_.monitor.tick(span.size(), [] { return std::size_t{0}; });
    });
  }

  /// For one that needs all the rows at once. Member i has the i-th span.
  const Rows& read_all() const {
    scratch_.clear();
    for (std::size_t done = 0; done < size();) {
      done += context_.read(nodes.subspan(done), 0, scratch_);
      context_.monitor.tick(1, [&] { return scratch_.bytes(); });
    }
    return scratch_;
  }

 private:
  Context<F>& context_;
  MarkTable& marks_;
  const Rows* held_;
  Rows& scratch_;
  Buffer<Local>& places_;  // by slot
};

/// A Visitor has
///   stop(state)               for a state where runs stop
///   settle(node, rows, span)  whether it is done with a node without waiting for any other
///   solve(component)          which returns its work
///   bytes()
/// A MarkTable has `mark(node)`, `mark_of(node)` and `bytes()`, as `NodeMarks` and `Values` do.
template <Field F, class MarkTable, class Visitor>
class ComponentSearch {
 public:
  using Rows = typename Context<F>::Rows;

  /// Under `whole_ranges`, `settle` is first offered rows whose ranges are not cut into sum nodes.
  ComponentSearch(Context<F>& context, MarkTable& marks, Visitor& visitor, bool whole_ranges = false)
      : context_(context), marks_(marks), visitor_(visitor), whole_ranges_(whole_ranges) {}

  void search(Node root) { tarjan_.search(root); }

  /// How many were given to `solve`.
  std::uint64_t components() const { return components_; }

  /// For a state that the visitor came to by itself.
  void count_state() { context_.monitor.hold_states(++states_); }

  void tick(std::uint64_t work) {
    context_.monitor.tick(work, [&] {
      return visitor_.bytes() + marks_.bytes() + tarjan_.bytes() + held_.bytes() + targets_.bytes() +
             first_targets_.bytes();
    });
  }

 private:
  friend Tarjan<ComponentSearch>;

  /// A node that holds only some of the targets that it waits for.
  struct Partial {
    Node node;
    std::size_t most_targets;
  };

  NodeMark& mark(Node node) { return marks_.mark(node); }
  Node target(std::uint32_t edge) const { return targets_[edge]; }

  std::optional<EdgeRange> open(Node node) {
    if (!is_sum(node)) count_state();
    const std::size_t open_count = first_targets_.size();
    const bool holds = held_.ends.size() == open_count && held_.edges.size() < tuning.most_held_edges;
    Rows& rows = holds ? held_ : scratch_;
    const std::size_t before = holds ? open_count : 0;
    rows.keep_nodes(before);
    rows.keeps_ranges_whole = whole_ranges_ && !is_sum(node);
    RowSpan span = context_.read(node, 0, rows);
    tick(1 + rows.edges_of(span).size());
    if (span.size() == 0) visitor_.stop(node);
    const bool done = span.size() == 0 || visitor_.settle(node, rows, span);
    const bool has_whole_ranges = !rows.ranges.empty();
    rows.keeps_ranges_whole = false;
    rows.ranges.shrink(0);
    if (done || has_whole_ranges) rows.keep_nodes(before);
    if (done) return std::nullopt;
    if (has_whole_ranges) span = context_.read(node, 0, rows);
    first_targets_.push_back(static_cast<std::uint32_t>(targets_.size()));
    return wait_for(node, rows.edges_of(span), tuning.least_waited_targets);
  }

  /// A deep search of dense rows would hold every edge. So once it holds many, a node takes only
  /// some unseen targets, and more each time that it is read again.
  EdgeRange wait_for(Node node, auto edges, std::size_t most) {
    const auto first = static_cast<std::uint32_t>(targets_.size());
    const bool may_hold_back = targets_.size() >= tuning.most_held_edges;
    NodeMark lowest = first_closed;
    Node earliest = no_node;  // of the open targets, only this one matters
    for (const auto& edge : edges) {
      const NodeMark mark = marks_.mark_of(edge.target);
      if (mark != unseen) {
        if (mark < lowest) std::tie(lowest, earliest) = std::pair(mark, edge.target);
      } else if (may_hold_back && targets_.size() - first == most) {
        note_method(Method::held_back_targets);
        partials_.push_back({node, 4 * most});
        break;
      } else if (edge.target != node) {
        targets_.push_back(edge.target);
      }
    }
    if (earliest != no_node) targets_.push_back(earliest);
    if (targets_.size() >= no_node) throw LimitError("over 2^32 transitions would be held at once");
    return {first, static_cast<std::uint32_t>(targets_.size())};
  }

  std::optional<EdgeRange> more(Node node) {
    if (partials_.empty() || partials_.back().node != node) return std::nullopt;
    const std::size_t most = partials_.back().most_targets;
    partials_.pop_back();
    scratch_.clear();
    const auto edges = scratch_.edges_of(context_.read(node, 0, scratch_));
    tick(edges.size());
    return wait_for(node, edges, most);
  }

  void close(const Members& members) {
    const std::size_t before = members.first_slot - 1;
    const bool is_held = held_.ends.size() == first_targets_.size();
    targets_.shrink(first_targets_[before]);
    first_targets_.shrink(before);
    targets_.release_spare();
    first_targets_.release_spare();
    if (members.size() != 1 || !settle_alone(members.nodes[0], is_held)) {
      ++components_;
      tick(visitor_.solve(
          Component<F, MarkTable>(members, context_, marks_, is_held ? &held_ : nullptr, scratch_, places_)));
    }
    if (held_.ends.size() > before) held_.keep_nodes(before);
  }

  bool settle_alone(Node node, bool is_held) {
    if (is_held) return visitor_.settle(node, held_, held_.span(held_.ends.size() - 1));
    scratch_.clear();
    return visitor_.settle(node, scratch_, context_.read(node, 0, scratch_));
  }

  Context<F>& context_;
  MarkTable& marks_;
  Visitor& visitor_;
  bool whole_ranges_;
  Tarjan<ComponentSearch> tarjan_{*this};
  Rows held_;  // of the first open nodes, or all
  Rows scratch_;
  Buffer<Node> targets_;
  Buffer<std::uint32_t> first_targets_;  // by open node
  Buffer<Partial> partials_;
  Buffer<Local> places_;
  std::uint64_t states_ = 0;
  std::uint64_t components_ = 0;
};

}  // namespace probdp::detail
