// A source as one question sees it. Counting steps, following a policy and stopping at a frontier
// all change the rows here, so that no solver has a case for them.
#pragma once

#include "probdp/source/policy.hpp"
#include "probdp/source/row_builder.hpp"
#include "probdp/source/source.hpp"
#include "probdp/source/sum_nodes.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

/// What the value counts: all that the model pays, its steps, its rewards or its payoff alone, or
/// nothing. Under `count` it is the payoff, and the chance of every edge is 1. Under `event` every
/// payoff is 1. Under any, a source with an event pays only there.
enum class Question : std::uint8_t { value, steps, reward, payoff, nothing, count, event };

/// Cuts a process short: a state that is not inside stops the run, and pays one end of its bounds.
struct Frontier {
  Table<std::uint8_t> inside = {};
  std::optional<Bounds> range = std::nullopt;  // for states that the model gives no bounds for
  bool upper_ends = false;
};

struct ViewRules {
  Question question = Question::value;
  /// Refuses floating-point inputs.
  bool exact_only = false;
  /// The most states in one range.
  std::uint64_t widest = first_sum_node;
  /// Follow these decisions. Under `proven_only`, a doubtful one throws Doubt.
  const Policy* policy = nullptr;
  bool proven_only = false;
  const Frontier* frontier = nullptr;
  /// How narrow a model's `bounds` must be to stand for a state; unset if they are ignored.
  std::optional<Rational> shortcut_tolerance = std::nullopt;
  /// Every cell of the box counts as one that can be reached.
  bool every_state = false;
  /// Some table outside the view goes by the numbers that the states have.
  bool keeps_nodes = false;
};

/// It also owns the constants and sum nodes of its rows, and notes the signs of what it has read.
class View {
 public:
  /// `source` must outlive it.
  View(const Source& source, ViewRules rules);
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View();

  const Source& source() const { return source_; }
  const ViewRules& rules() const { return rules_; }
  const Shape& shape() const { return source_.shape(); }
  std::string name(Node state) const {
    return is_sink(state) ? "(discounted)" : source_.name(state);
  }
  bool is_sink(Node node) const { return node == shape().sink(); }
  /// The cells that a search starts from, besides the starts.
  Node root_cells() const { return rules_.every_state ? static_cast<Node>(shape().cells) : 0; }

  bool has_choices() const { return shape().choices && rules_.policy == nullptr; }
  bool counts_payoff() const {
    return asks(Question::value) || asks(Question::payoff) || asks(Question::count);
  }
  bool counts_rewards() const { return asks(Question::value) || asks(Question::reward); }
  bool asks(Question question) const { return rules_.question == question; }
  bool has_state_rewards() const {
    return (shape().state_rewards && counts_rewards()) || asks(Question::steps);
  }
  bool has_value() const {
    const bool rewards = shape().edge_rewards || reward_signs_.any();
    return (shape().payoffs && counts_payoff()) || has_state_rewards() ||
           (rewards && counts_rewards()) || asks(Question::count) || asks(Question::event);
  }

  /// Whether runs go and stop just as the source has it.
  bool follows_source() const {
    return rules_.policy == nullptr && rules_.frontier == nullptr && !rules_.shortcut_tolerance;
  }

  /// Throws for a state that is not absorbing and lies outside the box.
  bool absorbing(Node state) const { return always_stops(state) || is_outside(state); }
  bool beyond_frontier(Node state) const { return is_outside(state) && !always_stops(state); }

  /// The tolerance is tested here too, which spares most models a call for each state.
  bool stops(Node state) {
    return absorbing(state) || (rules_.shortcut_tolerance && has_shortcut(state));
  }

  /// The model's bounds for a state that is not absorbing, if they are tight enough to stop there.
  std::optional<Bounds> shortcut(Node state);

  /// The same as a constant would be, but not yet checked, and its sign not noted.
  Given given_payoff(Node state) const {
    const bool pays = counts_payoff() || asks(Question::event);
    if (!pays || is_sink(state) || !source_.is_in_event(state)) return {};
    if (asks(Question::event)) return Given(true);
    if (shape().payoffs) return source_.payoff(state);
    return Given(asks(Question::count) && source_.absorbing(state));
  }

