// Reads one row straight into weights. It takes the common rows and only says whether this was one:
// the exact reader takes the rest, and reports any fault.
#pragma once

#include "probdp/source/chance_sum.hpp"
#include "probdp/source/model_source.hpp"
#include "probdp/source/outputs.hpp"
#include "probdp/source/weights.hpp"

namespace probdp::detail {

/// What the rows of one batch share.
template <class M>
struct QuickReading {
  using State = StateOf<M>;

  QuickReading(const ModelSource<M>& its_source, const View& view)
      : source(its_source),
        counts_rewards(view.counts_rewards()),
        counts_steps(view.asks(Question::steps)),
        widest(view.rules().widest) {}

  const ModelSource<M>& source;
  const M& model = source.model();
  StateStore<State>& store = *source.store();
  BoxCells<State> box = store.cells();
  bool counts_rewards;
  bool counts_steps;
  std::uint64_t widest;
  Signs rewards;
  bool met_bounds = false;

  /// Whether a node is a sum, the sink, or a state that goes on outside the model's box.
  bool is_stray(Node node) const {
    if (HasSpace<M> && node < box.count) [[likely]] {
      return false;
    }
    return is_sum(node) || node == box.count ||
           (HasSpace<M> && !source.in_space(node) && !model.absorbing(state(node)));
  }

  State state(Node node) const {
    if constexpr (HasSpace<M>) {
      if (node < box.count) [[likely]] {
        return box.state(node);
      }
    }
    return store.discovered_state(node);
  }

  Node node_of(const State& state) const {
    if constexpr (HasSpace<M>) {
      if (std::uint64_t cell = 0; box.find(state, cell)) [[likely]] {
        return static_cast<Node>(cell);
      }
      return store.discover_apart(state);
    } else {
      return store.discover(state);
    }
  }
};

/// The Sink of a `next`. It hands a row to the Row of an Output. What that kind of Row ignores, the
/// compiler drops.
template <class M, class Weights, class Row>
class QuickRow {
 public:
  using State = StateOf<M>;
  using Weight = typename Weights::Weight;

  QuickRow(QuickReading<M>& reading, Weights& weights, Row& row, const State& from)
      : reading_(reading), weights_(weights), row_(row), from_(from) {}

  /// Returns whether the row was a common one.
  bool read(const ActionOf<M>& action, std::int64_t step) {
    Weight own{};
    if constexpr (has_weights) {
      if (reading_.counts_steps) own = counted(1);
      if (HasReward<M> && reading_.counts_rewards)
        own = reward(call_reward(reading_.model, from_, action, step));
    }
    Next<State, QuickRow> next(*this);
    reading_.source.transitions(from_, action, step, next);
    if constexpr (CopyingRow<Row>) {
      if (sure_ != no_node) {
        if (!is_otherwise_empty()) return false;
        if (own == 0 && row_.copy_value(sure_)) return true;
        ratios_.add({1, 1});
        give_edge(row_, sure_, Weight{1}, Weight{});
      }
    }
    // A search need not check rows that do not change: that is done when their numbers are read.
    if (!has_weights && !Timed<M> && !has_rest_) return common_;
    if (!finish() || (sums && faint_)) [[unlikely]] {
      return false;
    }
    reading_.rewards |= rewards_;
    const bool has_own = HasReward<M> || reading_.counts_steps;
    give_reward(row_, has_own ? std::optional(own) : std::nullopt, rewards_);
    if constexpr (stores) row_.faint = faint_;
    if constexpr (stores || sums) {
      if (chance_blur_ + reward_blur_ != 0) {
        row_.add_roundings(Roundings((chance_blur_ + reward_blur_) / Balls<double>::unit));
      }
    }
    return true;
  }

  template <class R>
  void edge(const State& target, const auto& chance, const R& given) {
    if (Weight weight{}; count(chance, weight)) {
      add_edge(target, weight, reward(given));
      if (finds_visits && target == from_) stay(last_);
    }
  }

  /// `next(state)`. It waits for the end of the row, which may then need no arithmetic.
  void sure_step(const State& target)
    requires CopyingRow<Row>
  {
    common_ &= sure_ == no_node;
    sure_ = reading_.node_of(target);
  }

  /// The reward's sign is noted only once it is known to have a chance.
  void rest(const State& target, const auto& given) {
    common_ &= !std::exchange(has_rest_, true);
    rest_ = target;
    const Signs others = std::exchange(rewards_, {});
    rest_reward_ = reward(given);
    rest_signs_ = std::exchange(rewards_, others);
  }

