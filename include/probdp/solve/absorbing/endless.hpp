// What a run that never stops is worth, and when that is undefined.
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

/// The sign of the infinity that must_stop gives a run that goes on for ever and collects nothing:
/// negative if the reachable model has a negative reward and no positive one. Explores the whole
/// model, once, when first asked.
template <Field F>
int must_stop_sign(Context<F>& context) {
  if (context.endless_sign != 0) return context.endless_sign;
  View& view = context.view;
  if (!view.reward_signs().positive) read_every_row(view, context.monitor);
  // A shortcut hides the rewards behind it, which matter unless a positive one is in sight.
  if (!view.reward_signs().positive && view.rules().shortcut_tolerance) {
    ViewRules rules = view.rules();
    rules.shortcut_tolerance.reset();
    View whole(view.source(), rules);
    read_every_row(whole, context.monitor);
    view.note_reward(whole.reward_signs());
  }
  const Signs signs = view.reward_signs();
  return context.endless_sign = signs.negative && !signs.positive ? -1 : 1;
}

/// `rewards` are those that a run can collect as it circles for ever through `state`.
void require_one_sign(const View& view, Node state, Signs rewards);

/// The sign of the total for a run that goes on for ever and keeps collecting rewards of one sign,
/// or none; 0 if it is worth nothing.
template <Field F>
int endless_worth(Context<F>& context, Signs rewards) {
  if (rewards.any()) return rewards.positive ? 1 : -1;
  return context.options().must_stop ? must_stop_sign(context) : 0;
}

/// Finds a class of states that a view with no choices never leaves. Among the states that are
/// worth an infinity, the first component to be closed leads to no other, so it is such a class.
template <std::predicate<Node> IsInfinite>
class EndlessClass {
 public:
  EndlessClass(View& view, Monitor& monitor, IsInfinite is_infinite)
      : view_(view), monitor_(monitor), is_infinite_(is_infinite) {}

  std::optional<Loop> search() {
    Rows starts;
    view_.starts(starts);
    Tarjan tarjan(*this);
    for (const Edge& edge : starts.edges) tarjan.search(edge.target);
    return found_;
  }

  NodeMark& mark(Node node) { return marks_[node]; }

  std::optional<EdgeRange> open(Node node) {
    if (found_ || (!is_sum(node) && !is_infinite_(node))) return std::nullopt;
    monitor_.tick(1, [&] { return rows_.bytes(); });
    const std::uint32_t first = view_.expand(node, 0, rows_).first;
    const Row& row = rows_.rows[first];
    collects_[node] = row.rewards.any() ? 1 : 0;
    return EdgeRange{row.first, row.last};
  }

  Node target(std::uint32_t edge) const { return rows_.edges[edge].target; }

  void close(const Members& members) {
    if (found_ || std::ranges::all_of(members.nodes, is_sum)) return;
    const auto collects = [&](Node node) { return collects_.get(node) != 0; };
    found_ = {.state = view_.name(members.some_state()),
              .closed = true,
              .collects = std::ranges::any_of(members.nodes, collects)};
  }

 private:
  View& view_;
  Monitor& monitor_;
  IsInfinite is_infinite_;
  Rows rows_;
  Table<NodeMark> marks_;
  Table<std::uint8_t> collects_;
  std::optional<Loop> found_;
};

[[noreturn]] void reject_both_infinities(const std::string& from);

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
