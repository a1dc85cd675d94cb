// Finds the components of a process as it is discovered, last first. Only the rows of components
// that are still unfinished are held.
#pragma once

#include "probdp/solve/job.hpp"
#include "probdp/solve/tarjan.hpp"

namespace probdp::detail {

/// A view of one component, valid while it is being visited.
struct Component : Members {
  std::span<const std::uint32_t> first_rows;
  const Rows& rows;  // those of the members are the last

  RowSpan span(std::uint32_t i) const {
    return {first_rows[i], i + 1 < size() ? first_rows[i + 1] : rows.size()};
  }

  /// Whether this is one node, and each of its rows has a way out.
  bool is_transient_node() const {
    const auto leaves = [&](const Edge& edge) { return edge.target != nodes[0]; };
    const auto can_leave = [&](const Row& row) {
      return std::ranges::any_of(rows.edges_of(row), leaves);
    };
    return size() == 1 &&
           std::all_of(rows.rows.begin() + first_rows[0], rows.rows.end(), can_leave);
  }
};

/// A Visitor has `absorbed(state)`, `cut(state, bounds)`, `solve(component)` and `bytes()`.
template <class Visitor>
class ComponentSearch {
 public:
  ComponentSearch(Task& task, Visitor& visitor) : task_(task), visitor_(visitor) {}

  void search(Node root) { tarjan_.search(root); }

 private:
  friend Tarjan<ComponentSearch>;

  void tick(std::uint64_t work) {
    task_.monitor.tick(work, [&] {
      return visitor_.bytes() + tarjan_.bytes() + rows_.bytes() + vector_bytes(first_rows_);
    });
  }

  bool ends_at(Node state) {
    task_.monitor.hold_states(++states_);
    if (task_.process.absorbing(state)) {
      visitor_.absorbed(state);
      return true;
    }
    const std::optional<Bounds> bounds = task_.shortcut(state);
    if (bounds) visitor_.cut(state, *bounds);
    return bounds.has_value();
  }

  std::optional<EdgeRange> open(Node node) {
    tick(1);
    if (!is_sum(node) && ends_at(node)) return std::nullopt;
    const std::uint32_t first_edge = rows_.edge_count();
    first_rows_.push_back(task_.expand(node, 0, rows_).first);
    tick(rows_.edge_count() - first_edge);
    return EdgeRange{first_edge, rows_.edge_count()};
  }

  Node target(std::uint32_t edge) const { return rows_.edges[edge].target; }

  void close(const Members& members) {
    const auto first_rows = std::span(first_rows_).last(members.size());
    const std::uint64_t work = visitor_.solve(Component{members, first_rows, rows_});
    rows_.truncate(first_rows.front());
    first_rows_.resize(first_rows_.size() - members.size());
    tick(work);
  }

  Task& task_;
  Visitor& visitor_;
  Tarjan<ComponentSearch> tarjan_{*this};
  Rows rows_;
  std::vector<std::uint32_t> first_rows_;
  std::uint64_t states_ = 0;
};

/// For what reading them shows. It goes on until absorption, whatever the task's steps.
inline void read_every_row(Task& task) {
  struct Idle {
    static void absorbed(Node /*state*/) {}
    static void cut(Node /*state*/, const Bounds& /*bounds*/) {}
    static std::uint64_t solve(const Component& /*component*/) { return 1; }
    static std::size_t bytes() { return 0; }
  };
  Rows starts;
  task.process.starts(starts);
  Idle visitor;
  ComponentSearch search(task, visitor);
  for (const Edge& edge : starts.edges) search.search(edge.target);
}

}  // namespace probdp::detail
