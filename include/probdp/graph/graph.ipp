#pragma once

#include <numeric>

#include "probdp/graph/graph.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

struct GraphSearch::Usable {
  const Graph& graph;
  Flags entries;
  std::vector<Local> sets;
  std::vector<NodeMark> marks = std::vector<NodeMark>(graph.size());

  NodeMark& mark(Local node) { return marks[node]; }
  std::optional<EdgeRange> open(Local node) const { return graph.all_entries(node); }
  Local target(Local entry) const { return entries[entry] != 0 ? graph.targets[entry] : none; }
  void close(const Members& members) {
    for (const Local node : members.nodes) sets[node] = members.nodes.back();
  }
};

PROBDP_COMPILED_ONCE bool Graph::is_scattered() const {
  constexpr Local samples = 256;
  Local far = 0;
  for (Local i = 0; i < samples; ++i) {
    const auto node = static_cast<Local>(std::uint64_t{size()} * i / samples);
    for (auto [entry, end] = all_entries(node); entry < end; ++entry) {
      const auto [low, high] = std::minmax(node, targets[entry]);
      if (high - low > size() / 8) ++far;
    }
  }
  return far > samples / 2;
}

PROBDP_COMPILED_ONCE void Graph::clear() {
  row_begin.resize(1);
  entry_begin.resize(1);
  targets.clear();
}

PROBDP_COMPILED_ONCE void GraphSearch::index() {
  owners_.resize(graph_.row_count());
  in_begin_.assign(graph_.size() + 2, 0);
  in_rows_.resize(graph_.targets.size());
  for (const std::size_t entry : paced(graph_.targets.size()))
    ++in_begin_[graph_.targets[entry] + 2];
  std::partial_sum(in_begin_.begin(), in_begin_.end(), in_begin_.begin());
  for (const Local node : graph_.nodes()) {
    for (const Local row : graph_.rows(node)) {
      owners_[row] = node;
      for (const Local target : graph_.successors(row)) in_rows_[in_begin_[target + 1]++] = row;
    }
  }
}

PROBDP_COMPILED_ONCE std::vector<Local> GraphSearch::attract(Strategy& chosen,
                                                             const Flags& usable) const {
  std::vector<Local> found;
  found.reserve(graph_.size());
  for (const Local node : graph_.nodes()) {
    if (chosen[node] != none) found.push_back(node);
  }
  for (std::size_t next = 0; next < found.size() && found.size() < graph_.size(); ++next) {
    Pulse::at(next);
    for (const Local i : interval(in_begin_, found[next])) {
      const Local row = in_rows_[i];
      if (usable[row] == 0 || chosen[owners_[row]] != none) continue;
      chosen[owners_[row]] = row;
      found.push_back(owners_[row]);
    }
  }
  return found;
}

PROBDP_COMPILED_ONCE bool GraphSearch::drop_rows_of_unchosen(const Strategy& chosen,
                                                             Flags& usable) const {
  bool dropped = false;
  for (const Local row : graph_.all_rows()) {
    if (chosen[owners_[row]] == none && std::exchange(usable[row], 0) != 0) dropped = true;
  }
  return dropped;
}

PROBDP_COMPILED_ONCE void GraphSearch::prune(Flags& usable) const {
  prune(usable, [](Local /*any*/) { return true; });
}

PROBDP_COMPILED_ONCE std::vector<Local> GraphSearch::end_components(Flags& usable) const {
  for (;;) {
    prune(usable);
    const std::vector<Local> sets = components(usable);
    bool changed = false;
    for (const Local row : graph_.all_rows()) {
      const auto leaves = [&](Local target) { return sets[target] != sets[owners_[row]]; };
      if (usable[row] == 0 || std::ranges::none_of(graph_.successors(row), leaves)) continue;
      usable[row] = 0;
      changed = true;
    }
    if (!changed) return sets;
  }
}

inline std::vector<Local> GraphSearch::components(const Flags& usable) const {
  Usable view{graph_, Flags(graph_.targets.size()), std::vector<Local>(graph_.size(), none)};
  for (const Local row : graph_.all_rows()) {
    for (const Local entry : graph_.entries(row)) view.entries[entry] = usable[row];
  }
  Tarjan tarjan(view);
  for (const Local row : graph_.all_rows()) {
    if (usable[row] != 0) tarjan.search(owners_[row]);
  }
  return std::move(view.sets);
}

}  // namespace probdp::detail
