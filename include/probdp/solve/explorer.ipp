#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void require_usable_limit(const Shape& shape,
                                               std::optional<std::int64_t> steps) {
  if (steps.value_or(0) < 0 || (shape.timed && !steps)) {
    throw Error(std::string("this model needs a step limit of 0 or more; give ") +
                worded("steps() or Options::steps", "--steps K"));
  }
}

PROBDP_COMPILED_ONCE Explorer::Explorer(View& view, std::optional<std::int64_t> steps,
                                        const Options& options, bool by_step, std::uint64_t most)
    : view_(view),
      steps_(steps),
      monitor_(options, view, 0),
      by_step_(by_step || view.shape().timed),
      most_(most) {
  require_usable_limit(view.shape(), steps);
}

PROBDP_COMPILED_ONCE const Rows& Explorer::start() {
  rows_.clear();
  view_.starts(rows_);
  return reach(no_entry, 0);
}

PROBDP_COMPILED_ONCE void Explorer::start_everywhere() {
  for (Node cell = 0; cell < view_.shape().cells && size() <= most_; ++cell) {
    rows_.clear();
    rows_.add_edge(cell, Constants::zero);
    reach(no_entry, 0);
  }
}

PROBDP_COMPILED_ONCE const Rows& Explorer::read(std::uint32_t i) {
  rows_.clear();
  view_.expand(entries_[i].state, entries_[i].step, rows_);
  return rows_;
}

PROBDP_COMPILED_ONCE const Rows& Explorer::expand(std::uint32_t i) {
  read(i);
  return reach(i, entries_[i].step + 1);
}

PROBDP_COMPILED_ONCE std::uint32_t Explorer::repeat(std::uint32_t i) {
  const Entry entry = entries_[i];
  if (latest_.get(entry.state) != i) return latest_.get(entry.state);
  entries_.push_back(entry);
  return size() - 1;
}

PROBDP_COMPILED_ONCE std::vector<Node> Explorer::path_to(std::uint32_t i) const {
  std::vector<Node> path;
  for (; i != no_entry; i = entries_[i].parent) path.push_back(entries_[i].state);
  std::ranges::reverse(path);
  return path;
}

inline const Rows& Explorer::reach(std::uint32_t parent, std::int64_t step) {
  const auto fresh = [&](Node node) {
    std::int64_t& seen = seen_[node];
    if (size() > most_ || (seen != 0 && !(by_step_ && seen <= step))) return false;
    seen = step + 1;
    return true;
  };
  const auto visit = [&](Node state) {
    latest_[state] = size();
    entries_.push_back({state, parent, step});
    if (size() <= most_) monitor_.hold_states(size());
    tick(1);
  };
  for (const Edge& edge : rows_.edges) for_each_fresh_state(view_, edge.target, fresh, visit);
  tick(rows_.edge_count());
  return rows_;
}

inline void Explorer::tick(std::uint64_t work) {
  monitor_.tick(work,
                [&] { return entries_.bytes() + seen_.bytes() + latest_.bytes() + other_bytes; });
}

PROBDP_COMPILED_ONCE void for_each_reachable_node(
    View& view, Monitor& monitor, const std::function<void(Node, const Rows&)>& visit) {
  Rows rows;
  view.starts(rows);
  for (Node cell = 0; cell < view.root_cells(); ++cell) rows.add_edge(cell, Constants::zero);
  Table<std::uint8_t> seen;
  std::vector<Node> pending;
  for (std::uint64_t states = 0;;) {
    for (const Edge& edge : rows.edges) {
      if (std::exchange(seen[edge.target], 1) != 0) continue;
      if (!is_sum(edge.target)) monitor.hold_states(++states);
      if (is_sum(edge.target) || !view.stops(edge.target)) pending.push_back(edge.target);
    }
    monitor.tick(rows.edges.size(), [&] { return seen.bytes() + vector_bytes(pending); });
    if (pending.empty()) return;
    rows.clear();
    view.expand(pending.back(), 0, rows);
    visit(pending.back(), rows);
    pending.pop_back();
  }
}

PROBDP_COMPILED_ONCE void read_every_row(View& view, Monitor& monitor) {
  for_each_reachable_node(view, monitor, [](Node /*node*/, const Rows& /*rows*/) {});
}

PROBDP_COMPILED_ONCE Table<std::uint8_t> ancestors(Links links, std::vector<Node> pending) {
  std::ranges::sort(links);
  Table<std::uint8_t> marks;
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    if (std::exchange(marks[node], 1) != 0) continue;
    for (auto link = std::ranges::lower_bound(links, std::pair(node, Node{0}));
         link != links.end() && link->first == node; ++link) {
      pending.push_back(link->second);
    }
  }
  return marks;
}

}  // namespace probdp::detail
