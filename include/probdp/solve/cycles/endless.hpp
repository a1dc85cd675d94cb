// What a run that never stops is worth, and when that is undefined.
#pragma once

#include "probdp/solve/component_search.hpp"

namespace probdp::detail {

inline Signs reward_signs(const Constants& constants, const Rows& rows, const Row& row) {
  Signs signs;
  const auto add = [&](Id id) {
    signs |= constants.signs(id);
    if (constants[id].kind == Constant::Kind::residue) signs.negative = true;  // it could be either
  };
  add(row.reward);
  rows.for_each_edge_reward(row, [&](const Edge& /*edge*/, Id id) { add(id); });
  return signs;
}

/// The sign of the infinity that must_stop gives a run that never stops: negative if the reachable
/// model has a negative reward and no positive one. Explores the whole model, once, when first
/// asked.
inline int must_stop_sign(Task& task) {
  struct Explorer {
    static void absorbed(Node /*state*/) {}
    static void cut(Node /*state*/, const Bounds& /*bounds*/) {}
    static std::uint64_t solve(const Component& /*component*/) { return 1; }
    static std::size_t bytes() { return 0; }
  };
  if (task.endless_sign != 0) return task.endless_sign;
  Rows starts;
  task.process.starts(starts);
  Explorer explorer;
  // A shortcut hides the rewards behind it, which matter unless a positive one is in sight.
  for (Task exploring = task; !task.process.reward_signs().positive;) {
    ComponentSearch search(exploring, explorer);
    for (const Edge& edge : starts.edges) search.search(edge.target);
    if (!std::exchange(exploring.shortcut_tolerance, std::nullopt)) break;
  }
  const Signs signs = task.process.reward_signs();
  return task.endless_sign = signs.negative && !signs.positive ? -1 : 1;
}

/// The sign of the total for a run that circles for ever through `state`, collecting rewards of
/// these signs; 0 if it is worth nothing.
inline int endless_worth(Task& task, Node state, Signs rewards) {
  if (rewards.both()) {
    throw Error("the expected value is undefined: a run can circle for ever through state " +
                task.process.name(state) +
                ", collecting rewards of both signs. Set a step limit, or ask for the gains and "
                "the losses apart, with with_reward");
  }
  const int sign = task.options().must_stop
                       ? must_stop_sign(task)
                       : static_cast<int>(rewards.positive) - static_cast<int>(rewards.negative);
  return task.absolute ? std::abs(sign) : sign;
}

[[noreturn]] inline void reject_both_infinities(const std::string& from) {
  throw Error("the expected value is undefined: from " + from +
              " the total can be both +infinity and -infinity. Set a step limit, or ask for the "
              "gains and the losses apart, with with_reward");
}

/// The infinities that some outcomes hold.
struct Infinities {
  bool plus = false;
  bool minus = false;

  void add(int sign) {
    plus = plus || sign > 0;
    minus = minus || sign < 0;
  }
  bool any() const { return plus || minus; }
  bool has(int sign) const { return sign > 0 ? plus : minus; }

  /// For the value at the start.
  int sign() const {
    if (plus && minus) reject_both_infinities("the start");
    return static_cast<int>(plus) - static_cast<int>(minus);
  }
};

}  // namespace probdp::detail