  Id payoff(Node state);

  /// Appends one row: the distribution of the first state.
  void starts(Rows& rows);

  /// Appends a row for each action of a node that is not absorbing, or for the policy's alone.
  RowSpan expand(Node node, std::int64_t step, Rows& rows);

  template <class Weight>
  void expand_sum(Node sum, Weight one, RowsOf<Weight>& rows) {
    const auto [low, high] = children(sum);
    rows.add_edge(ascending_ ? high : low, one);
    rows.add_edge(ascending_ ? low : high, one);
    rows.close_row();
  }

  /// Of the rows of `state`, from `first` on, keeps the one that the policy picks, if there is one.
  template <class Weight>
  void apply_policy(Node state, std::int64_t step, std::uint32_t first,
                    RowsOf<Weight>& rows) const {
    if (rules_.policy == nullptr || rows.size() <= first + 1) return;
    const Policy& policy = *rules_.policy;
    const Decision decision =
        policy[std::min(static_cast<std::size_t>(step), policy.size() - 1)].get(state);
    if (!decision.made || (rules_.proven_only && decision.doubtful))
      reject_decision(state, decision);
    rows.keep_only(first, first + decision.action);
  }

  std::array<Node, 2> children(Node sum) {
    std::array<Node, 2>& known = children_[sum];
    if (known[0] == known[1]) known = find_children(sum);
    return known;
  }
  /// How many states a node stands for.
  std::uint64_t width(Node node) const { return is_sum(node) ? sums_.run(node).width : 1; }

  template <class Weight>
  std::uint64_t width(const RowsOf<Weight>& rows, Node target) const {
    return rows.is_whole_range(target) ? rows.range_of(target).width : width(target);
  }
  std::size_t rank(Node sum) const { return sums_.rank(sum); }

  Node state_at(Node line, Coordinate position) const { return source_.state_at(line, position); }

  /// Adds the states of a range to a marking.
  void mark(const Run& run, Marking& marking) const { marking.add_range(run, source_); }

  /// A policy and a frontier go by the numbers that the states have, so those must stay.
  bool may_renumber() const {
    return rules_.policy == nullptr && rules_.frontier == nullptr && !rules_.keeps_nodes;
  }

  /// Forgets every discovered state but these, which get new numbers, and every sum node.
  void retain(std::span<Node> states);

  /// Made when first needed, as many solves need none.
  Constants& constants() { return exact().constants; }
  std::size_t constant_count() const { return exact_ ? exact_->constants.size() : 0; }
  /// Every Id but zero and one loses its meaning.
  void forget_constants();

  std::size_t bytes() const;

  /// With what the states beyond a frontier were taken to be worth, and without.
  Signs payoff_signs() const { return Signs(payoff_signs_) |= frontier_signs_; }
  Signs own_payoff_signs() const { return payoff_signs_; }
  Signs reward_signs() const { return reward_signs_; }
  /// Whether a state beyond the frontier was paid for which no bounds are known.
  bool met_unbounded() const { return met_unbounded_; }

  /// Whether some number came with bounds of its own.
  bool met_bounds() const { return met_bounds_; }
  /// Whether those left it open if an edge is there at all, or what sign a reward has.
  bool met_doubtful_edge() const { return met_doubtful_edge_; }
  /// Whether some row has ways out of its state, but none that surely has a chance.
  bool met_doubtful_loop() const { return met_doubtful_loop_; }
  bool met_doubtful_reward() const { return met_doubtful_reward_; }

  // The rest is for the code that reads a source.

  void note_bounds() { met_bounds_ = true; }
  void note_payoff(Signs signs) { payoff_signs_ |= signs; }
  void note_reward(Signs signs) { reward_signs_ |= signs; }
  RowBuilder& builder() { return exact().builder; }

  /// Its caller knows the target, and so reports a chance that is negative.
  Id intern_chance(Ratio x) { return noting_zero(constants().ratio(unreduced_parts(x))); }
  Id intern_chance(const Given& x);
  Id intern_chance(const auto& x) { return intern_chance(as_given(x)); }

