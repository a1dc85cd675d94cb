// What Tables mean by the rules in docs/trait.md, with every range and otherwise() spelled out. The
// oracles work on this alone, in plain fractions, and use nothing of the solvers.
#pragma once

#include "tables.hpp"

namespace net {

struct Outcome {
  int to;
  Rational chance;  // above 0
  Rational reward;  // of the state and of the arc together
};

struct Signs {
  bool plus = false;
  bool minus = false;

  void add(const Rational& x) { *this |= {x > 0, x < 0}; }
  void operator|=(Signs other) { *this = {plus || other.plus, minus || other.minus}; }
  bool any() const { return plus || minus; }
  bool both() const { return plus && minus; }
  int sign() const { return static_cast<int>(plus) - static_cast<int>(minus); }
};

struct Choice {
  List<Outcome> outcomes;
  Signs signs;  // of its rewards, each as it is written
  bool has_dust = false;
};

inline Choice spell_out(const Row& row) {
  Rational sum;
  bool floating = false;
  for (const Arc& arc : row.arcs) {
    sum += arc.chance;
    floating = floating || (arc.written >= Written::single && arc.chance != 0);
  }
  Choice choice;
  List<Arc> arcs = row.arcs;
  if (row.otherwise && sum < 1) {
    arcs.push_back(*row.otherwise);
    arcs.back().chance = 1 - sum;
    choice.has_dust = floating && 1 - sum <= row.arcs.count() * Rational(0x1p-50);
    sum = 1;
  }
  choice.signs.add(row.reward);
  for (const Arc& arc : arcs) {
    if (arc.chance == 0) continue;
    choice.signs.add(arc.reward);
    const Rational each = arc.chance / sum / (arc.last - arc.first + 1);
    for (int to = arc.first; to <= arc.last; ++to) {
      choice.outcomes.push_back({to, each, Rational(row.reward) + arc.reward});
    }
  }
  return choice;
}

struct Process {
  List<List<List<Choice>>> choices;  // by phase, state and action
  Choice starts;
  List<Rational> payoffs;
  List<Objective> wants;
  Rational discount;
  /// Under every_state: solved as the starts are, though no run may get there.
  List<int> also_solved;

  explicit Process(const Tables& tables)
      : starts(spell_out(tables.starts)),
        payoffs(tables.payoffs.begin(), tables.payoffs.end()),
        wants(tables.wants),
        discount(tables.discount) {
    for (const auto& phase : tables.rows) {
      auto& states = choices.emplace_back();
      for (const List<Row>& rows : phase)
        std::ranges::transform(rows, std::back_inserter(states.emplace_back()), spell_out);
    }
  }

  int size() const { return payoffs.count(); }
  bool absorbing(int state) const { return choices[0][state].empty(); }
  bool maximizes(int state) const { return wants[state] == Objective::maximize; }
  const List<Choice>& at(int state, int step = 0) const {
    return choices[step % choices.count()][state];
  }

  /// By any action in any phase.
  List<bool> reachable_from(const List<Outcome>& first) const {
    auto seen = List<bool>::of_size(size());
    for (List<Outcome> pending = first; !pending.empty();) {
      const int state = pending.back().to;
      pending.pop_back();
      if (seen[state]) continue;
      seen[state] = true;
      for (const auto& phase : choices) {
        for (const Choice& choice : phase[state]) {
          for (const Outcome& outcome : choice.outcomes) pending.push_back({outcome.to, {}, {}});
        }
      }
    }
    return seen;
  }

  List<Outcome> roots() const {
    List<Outcome> all = starts.outcomes;
    for (const int state : also_solved) all.push_back({state, {}, {}});
    return all;
  }

  List<bool> reachable() const { return reachable_from(roots()); }

  /// Whether `test(choice)` holds for some choice that can be reached.
  bool reaches_choice(auto test) const {
    const List<bool> seen = reachable();
    for (const auto& phase : choices) {
      for (int s = 0; s < size(); ++s) {
        if (seen[s] && std::ranges::any_of(phase[s], test)) return true;
      }
    }
    return false;
  }

  /// Whether a run can come back to a state.
  bool has_loop() const {
    const List<bool> seen = reachable();
    for (const auto& phase : choices) {
      for (int s = 0; s < size(); ++s) {
        const auto returns = [&](const Choice& c) -> bool { return reachable_from(c.outcomes)[s]; };
        if (seen[s] && std::ranges::any_of(phase[s], returns)) return true;
      }
    }
    return false;
  }

  Signs reward_signs() const {
    return {reaches_choice([](const Choice& c) { return c.signs.plus; }),
            reaches_choice([](const Choice& c) { return c.signs.minus; })};
  }

  /// A copy in which `change(choice)` was done to each.
  Process changed(auto change) const {
    Process copy = *this;
    for (auto& phase : copy.choices) {
      for (List<Choice>& actions : phase) std::ranges::for_each(actions, change);
    }
    return copy;
  }

  Process without_payoffs() const {
    Process copy = *this;
    std::ranges::fill(copy.payoffs, 0);
    return copy;
  }

  /// With the same runs.
  Process undiscounted() const {
    Process copy = *this;
    copy.discount = 1;
    return copy;
  }

  Process counting_steps() const {
    return without_payoffs().changed([](Choice& choice) {
      choice.signs = {.plus = true};
      for (Outcome& outcome : choice.outcomes) outcome.reward = 1;
    });
  }

  /// Each state keeps only the action `policy(state, step)`, for so many phases.
  Process following(auto policy, int phases = 1) const {
    Process chain = *this;
    chain.choices = List<List<List<Choice>>>::of_size(phases, List<List<Choice>>::of_size(size()));
    for (int step = 0; step < phases; ++step) {
      for (int s = 0; s < size(); ++s) {
        if (!absorbing(s)) chain.choices[step][s] = {at(s, step)[policy(s, step)]};
      }
    }
    return chain;
  }
};

}  // namespace net
