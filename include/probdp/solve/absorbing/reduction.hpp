// What is left of a system after its analysis: one node for each leader of finite nodes, with the
// useful rows of all that it leads.
#pragma once

#include "probdp/solve/absorbing/analysis.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

struct Reduction {
  std::vector<Local> places;   // of each node of the whole; none if it is infinite
  std::vector<Local> leaders;  // by node that is left
  std::vector<Local> origins;  // by row that is left: its row in the whole, or Analysis::stay

  /// Writes it into `cycle`, with a strategy that leaves.
  template <Field F>
  void build(Context<F>& context, const System<F>& whole, const Analysis& analysis,
             Cycle<F>& cycle) {
    const std::vector<Local> next_member = place_nodes(whole, analysis);
    System<F>& system = cycle.system;
    cycle.clear();
    cycle.strategy.clear();
    origins.clear();
    const auto add = [&](Local leader, Local row) {
      if (analysis.way_out()[leader] == row) cycle.strategy.push_back(system.row_count());
      origins.push_back(row);
      row == Analysis::stay ? add_staying_row(context, system) : copy_row(whole, row, system);
    };
    for (const Local leader : leaders) {
      Pulse::at(system.size());
      for (Local node = leader; node != none; node = next_member[node]) {
        for (const Local row : whole.rows(node)) {
          if (analysis.useful(row)) add(leader, row);
        }
      }
      if (analysis.may_stay(leader)) add(leader, Analysis::stay);
      system.close_node();
      cycle.sides.push_back(analysis.side(leader));
    }
    system.roundings = whole.roundings;
    system.is_normalized = whole.is_normalized && leaders.size() == whole.size();
    if (!system.has_choices()) cycle.strategy.clear();
  }

 private:
  /// Returns, for each node, the next that has the same leader.
  std::vector<Local> place_nodes(const Graph& whole, const Analysis& analysis);

  template <Field F>
  void copy_row(const System<F>& whole, Local row, System<F>& system) const {
    for (const Local entry : whole.entries(row)) {
      const Local to = places[whole.targets[entry]];
      if (to == system.size()) continue;
      system.targets.push_back(to);
      system.weights.push_back(whole.weights[entry]);
    }
    system.exits.push_back(whole.exits[row]);
    system.gains.push_back(whole.gains[row]);
    system.facts.push_back(whole.facts[row]);
    system.close_row();
  }

  /// Staying for ever is as good as leaving with nothing.
  template <Field F>
  static void add_staying_row(Context<F>& context, System<F>& system) {
    system.finish_row(bare_chance(context.numbers, context.numbers.one, false), 1);
    system.gains.push_back({});
  }
};

}  // namespace probdp::detail
