// A model with its type erased: states are Nodes and numbers are Ids. Solvers see only this, so
// each is compiled once per kind of arithmetic, however many models a program has.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>

#include "probdp/space/row_builder.hpp"
#include "probdp/space/tuning.hpp"

namespace probdp::detail {

/// What the value counts: all that the model pays, its steps, its rewards or its payoff alone, or
/// nothing. Under `count` it is the payoff, and the chance of every edge is 1.
enum class Question : std::uint8_t { value, steps, reward, payoff, nothing, count };

/// Cuts a process short: a state that is not inside stops the run, and pays one end of its bounds.
struct Frontier {
  Table<std::uint8_t> inside = {};
  std::optional<Bounds> range = std::nullopt;  // for states that the model gives no bounds for
  bool upper_ends = false;
  bool unbounded = false;  // set if some state that was paid had none
};

/// What a model declares.
struct Shape {
  std::optional<std::int64_t> steps = std::nullopt;
  bool timed = false;
  bool choices = false;
  bool shortcut = false;
  bool state_rewards = false;
  bool moves = false;
  bool box_too_large = false;
};

/// A cell counted from the first corner of the box; unused leading axes are 0.
using Place = std::array<std::int64_t, 3>;

/// `moves()` in a box of up to three axes.
struct Moves {
  Place extent{1, 1, 1};
  std::vector<Place> offsets = {};
  std::vector<Id> chances = {};
};

struct Cell {
  bool absorbing = false;
  Id payoff = Constants::zero;
  Id reward = Constants::zero;
};

class Process {
 public:
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  virtual ~Process() = default;

  virtual Shape shape() const = 0;
  /// Whether the model has a payoff or a reward of any kind.
  virtual bool has_value() const = 0;

  /// Appends one row: the distribution of the first state.
  virtual void starts(Rows& rows) = 0;
  /// Throws for a state that is not absorbing and lies outside the box.
  bool absorbing(Node state) { return model_absorbs(state) || outside(state); }
  Id payoff(Node state) {
    return beyond_frontier(state) ? frontier_worth(state) : model_payoff(state);
  }
  bool beyond_frontier(Node state) { return outside(state) && !model_absorbs(state); }
  void restrict(Frontier* frontier) { frontier_ = frontier; }

  virtual bool maximizes(Node state) = 0;
  virtual std::optional<Bounds> shortcut(Node state) = 0;
  virtual std::string name(Node state) const = 0;
  virtual std::string action_name(Node state, std::uint32_t action) = 0;
  /// The integers that make up a state; none if it holds anything else.
  virtual std::vector<std::int64_t> position(Node state) const = 0;
  /// Whether `space()` holds the state, or the model has none.
  virtual bool in_space(Node state) const = 0;

  /// Appends a row for each action of a node that is not absorbing.
  RowSpan expand(Node node, std::int64_t step, Rows& rows) {
    const std::uint32_t first = rows.size();
    if (is_sum(node)) {
      const auto [low, high] = children(node);
      rows.add_edge(ascending_ ? high : low, Constants::one);
      rows.add_edge(ascending_ ? low : high, Constants::one);
      rows.close_row();
    } else {
      expand_state(node, step, rows);
    }
    return {first, rows.size()};
  }

  std::array<Node, 2> children(Node sum) {
    const auto [left, right] = sums_.children(sum);
    return {node_of(left), node_of(right)};
  }
  /// How many states a node stands for.
  std::uint64_t width(Node node) const { return is_sum(node) ? sums_.run(node).width : 1; }
  std::size_t rank(Node sum) const { return sums_.rank(sum); }

  virtual std::optional<Moves> moves() = 0;
  /// The next three need `moves()`. `probe` fills `cells` along the last axis.
  virtual void probe(Place first, std::span<Cell> cells) = 0;
  virtual Node node_at(const Place& place) = 0;
  virtual std::optional<Place> place_of(Node state) const = 0;