  void range(const State& first, const State& last, const auto& total) {
    Weight weight{};
    if (!count(total, weight)) return;
    const auto distance = static_cast<std::uint64_t>(distance_along(first, last));
    if (!NarrowLattice<State> || distance >= reading_.widest || !on_one_line(first, last) ||
        !Box<State>{first, last}.contains(first)) {
      common_ = false;
      return;
    }
    weight = weights_.spread(weight, distance + 1);
    if (finds_visits && Box<State>{first, last}.contains(from_)) {
      RatioParts share = last_;
      __builtin_mul_overflow(last_.den, distance + 1, &share.den) ? staying_.give_up()
                                                                  : stay(share);
    }
    if constexpr (in_doubles) faint_ |= weight < least_clear_chance;
    // Each call that adds an edge is inlined, so a narrow and a wide range share one.
    const bool is_wide = distance >= tuning.widest_listed_range;
    if (is_wide && add_range(reading_.source.range_of(first, last, distance + 1, &from_), weight))
      return;
    const State first_listed = is_wide ? from_ : first;
    const std::uint64_t listed = is_wide ? 1 : distance + 1;
    for (std::uint64_t i = 0; i < listed; ++i)
      add_edge(along(first_listed, static_cast<std::int64_t>(i)), weight, {});
  }

 private:
  static constexpr bool in_doubles = std::same_as<Weights, DoubleWeights>;
  static constexpr bool has_weights = !std::same_as<Weights, NoWeights>;
  static constexpr bool sums = SummingRow<Row>;
  static constexpr bool finds_visits =
      std::same_as<Weights, ResidueWeights> && requires(Row& row) { row.set_visits(1); };
  static constexpr bool stores = StoringRow<Row>;

  /// Chances that miss 1 by no more than this are within four roundings of their shares.
  static constexpr double unnoticed = 0x1p-51;
  /// A smaller chance could underflow when it is spread over a range.
  static constexpr double least_exact_real = 0x1p-980;

  /// But for a sure step.
  bool is_otherwise_empty() const {
    return common_ && !has_rest_ && ratios_.sum().num == 0 && reals_count_ == 0 && prime_ == 0;
  }

  void add_edge(const State& target, Weight chance, Weight its_reward) {
    give_edge(row_, reading_.node_of(target), chance, its_reward);
  }

  /// False if it left out the row's own state, which a sum must take as an edge.
  bool add_range(const Range& range, Weight chance) {
    if constexpr (stores) {
      row_.add_range(range, chance);
    } else if (!sums || range.own_place >= range.run.width) {
      row_.add_range(range.run, chance);
    } else {
      const auto [before, rest] = range.run.split(range.own_place);
      for (const Run& part : {before, rest.split(1)[1]}) {
        if (part.width != 0) row_.add_range(part, chance);
      }
      return false;
    }
    return true;
  }

  /// The weight of a reward, if it counts.
  template <class R>
  Weight reward([[maybe_unused]] const R& given) {
    if constexpr (has_weights && !std::same_as<R, NoReward>) {
      if (reading_.counts_rewards) return counted(given);
    }
    return {};
  }

  Weight counted(const auto& given) {
    Weight weight{};
    common_ &= take_apart(given, [&](auto... parts) {
      rewards_ |= signs_of(parts...);
      faint_ |= is_faint_reward(parts...);
      return note_blur(reward_blur_, parts...) && weights_.of(parts..., weight);
    });
    return weight;
  }

  static bool is_faint_reward(double x) { return x != 0 && std::abs(x) < least_clear_reward; }
  static bool is_faint_reward(Ball<double> x) { return is_faint_reward(x.mid); }
  static bool is_faint_reward(const auto&... /*exact*/) { return false; }

  /// Raises `blur` to the relative radius of `x`. False if that is too wide.
  bool note_blur(double& blur, Ball<double> x) {
    const double share = x.rad / std::abs(x.mid);
    blur = std::max(blur, share);
    reading_.met_bounds = true;
    return share <= widest_blur;
  }
  static bool note_blur(double& /*blur*/, const auto&... /*exact*/) { return true; }

  /// Adds a chance to the row's sum and gives its weight. False if it makes no edge.
  bool count(const auto& chance, Weight& weight) {
    bool makes_edge = false;
    const bool is_common = take_apart(chance, [&](auto... parts) {
      if (!signs_of(parts...).positive) [[unlikely]] {
        return is_zero(parts...);
      }
      return makes_edge = add_to_sum(parts...) && weights_.of(parts..., weight);
    });
    if (!is_common) [[unlikely]] {
      common_ = false;
    }
    return makes_edge;
  }

  static bool is_zero(RatioParts x) { return x.num == 0; }
  static bool is_zero(double x) { return x == 0; }
  static bool is_zero(Ball<double> /*x*/) { return false; }
  static bool is_zero(Residue x, std::uint64_t /*prime*/) { return x.value == 0; }

  bool add_to_sum(RatioParts x) {
    ratios_.add(last_ = x);
    return true;
  }

  bool add_to_sum(double x) {
    if (x < least_clear_chance) [[unlikely]] {
      faint_ = true;
      if (x < least_exact_real) return false;
    }
    reals_count_++ == 0 ? void(reals_.high = x) : reals_.add(x);
    return x <= 2;
  }

