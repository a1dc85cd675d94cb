// Answers --fewest and --find.
#pragma once

#include "probdp/command/infinities.hpp"
#include "probdp/command/reply.hpp"

namespace probdp::detail {

/// Adds the table and the trace of the fewest steps to every state.
inline void add_distances(Reply& reply, const Problem& problem, const Settings& settings) {
  const auto held = share<Buffer<Distance>>(node_distances(problem));
  const Buffer<Distance>& all = *held;
  reply.method = "breadth-first search";
  reply.states = all.size();
  if (settings.trace && all.size() > most_traced) reject_long_trace();
  for (std::size_t i = 0; settings.trace && i < all.size(); ++i) {
    if (i == 0 || all[i].steps != all[i - 1].steps) {
      reply.trace.push_back("distance " + std::to_string(all[i].steps) + ":");
    }
    reply.trace.back() += " " + problem.source->name(all[i].state);
  }
  if (!settings.wants_table() && !reply.number.value.empty()) return;
  reply.headings = {"state", "steps"};
  reply.table =
      state_table(problem.source, all.size(), [=](std::size_t i) { return (*held)[i].state; });
  reply.table.number = [=](std::size_t i) { return whole_answer((*held)[i].steps, settings); };
}

/// The value is the length of the path, and infinite if there is none.
inline Reply answer_route(const Problem& problem, const Settings& settings) {
  const bool shortest = settings.twin == Twin::fewest;
  const Route route = find_route(problem, shortest);
  Reply reply{
      text_of(route.path ? whole_answer(route.path->size() - 1, settings) : Infinity{}, settings),
      shortest || problem.steps() ? "breadth-first search" : "depth-first search", route.states};
  if (!route.path) {
    reply.notes.push_back(explain_no_route(problem));
    return reply;
  }
  if (route.to_any_end)
    reply.notes.emplace_back("no end pays anything, so this is a path to any end");
  for (const Node state : *route.path) reply.path.push_back(problem.source->name(state));
  return reply;
}

inline Reply answer_by_search(const Problem& problem, const Settings& settings) {
  Reply reply = answer_route(problem, settings);
  if (!settings.wants_table() && !settings.trace) return reply;
  if (settings.twin == Twin::find)
    throw Error("--find gives a path and no table; leave out --table, --plot and --trace");
  add_distances(reply, problem, settings);
  return reply;
}

}  // namespace probdp::detail