  virtual std::size_t flat_cells() const = 0;
  /// States that had to be discovered, as no flat box holds them.
  virtual std::size_t discovered() const = 0;
  /// Forgets every discovered state but these, which get new numbers, and every sum node.
  virtual void retain(std::span<Node> states) = 0;
  /// How often that was done. Nodes from before the last time mean nothing.
  std::uint64_t renumberings() const { return renumberings_; }
  /// Every Id but zero and one loses its meaning.
  void forget_constants() { constants_ = Constants(); }

  std::size_t bytes() const { return state_bytes() + constants_.bytes() + sums_.bytes(); }

  Constants& constants() { return constants_; }
  /// With what the states beyond a frontier were taken to be worth, and without.
  Signs payoff_signs() const { return Signs(payoff_signs_) |= frontier_signs_; }
  Signs own_payoff_signs() const { return payoff_signs_; }
  Signs reward_signs() const { return reward_signs_; }

  /// `exact_only` refuses floating-point inputs; `widest` is the most states in one range.
  void configure(bool exact_only, std::uint64_t widest) {
    exact_only_ = exact_only;
    widest_ = widest;
    payoff_signs_ = frontier_signs_ = reward_signs_ = {};
  }
  Question question() const { return question_; }
  void ask(Question question) { question_ = question; }
  bool counts_payoff() const {
    return question_ == Question::value || question_ == Question::payoff ||
           question_ == Question::count;
  }
  bool counts_rewards() const {
    return question_ == Question::value || question_ == Question::reward;
  }
  void note_payoff(Signs signs) { payoff_signs_ |= signs; }
  void note_reward(Signs signs) { reward_signs_ |= signs; }

 protected:
  virtual bool model_absorbs(Node state) = 0;
  virtual Id model_payoff(Node state) = 0;
  virtual void expand_state(Node state, std::int64_t step, Rows& rows) = 0;
  virtual Node state_on_line(Node line, Coordinate position) = 0;
  virtual std::size_t state_bytes() const = 0;

  RowBuilder& builder() { return builder_; }
  void note_renumbering() {
    sums_ = {};
    ++renumberings_;
  }

  template <class T>
  Id intern(const T& x, const char* what) {
    if constexpr (std::same_as<T, Ratio>) {
      return constants_.ratio(unreduced_parts(x));
    } else if constexpr (std::same_as<T, bool>) {
      return x ? Constants::one : Constants::zero;
    } else if constexpr (std::derived_from<T, Given>) {
      if (x.kind() == Given::Kind::not_finite) {
        throw Fault(std::string(what) + " is NaN or infinite; give a finite number");
      }
      return constants_.given(x);
    } else {
      return intern(Given(x), what);
    }
  }

  template <class T>
  Id intern_amount(const T& x, const char* what) {
    const Id id = intern(x, what);
    if (exact_only_ && constants_[id].floating()) require_short(id, what);
    return id;
  }

  void check_width(std::uint64_t width) const {
    if (width == 0 || width > widest_) reject_width();
  }

  [[noreturn]] void reject_width() const {
    throw LimitError("a range holds more than the limit of " + std::to_string(widest_) +
                     " states; narrow it, or raise max_states (--max-states)");
  }

  /// Checks the chances of the row, and returns what they leave for otherwise().
  Id settle_row() { return builder_.settle(exact_only_ && question_ != Question::count); }

  /// Ends a settled row. `self` is the state it belongs to: no sum node of this row will hold it,
  /// so a range that overlaps its own state is a plain self-loop.
  void finish_row(Rows& rows, Id reward, const Run& self) {
    const bool counting = question_ == Question::count;
    for (const auto& [run, chance] : builder_.ranges()) {
      const std::uint64_t before = self.first - run.first;
      ascending_ = static_cast<std::int64_t>(before) < 0;
      if (self.width == 0 || self.line != run.line || before >= run.width) {
        add_run(rows, run, chance);
        continue;
      }
      add_run(rows, run.split(before)[0], chance);
      add_run(rows, self, chance);
      add_run(rows, run.split(before + 1)[1], chance);
    }
    rows.close_row(reward);
    for (std::size_t e = rows.rows.back().first; counting && e < rows.edges.size(); ++e) {
      rows.edges[e].chance = Constants::one;
    }
  }

