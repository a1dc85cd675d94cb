// The rows of the states within a step limit, each read once, nearest first.
#pragma once

#include "probdp/solve/job.hpp"
#include "probdp/solve/plain/model.hpp"

namespace probdp::detail {

/// Targets are places in `states`. A state with no rows is absorbing, or is first met at the limit.
struct Reach : GroupedRows {
  Buffer<Node> states;
  std::vector<std::uint32_t> within;  // how many states are at most that many steps away
  std::vector<std::uint32_t> starts;
  bool closed = true;        // no state was left unread at the limit
  std::uint32_t widest = 0;  // the most edges in a row
  double greatest_reward = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(states.size()); }
  bool moves(std::uint32_t place) const { return first_row(place) != last_rows[place]; }
  std::uint32_t within_steps(std::int64_t steps) const {
    return within[std::min(static_cast<std::size_t>(steps), within.size() - 1)];
  }

  /// The edges of all the rows of a state.
  std::span<PlainEdge> edges_from(std::uint32_t place) const {
    if (!moves(place)) return {};
    return {edges_of(first_row(place)).data(), edges.begin() + rows[last_rows[place] - 1].last};
  }

  /// Nothing if a row is uncommon, if there are over `most` edges, or if most states are occupied
  /// at only a few of the steps, which the general methods make use of.
  static std::optional<Reach> read(Task& task, PlainModel& model, std::span<const Node> first,
                                   std::size_t most) {
    Reach reach;
    Table<std::uint32_t> places;
    const auto place = [&](Node state) {
      std::uint32_t& known = places[state];
      if (known == 0) reach.states.push_back(state);
      return (known = known == 0 ? reach.size() : known) - 1;
    };
    for (const Node state : first) reach.starts.push_back(place(state));
    reach.within.push_back(reach.size());
    for (std::uint32_t i = 0; i < reach.size(); ++i) {
      if (i == reach.within.back()) reach.within.push_back(reach.size());
      if (std::ssize(reach.within) > *task.steps) {
        reach.closed = task.process.absorbing(reach.states[i]) && reach.closed;
      } else {
        reach.read_state(model, i, place);
      }
      reach.last_rows.push_back(static_cast<std::uint32_t>(reach.rows.size()));
      if (!model.common || reach.edges.size() > most || reach.size() > task.monitor.max_states())
        return std::nullopt;
      if (i % 1024 == 0 &&
          !task.monitor.fits(static_cast<double>(2 * reach.bytes() + places.bytes())))
        return std::nullopt;
      task.monitor.tick(4, [] { return std::size_t{0}; });
      // A model that has gone this far in strict layers holds the step in its state.
      if (i == 1U << 16U && !reach.turns_back_) return std::nullopt;
    }
    return reach.is_dense(*task.steps) ? std::optional(std::move(reach)) : std::nullopt;
  }

 private:
  bool turns_back_ = false;

  void read_state(PlainModel& model, std::uint32_t i, auto place) {
    const std::size_t first = rows.size();
    model.read(states[i], *this);
    for (std::size_t row = first; row < rows.size(); ++row) {
      widest = std::max(widest, static_cast<std::uint32_t>(edges_of(row).size()));
      const double size = rows[row].size;
      greatest_reward = std::max(greatest_reward, size);
      for (PlainEdge& edge : edges_of(row)) {
        edge.target = place(edge.target);
        turns_back_ = turns_back_ || edge.target < within.back();
      }
    }
  }

  /// Compares the steps at which states can be occupied, from their longest paths, with all steps.
  bool is_dense(std::int64_t steps) const {
    std::vector<std::uint32_t> waiting(size());
    std::vector<std::uint32_t> longest(size());
    for (const PlainEdge edge : edges) ++waiting[edge.target];
    std::vector<std::uint32_t> ready;
    for (std::uint32_t i = 0; i < within[0]; ++i) {
      if (waiting[i] == 0) ready.push_back(i);
    }
    while (!ready.empty()) {
      const std::uint32_t from = ready.back();
      ready.pop_back();
      for (const PlainEdge edge : edges_from(from)) {
        longest[edge.target] = std::max(longest[edge.target], longest[from] + 1);
        if (--waiting[edge.target] == 0) ready.push_back(edge.target);
      }
    }
    double occupied = 0;
    for (std::uint32_t i = 0, depth = 0; i < size(); ++i) {
      if (i == within[depth]) ++depth;
      const std::int64_t last = waiting[i] != 0 ? steps : std::min<std::int64_t>(longest[i], steps);
      if (moves(i)) occupied += static_cast<double>(last - depth + 1);
    }
    return occupied > 0 && 20 * occupied > static_cast<double>(steps) * size();
  }
};

}  // namespace probdp::detail
