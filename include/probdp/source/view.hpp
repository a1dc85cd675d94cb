// A source as one question sees it. Counting steps, following a policy and stopping at a frontier
// all change the rows here, so that no solver has a case for them.
#pragma once

#include "probdp/source/policy.hpp"
#include "probdp/source/row_builder.hpp"
#include "probdp/source/source.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

/// What the value counts: all that the model pays, its steps, its rewards or its payoff alone, or
/// nothing. Under `count` it is the payoff, and the chance of every edge is 1.
enum class Question : std::uint8_t { value, steps, reward, payoff, nothing, count };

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
};

/// It also owns the constants and sum nodes of its rows, and notes the signs of what it has read.
class View {
 public:
  /// `source` must outlive it.
  View(const Source& source, ViewRules rules) : source_(source), rules_(std::move(rules)) {}
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() = default;

  const Source& source() const { return source_; }
  const ViewRules& rules() const { return rules_; }
  const Shape& shape() const { return source_.shape(); }
  std::string name(Node state) const { return source_.name(state); }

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
           (rewards && counts_rewards()) || asks(Question::count);
  }

  /// Whether runs go and stop just as the source has it.
  bool follows_source() const {
    return rules_.policy == nullptr && rules_.frontier == nullptr && !rules_.shortcut_tolerance;
  }

  /// Throws for a state that is not absorbing and lies outside the box.
  bool absorbing(Node state) const { return source_.absorbing(state) || is_outside(state); }
  bool beyond_frontier(Node state) const { return is_outside(state) && !source_.absorbing(state); }
  /// The tolerance is tested here too, which spares most models a call for each state.
  bool stops(Node state) {
    return absorbing(state) || (rules_.shortcut_tolerance && shortcut(state));
  }

  /// The model's bounds for a state that is not absorbing, if they are tight enough to stop there.
  std::optional<Bounds> shortcut(Node state) {
    if (!rules_.shortcut_tolerance) return std::nullopt;
    std::optional<Bounds> bounds = source_.shortcut(state);
    if (!bounds) return bounds;
    const auto& [lower, upper] = *bounds;
    if (lower > upper) {
      throw Error("state " + name(state) + ": bounds() gives the lower end " + brief(lower) +
                  " above the upper end " + brief(upper) + "; return Bounds{lower, upper}");
    }
    if (upper - lower > *rules_.shortcut_tolerance * std::min(abs(lower), abs(upper)))
      return std::nullopt;
    note_payoff({upper > 0, lower < 0, upper > 1});
    return bounds;
  }

  /// The same as a constant would be, but not yet checked, and its sign not noted.
  Given given_payoff(Node state) const {
    if (!counts_payoff()) return {};
    if (shape().payoffs) return source_.payoff(state);
    return Given(asks(Question::count) && source_.absorbing(state));
  }

  Id payoff(Node state) {
    if (beyond_frontier(state)) return frontier_worth(state);
    try {
      return intern_payoff(given_payoff(state));
    } catch (const Fault& fault) {
      throw Error("state " + name(state) + ": " + fault.what());
    }
  }

  void starts(Rows& rows) { source_.read_starts(*this, rows); }

  /// Appends a row for each action of a node that is not absorbing, or for the policy's alone.
  RowSpan expand(Node node, std::int64_t step, Rows& rows) {
    const std::uint32_t first = rows.size();
    if (is_sum(node)) {
      expand_sum(node, Constants::one, rows);
      return {first, rows.size()};
    }
    source_.read_exactly(node, step, *this, rows);
    apply_policy(node, step, first, rows);
    return {first, rows.size()};
  }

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
    if (!decision.made) {
      throw Error("the best policy was found for another question, and never meets state " +
                  name(state) +
                  "; lower negligible if it is set, or fix the choices yourself, with with_policy");
    }
    if (rules_.proven_only && decision.doubtful) throw Doubt();
    rows.keep_only(first, first + decision.action);
  }

  std::array<Node, 2> children(Node sum) {
    std::array<Node, 2>& known = children_[sum];
    if (known[0] == known[1]) {
      const auto [left, right] = sums_.children(sum);
      known = {node_of(left), node_of(right)};
    }
    return known;
  }
  /// How many states a node stands for.
  std::uint64_t width(Node node) const { return is_sum(node) ? sums_.run(node).width : 1; }

  std::size_t rank(Node sum) const { return sums_.rank(sum); }

  Node state_at(Node line, Coordinate position) const {
    return line == box_line ? static_cast<Node>(position) : source_.state_on_line(line, position);
  }

  /// Adds the states of a range to a marking.
  void mark(const Run& run, Marking& marking) const {
    marking.add_range(run, [&](Coordinate position) { return state_at(run.line, position); });
  }

  /// Forgets every discovered state but these, which get new numbers, and every sum node.
  void retain(std::span<Node> states) {
    source_.retain(states);
    sums_ = {};
    children_ = {};
  }

  /// Made when first needed, as many solves need none.
  Constants& constants() { return exact().constants; }
  std::size_t constant_count() const { return exact_ ? exact_->constants.size() : 0; }
  /// Every Id but zero and one loses its meaning.
  void forget_constants() { exact_.reset(); }

  std::size_t bytes() const {
    return source_.bytes() + (exact_ ? exact_->constants.bytes() : 0) + sums_.bytes() +
           children_.bytes();
  }

  /// With what the states beyond a frontier were taken to be worth, and without.
  Signs payoff_signs() const { return Signs(payoff_signs_) |= frontier_signs_; }
  Signs own_payoff_signs() const { return payoff_signs_; }
  Signs reward_signs() const { return reward_signs_; }
  /// Whether a state beyond the frontier was paid for which no bounds are known.
  bool met_unbounded() const { return met_unbounded_; }

  // The rest is for the code that reads a source.

  void note_payoff(Signs signs) { payoff_signs_ |= signs; }
  void note_reward(Signs signs) { reward_signs_ |= signs; }
  RowBuilder& builder() { return exact().builder; }

  template <class T>
  Id intern(const T& x, const char* what) {
    if constexpr (std::same_as<T, Ratio>) {
      return constants().ratio(unreduced_parts(x));
    } else if constexpr (std::same_as<T, bool>) {
      return x ? Constants::one : Constants::zero;
    } else if constexpr (std::derived_from<T, Given>) {
      if (x.kind() == Given::Kind::not_finite) {
        throw Fault(std::string(what) + " is NaN or infinite; give a finite number");
      }
      return constants().given(x);
    } else {
      return intern(Given(x), what);
    }
  }

  Id intern_payoff(const auto& x) { return intern_amount(x, "the payoff", payoff_signs_); }
  Id intern_reward(const auto& x) { return intern_amount(x, "a reward", reward_signs_); }

  [[noreturn]] void reject_width() const {
    throw LimitError("a range holds more than the limit of " + std::to_string(rules_.widest) +
                     " states; narrow it, or raise max_states (--max-states)");
  }

  /// Checks the chances of the row, and returns what they leave for otherwise().
  Id settle_row() { return builder().settle(rules_.exact_only && !asks(Question::count)); }

  /// Ends a settled row.
  void finish_row(Rows& rows, Id reward) {
    for (const auto& [range, chance] : builder().ranges()) add_range(rows, range, chance);
    Signs rewards = signs_of_reward(reward);
    rows.close_row(reward);
    rows.for_each_edge_reward(rows.rows.back(),
                              [&](Edge /*edge*/, Id id) { rewards |= signs_of_reward(id); });
    rows.rows.back().rewards = rewards;
    if (!asks(Question::count)) return;
    for (std::size_t e = rows.rows.back().first; e < rows.edges.size(); ++e)
      rows.edges[e].chance = Constants::one;
  }

  /// No sum node holds the state that the range belongs to, so that an overlap is a plain
  /// self-loop. `chance` is that of each state.
  template <class Weight>
  void add_range(RowsOf<Weight>& rows, const Range& range, Weight chance) {
    ascending_ = range.lies_above;
    if (range.own_place >= range.run.width) return add_run(rows, range.run, chance);
    const auto [before, rest] = range.run.split(range.own_place);
    for (const Run& run : {before, rest.split(1)[0], rest.split(1)[1]}) add_run(rows, run, chance);
  }

 private:
  struct Exact {
    Constants constants;
    RowBuilder builder{constants};
  };

  Exact& exact() {
    if (!exact_) [[unlikely]] {
      exact_ = std::make_unique<Exact>();
    }
    return *exact_;
  }

  bool is_outside(Node state) const {
    return rules_.frontier != nullptr && rules_.frontier->inside.get(state) == 0;
  }

  Id frontier_worth(Node state) {
    if (asks(Question::nothing)) return Constants::zero;
    std::optional<Bounds> bounds = asks(Question::value) ? source_.shortcut(state) : std::nullopt;
    if (!bounds) bounds = rules_.frontier->range;
    met_unbounded_ = met_unbounded_ || !bounds;
    if (!bounds) return Constants::zero;
    const Id id = constants().big(rules_.frontier->upper_ends ? bounds->upper : bounds->lower);
    frontier_signs_ |= constants().signs(id);
    return id;
  }

  Id intern_amount(const auto& x, const char* what, Signs& noted) {
    const Id id = intern(x, what);
    if (rules_.exact_only && constants()[id].floating()) require_short(id, what);
    noted |= constants().signs(id);
    return id;
  }

  Signs signs_of_reward(Id id) {
    Signs signs = constants().signs(id);
    if (constants()[id].kind == Constant::Kind::residue) signs.negative = true;
    return signs;
  }

  Node node_of(const Run& run) {
    return run.width == 1 ? state_at(run.line, run.first) : sums_.node(run);
  }

  template <class Weight>
  void add_run(RowsOf<Weight>& rows, const Run& run, Weight chance) {
    if (run.width <= tuning.widest_listed_range) {
      for (std::uint64_t i = 0; i < run.width; ++i)
        rows.add_edge(state_at(run.line, run.first + i), chance);
    } else if (rows.keeps_ranges_whole) {
      rows.add_whole_range(run, chance);
    } else {
      const auto [low, high] = run.split_at_alignment();
      rows.add_edge(node_of(ascending_ ? high : low), chance);
      rows.add_edge(node_of(ascending_ ? low : high), chance);
    }
  }

  /// 0.5 and 3.0 mean the same in binary and in decimal; 0.1 does not.
  void require_short(Id id, const char* what) {
    const Rational x = constants().exact(id);
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end() - 1, Wide(x, 53, MPFR_RNDN).to<double>());
    if (denominator(x) == 1 || parse_rational(text.data()) == x) return;
    throw Fault(std::string(what) + ", " + text.data() +
                ", is rounded floating point, so no exact answer follows. Write it as "
                "Ratio{1, 10}, 0.1_p or a Rational");
  }

  const Source& source_;
  ViewRules rules_;
  std::unique_ptr<Exact> exact_;
  SumNodes sums_;
  Table<std::array<Node, 2>> children_;  // two that are equal until they are known
  Signs payoff_signs_;
  Signs frontier_signs_;
  Signs reward_signs_;
  bool met_unbounded_ = false;
  /// Whether the last range lay above its state. Its far end is listed first, so that a search
  /// strides to where runs end and its stack stays short.
  bool ascending_ = false;
};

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