 private:
  bool outside(Node state) const {
    return frontier_ != nullptr && frontier_->inside.get(state) == 0;
  }

  Id frontier_worth(Node state) {
    if (question_ == Question::nothing) return Constants::zero;
    std::optional<Bounds> bounds = shape().shortcut ? shortcut(state) : std::nullopt;
    if (!bounds) bounds = frontier_->range;
    frontier_->unbounded = frontier_->unbounded || !bounds;
    const Id id = bounds ? constants_.big(frontier_->upper_ends ? bounds->upper : bounds->lower)
                         : Constants::zero;
    frontier_signs_ |= constants_.signs(id);
    return id;
  }

  Node node_of(const Run& run) {
    return run.width == 1 ? state_on_line(run.line, run.first) : sums_.node(run);
  }

  void add_run(Rows& rows, const Run& run, Id chance) {
    if (run.width > tuning.widest_listed_range) {
      const auto [low, high] = run.split_at_alignment();
      rows.add_edge(node_of(ascending_ ? high : low), chance);
      rows.add_edge(node_of(ascending_ ? low : high), chance);
      return;
    }
    for (std::uint64_t i = 0; i < run.width; ++i) {
      rows.add_edge(state_on_line(run.line, run.first + i), chance);
    }
  }

  /// 0.5 and 3.0 mean the same in binary and in decimal; 0.1 does not.
  void require_short(Id id, const char* what) const {
    const Rational x = constants_.exact(id);
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end() - 1, Wide(x, 53, MPFR_RNDN).to<double>());
    if (denominator(x) == 1 || parse_rational(text.data()) == x) return;
    throw Fault(std::string(what) + ", " + text.data() +
                ", is rounded floating point, so no exact answer follows. Write it as "
                "Ratio{1, 10}, 0.1_p or a Rational");
  }

  Constants constants_;
  RowBuilder builder_{constants_};
  SumNodes sums_;
  Signs payoff_signs_;
  Signs frontier_signs_;
  Signs reward_signs_;
  /// Whether the last range lay above its state. Its far end is listed first, so that a search
  /// strides to where runs end and its stack stays short.
  bool ascending_ = false;
  Frontier* frontier_ = nullptr;
  Question question_ = Question::value;
  std::uint64_t renumberings_ = 0;
  bool exact_only_ = false;
  std::uint64_t widest_ = first_sum_node;
};

/// The frontier binds the process for as long as this lives.
class Restriction {
 public:
  Restriction(Process& process, Frontier& frontier) : process_(process) {
    process.restrict(&frontier);
  }
  Restriction(const Restriction&) = delete;
  Restriction& operator=(const Restriction&) = delete;
  ~Restriction() { process_.restrict(nullptr); }

 private:
  Process& process_;
};

/// Calls `visit` on each state under `node` that `fresh` accepts, as it must each sum node on the
/// way. The recursion is at most SumNodes::ranks deep.
void for_each_fresh_state(Process& process, Node node, const auto& fresh, const auto& visit) {
  if (!fresh(node)) return;
  if (!is_sum(node)) return visit(node);
  for (const Node child : process.children(node)) {
    for_each_fresh_state(process, child, fresh, visit);
  }
}

/// Calls `visit` on a state, or on each state of a range.
void for_each_state(Process& process, Node node, const auto& visit) {
  for_each_fresh_state(process, node, [](Node /*any*/) { return true; }, visit);
}

}  // namespace probdp::detail
