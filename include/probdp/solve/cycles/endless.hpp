// What a run that never stops is worth, and when that is undefined.
#pragma once

#include "probdp/solve/component_search.hpp"

namespace probdp::detail {

/// The sign of the infinity that must_stop gives a run that goes on for ever and collects nothing:
/// negative if the reachable model has a negative reward and no positive one. Explores the whole
/// model, once, when first asked.
inline int must_stop_sign(Task& task) {
  if (task.endless_sign != 0) return task.endless_sign;
  // A shortcut hides the rewards behind it, which matter unless a positive one is in sight.
  for (Task exploring = task; !task.process.reward_signs().positive;) {
    read_every_row(exploring);
    if (!std::exchange(exploring.shortcut_tolerance, std::nullopt)) break;
  }
  const Signs signs = task.process.reward_signs();
  return task.endless_sign = signs.negative && !signs.positive ? -1 : 1;
}

/// `rewards` are those that a run can collect as it circles for ever through `state`.
inline void require_one_sign(const Process& process, Node state, Signs rewards) {
  if (!rewards.both()) return;
  throw Error("the expected value is undefined: a run can circle for ever through state " +
              process.name(state) +
              ", collecting rewards of both signs. Set a step limit, or ask for the gains and "
              "the losses apart, with with_reward");
}

/// The sign of the total for a run that goes on for ever and keeps collecting rewards of one sign,
/// or none; 0 if it is worth nothing.
inline int endless_worth(Task& task, Signs rewards) {
  if (rewards.any()) return rewards.positive ? 1 : -1;
  return task.options().must_stop ? must_stop_sign(task) : 0;
}

/// Finds a class of states that a policy never leaves. Among the nodes that are worth an infinity,
/// the first component to be closed leads to no other, so it is such a class.
template <std::predicate<Node> IsInfinite>
class EndlessClass {
 public:
  EndlessClass(const Task& task, const Policy* policy, IsInfinite is_infinite)
      : task_(task), policy_(policy), is_infinite_(is_infinite) {}

  std::optional<Loop> search(std::span<const Edge> starts) {
    Tarjan tarjan(*this);
    for (const Edge& edge : starts) tarjan.search(edge.target);
    return found_;
  }

  std::optional<EdgeRange> open(Node node) {
    if (found_ || !is_infinite_(node)) return std::nullopt;
    task_.monitor.tick(1, [&] { return rows_.bytes(); });
    const Row& row = rows_.rows[expand_under(policy_, task_.process, node, 0, rows_, false).first];
    collects_[node] = reward_signs(task_.process.constants(), rows_, row).any() ? 1 : 0;
    return EdgeRange{row.first, row.last};
  }

  Node target(std::uint32_t edge) const { return rows_.edges[edge].target; }

  void close(const Members& members) {
    if (found_) return;
    const auto collects = [&](Node node) { return collects_.get(node) != 0; };
    found_ = {.state = task_.process.name(members.some_state()),
              .closed = true,
              .collects = std::ranges::any_of(members.nodes, collects)};
  }

 private:
  const Task& task_;
  const Policy* policy_;
  IsInfinite is_infinite_;
  Rows rows_;
  Table<std::uint8_t> collects_;
  std::optional<Loop> found_;
};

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
  void add(Status status) {
    plus = plus || status == Status::plus_infinity || status == Status::both_infinities;
    minus = minus || status == Status::minus_infinity || status == Status::both_infinities;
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