  bool add_to_sum(Ball<double> x) {
    radii_ += x.rad;
    return note_blur(chance_blur_, x) && add_to_sum(x.mid);
  }

  bool add_to_sum(Residue x, std::uint64_t prime) {
    if (prime_ != 0 && prime_ != prime) return false;
    prime_ = prime;
    residues_ = add_mod(residues_, x.value, prime);
    return true;
  }

  /// Checks the sum of the chances, and gives otherwise() what they leave.
  bool finish() {
    if (!common_ || !ratios_.is_exact()) [[unlikely]] {
      return false;
    }
    std::optional<Weight> left;
    const auto sums_to_one = [&] {
      if (prime_ != 0) return finish_residues(left);
      if (radii_ != 0) return finish_balls(left);
      return reals_count_ != 0 ? finish_reals(left) : finish_ratios(left);
    };
    if (!sums_to_one()) return false;
    if (left) {
      rewards_ |= rest_signs_;
      add_edge(*rest_, *left, rest_reward_);
      if (finds_visits && *rest_ == from_)
        stay({ratios_.sum().den - ratios_.sum().num, ratios_.sum().den});
    }
    if constexpr (finds_visits) {
      const auto [num, den] = staying_.sum();
      if (Weight visits = 0; prime_ == 0 && staying_.is_exact() && num != 0 && num < den &&
                             weights_.of(RatioParts{den, den - num}, visits))
        row_.set_visits(visits);
    }
    return true;
  }

  void stay(RatioParts chance) {
    if (prime_ == 0) staying_.add(chance);
  }

  bool finish_ratios(std::optional<Weight>& left) {
    const auto [num, den] = ratios_.sum();
    return num == den ||
           (has_rest_ && num < den && weights_.of(RatioParts{den - num, den}, left.emplace()));
  }

  bool finish_reals(std::optional<Weight>& left) {
    if (ratios_.sum().num != 0 || (has_rest_ && !reals_.exact)) return false;
    const double missing = reals_.shortfall();
    if (has_rest_ && missing > 0) {
      // 1 - high is exact or nearly so; a low part far below the result keeps it accurate.
      return missing >= least_clear_chance && std::abs(reals_.low) <= missing &&
             weights_.of(missing, left.emplace());
    }
    if (std::abs(missing) <= unnoticed) return true;
    if constexpr (stores) row_.rescale(1 - missing);
    if constexpr (sums) chance_blur_ = std::abs(missing);
    return std::abs(missing) < (reals_count_ - 0.5) * slack_per_chance;
  }

  /// Each true chance is its share of the true sum, unless otherwise() surely gets some.
  bool finish_balls(std::optional<Weight>& left) {
    const auto [num, den] = ratios_.sum();
    const double missing = reals_.shortfall() - static_cast<double>(num) / static_cast<double>(den);
    constexpr double rounding = 8 * Balls<double>::unit;  // of that, beside what the radii allow
    const double doubt = radii_ + rounding;
    if (has_rest_) {
      chance_blur_ = std::max(chance_blur_, doubt / missing);
      return doubt <= widest_blur * missing && weights_.of(missing, left.emplace());
    }
    chance_blur_ += std::abs(missing) + doubt;
    return std::abs(missing) <= radii_ + (reals_count_ - 0.5) * slack_per_chance;
  }

  bool finish_residues(std::optional<Weight>& left) {
    const auto [num, den] = ratios_.sum();
    std::uint64_t missing = 1;
    if constexpr (std::same_as<Weights, ResidueWeights>) {
      if (num != 0 && !weights_.of(RatioParts{den - num, den}, missing)) return false;
    } else if (num != 0 || reals_count_ != 0) {
      return false;
    }
    missing = add_mod(missing, negate_mod(residues_, prime_), prime_);
    // Only the exact reader knows whether a rest of 0 makes an edge.
    if (has_rest_) left = static_cast<Weight>(missing);
    return has_rest_ == (missing != 0);
  }

  QuickReading<M>& reading_;
  Weights& weights_;
  Row& row_;
  const State& from_;
  RatioSum ratios_;
  RatioParts last_;   // of those
  RatioSum staying_;  // of those that lead back to the state
  RealSum reals_;
  int reals_count_ = 0;
  double radii_ = 0;  // of the chances that are balls
  // The most that a weight is off by beyond its roundings, as a share of it.
  double chance_blur_ = 0;
  double reward_blur_ = 0;
  std::uint64_t residues_ = 0;
  std::uint64_t prime_ = 0;  // of the chances that are residues
  Signs rewards_;
  bool faint_ = false;
  bool common_ = true;
  Node sure_ = no_node;  // where next(state) leads
  bool has_rest_ = false;
  std::optional<State> rest_ = placeholder<State>();
  Weight rest_reward_{};
  Signs rest_signs_;
};

}  // namespace probdp::detail