  Id intern_payoff(const Given& x);
  Id intern_reward(const Given& x);
  /// The same for 0 or 1, which are the commonest, with no call.
  Id intern_payoff(bool x) { return intern_truth(x, payoff_signs_); }
  Id intern_reward(bool x) { return intern_truth(x, reward_signs_); }
  Id intern_payoff(const auto& x) { return intern_payoff(as_given(x)); }
  Id intern_reward(const auto& x) { return intern_reward(as_given(x)); }

  /// Nothing if a chance is negative, which reading a row then reports.
  std::optional<Moves> intern_moves(const Place& extent, std::span<const Move<Place>> moves);

  [[noreturn]] void reject_negative(Id chance, const std::string& target);
  [[noreturn]] void reject_width() const;
  void begin_row(Rows& rows);

  /// Checks the chances of the row, and returns what they leave for otherwise().
  Id settle_row();

  /// Ends a settled row.
  void finish_row(Rows& rows, Id reward);

  /// No sum node holds the state that the range belongs to, so that an overlap is a plain
  /// self-loop. `chance` is that of each state.
  void add_range(RowsOf<Id>& rows, const Range& range, Id chance);
  void add_range(RowsOf<double>& rows, const Range& range, double chance);
  void add_range(RowsOf<std::uint64_t>& rows, const Range& range, std::uint64_t chance);

 private:
  struct Exact {
    Constants constants;
    RowBuilder builder{constants};
  };

  Exact& exact() {
    if (!exact_) [[unlikely]] {
      make_exact();
    }
    return *exact_;
  }
  void make_exact();

  bool has_shortcut(Node state);

  bool always_stops(Node state) const { return is_sink(state) || source_.absorbing(state); }
  bool is_outside(Node state) const {
    return rules_.frontier != nullptr && rules_.frontier->inside.get(state) == 0;
  }

  Id frontier_worth(Node state);
  [[noreturn]] void reject_decision(Node state, Decision decision) const;
  std::array<Node, 2> find_children(Node sum);
  Id intern(const Given& x, const char* what);

  Id noting_zero(Id chance) {
    if (chance == Constants::zero) builder().add_zero();
    return chance;
  }

  static Id intern_truth(bool x, Signs& noted) {
    noted.positive = noted.positive || x;
    return x ? Constants::one : Constants::zero;
  }

  Id intern_amount(const Given& x, const char* what, Signs& noted);
  Signs signs_of_reward(Id id);
  Node node_of(const Run& run);

  template <class Weight>
  void cut_range(RowsOf<Weight>& rows, const Range& range, Weight chance);
  template <class Weight>
  void add_run(RowsOf<Weight>& rows, const Run& run, Weight chance);

  void require_short(Id id, const char* what);

  const Source& source_;
  ViewRules rules_;
  std::unique_ptr<Exact> exact_;
  SumNodes sums_;
  Table<std::array<Node, 2>> children_;  // two that are equal until they are known
  Signs payoff_signs_;
  Signs frontier_signs_;
  Signs reward_signs_;
  bool met_unbounded_ = false;
  bool met_bounds_ = false;
  bool met_doubtful_edge_ = false;
  bool met_doubtful_loop_ = false;
  bool met_doubtful_reward_ = false;
  /// Whether the last range lay above its state. Its far end is listed first, so that a search
  /// strides to where runs end and its stack stays short.
  bool ascending_ = false;
};

/// Thrown where an answer would hang on whether a chance that may be 0 is.
[[noreturn]] void reject_doubtful_edge();

/// Calls `visit` on each state under `node` that `fresh` accepts, as it must each sum node on the
/// way. The recursion is at most SumNodes::ranks deep.
void for_each_fresh_state(View& view, Node node, const auto& fresh, const auto& visit) {
  if (!fresh(node)) return;
  if (!is_sum(node)) return visit(node);
  for (const Node child : view.children(node)) for_each_fresh_state(view, child, fresh, visit);
}

/// Calls `visit` on a state, or on each state of a range.
void for_each_state(View& view, Node node, const auto& visit) {
  for_each_fresh_state(view, node, [](Node /*any*/) { return true; }, visit);
}

}  // namespace probdp::detail
