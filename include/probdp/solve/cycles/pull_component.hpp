// The values and decisions of one component that has a cycle, or leads to an infinity.
#pragma once

#include "probdp/solve/cycles/analysis.hpp"
#include "probdp/solve/cycles/solve_system.hpp"

namespace probdp::detail {

template <Field F>
class PullComponent {
 public:
  using Value = typename F::Value;

  PullComponent(Job<F>& job, const Component& component, Players& players, Values<F>& values)
      : job_(job),
        component_(component),
        values_(values),
        analysis_(job, component, players, [&](Node n) { return values.status(n); }),
        places_(component.size(), none) {}

  void solve(Table<Decision>* policy, CycleNote& note) {
    build();
    Vector<F> x;
    if (system_.size() != 0) {
      auto solved = solve_system(job_, system_, Direction::values, sides_, strategy_);
      note.add(system_, solved.method);
      x = std::move(solved.x);
    }
    if (policy != nullptr) record(x, *policy);
    for (Local i = 0; i < component_.size(); ++i) {
      const Node node = component_.nodes[i];
      if (analysis_.status(i) != Status::finite) {
        values_.set_infinite(node, analysis_.status(i));
        continue;
      }
      Value value = x[places_[i]];
      if (is_sum(node)) value = product(job_.field, value, job_.count(job_.process.width(node)));
      job_.field.settle(value);
      values_.set(node, std::move(value));
    }
  }

 private:
  /// One node of the system for each leader, numbered as the search finished them.
  void build() {
    std::vector<Local> next_member(component_.size(), none);
    for (const std::uint32_t slot : component_.finished) {
      const Local node = slot - component_.first_slot;
      const Local leader = analysis_.leader(node);
      if (analysis_.status(node) != Status::finite) continue;
      if (places_[leader] == none) {
        places_[leader] = static_cast<Local>(leaders_.size());
        leaders_.push_back(leader);
      }
      places_[node] = places_[leader];
      if (node != leader) next_member[node] = std::exchange(next_member[leader], node);
    }
    job_.monitor.reserve(
        static_cast<double>(analysis_.graph().targets.size() + 4 * leaders_.size()) *
        static_cast<double>(2 * sizeof(Value) + 16 + job_.field.heap_bytes({})));
    for (const Local leader : leaders_) {
      for (Local node = leader; node != none; node = next_member[node]) {
        for (const Local row : analysis_.graph().rows(node)) {
          if (analysis_.useful(row)) add(leader, row);
        }
      }
      if (analysis_.may_stay(leader)) add(leader, Analysis::stay);
      system_.close_node();
      sides_.push_back(analysis_.side(leader));
    }
  }

  void add(Local leader, Local row) {
    if (analysis_.way_out()[leader] == row) strategy_.push_back(system_.row_count());
    origins_.push_back(row);
    Value& gain = system_.gains.emplace_back();
    if (row == Analysis::stay) {  // as good as leaving with nothing
      system_.exits.push_back(job_.count(1));
      system_.close_row();
      return;
    }
    const Rows& rows = component_.rows;
    const Row& source = rows.rows[analysis_.first_row() + row];
    const auto place = [&](Node node) {
      const Local local = component_.local(node);
      return local < component_.size() ? places_[local] : none;
    };
    add_row(job_, system_, rows.edges_of(source), place, [&](const Edge& edge) {
      job_.field.add_product(gain, job_.number(edge.chance), values_[edge.target]);
    });
    job_.add_reward(gain, rows, source);
  }

  /// How a row of the system compares with the one that its node follows.
  enum class Standing : std::uint8_t { worse, as_good, in_doubt };

  Standing standing(Local node, Local row, const Vector<F>& x) const {
    if (row == strategy_[node]) return Standing::as_good;
    const Value gain = system_.surplus(job_.field, node, row, x, system_.gains[row]);
    if (job_.field.is_zero(gain)) return Standing::as_good;
    const bool loses = sign_is_sure<F>(gain) && sides_[node] * sign_of<F>(gain) < 0;
    return loses ? Standing::worse : Standing::in_doubt;
  }

  void record(const Vector<F>& x, Table<Decision>& policy) const {
    Flags best(analysis_.graph().row_count());
    Flags stays(component_.size());
    Flags doubts(leaders_.size());
    for (const Local place : system_.nodes()) {
      for (const Local row : system_.rows(place)) {
        const Standing found = standing(place, row, x);
        if (found == Standing::in_doubt) doubts[place] = 1;
        if (found != Standing::as_good) continue;
        (origins_[row] == Analysis::stay ? stays[leaders_[place]] : best[origins_[row]]) = 1;
      }
    }
    const Strategy rows = analysis_.complete(best, stays);
    for (Local i = 0; i < component_.size(); ++i) {
      if (is_sum(component_.nodes[i])) continue;
      policy[component_.nodes[i]] = {.action = rows[i] - analysis_.graph().row_begin[i],
                                     .made = true,
                                     .doubtful = places_[i] != none && doubts[places_[i]] != 0};
    }
  }

  Job<F>& job_;
  const Component& component_;
  Values<F>& values_;
  Analysis analysis_;
  std::vector<Local> places_;   // of each member in the system; none if it is infinite
  std::vector<Local> leaders_;  // by node of the system
  std::vector<Local> origins_;  // by row of the system: its row in the analysis
  System<F> system_;
  Sides sides_;
  Strategy strategy_;
};

}  // namespace probdp::detail
