// Reads one row straight into weights. It takes the common rows and only says whether this was one:
// the exact reader takes the rest, and reports any fault.
#pragma once

#include "probdp/source/model_source.hpp"
#include "probdp/source/weights.hpp"

namespace probdp::detail {

/// The Sink of a `next`. An Output has `add_edge(target, chance, reward)`, `add_range(range,
/// chance)`, and `rescale(sum)`, which divides the row's chances. Where it ignores the numbers, or
/// the caller the verdict, the compiler drops the arithmetic.
template <class M, class Weights, class Output>
class QuickRow {
 public:
  using State = StateOf<M>;
  using Weight = typename Weights::Weight;

  QuickRow(const ModelSource<M>& source, StateStore<State>& store, const View& view,
           Weights& weights, Output& output, const State& from)
      : source_(source), store_(store), view_(view), weights_(weights), output_(output), from_(from) {}

  Signs rewards;
  bool faint = false;

  /// The weight of a reward that counts.
  template <class R>
  Weight reward(const R& given) {
    Weight weight{};
    if constexpr (has_weights && !std::same_as<R, NoReward>) {
      if (view_.counts_rewards()) weight = counted(given);
    }
    return weight;
  }

  template <class R>
  Weight counted(const R& given) {
    Weight weight{};
    common_ &= take_apart(given, [&](auto... parts) {
      rewards |= signs_of(parts...);
      if constexpr (in_doubles && std::same_as<std::tuple<decltype(parts)...>, std::tuple<double>>)
        faint |= ((parts != 0 && std::abs(parts) < least_clear_reward) && ...);
      return weights_.of(parts..., weight);
    });
    return weight;
  }

  void edge(const State& target, const auto& chance, const auto& given) {
    if (Weight weight{}; count(chance, weight))
      output_.add_edge(store_.insert(target), weight, reward(given));
  }

  /// The reward's sign is noted only once it is known to have a chance.
  void rest(const State& target, const auto& given) {
    common_ &= !std::exchange(has_rest_, true);
    rest_ = target;
    const Signs others = std::exchange(rewards, {});
    rest_reward_ = reward(given);
    rest_signs_ = std::exchange(rewards, others);
  }

  void range(const State& first, const State& last, const auto& total) {
    Weight weight{};
    if (!count(total, weight)) return;
    const auto distance = static_cast<std::uint64_t>(distance_along(first, last));
    if (!NarrowLattice<State> || distance >= view_.rules().widest || !on_one_line(first, last) ||
        !Box<State>{first, last}.contains(first)) {
      common_ = false;
      return;
    }
    weight = weights_.spread(weight, distance + 1);
    if constexpr (in_doubles) faint |= weight < least_clear_chance;
    if (distance >= tuning.widest_listed_range)
      return output_.add_range(source_.range_of(first, last, distance + 1, &from_), weight);
    for (std::uint64_t i = 0; i <= distance; ++i)
      output_.add_edge(store_.insert(along(first, static_cast<std::int64_t>(i))), weight, {});
  }

  /// Whether all so far was common. The chances may still miss 1.
  bool is_common() const { return common_; }
  bool has_rest() const { return has_rest_; }

  /// Checks the sum of the chances, and gives otherwise() what they leave. Returns whether the row
  /// was a common one.
  bool finish() {
    if (!common_ || !ratios_.exact) return false;
    if (prime_ != 0) return finish_residues();
    return reals_count_ != 0 ? finish_reals() : finish_ratios();
  }

 private:
  static constexpr bool in_doubles = std::same_as<Weights, DoubleWeights>;
  static constexpr bool has_weights = !std::same_as<Weights, NoWeights>;

  /// With nothing there at first, g++ warns users of a read that never happens.
  static std::optional<State> placeholder() {
    if constexpr (Lattice<State>) return State{};
    return std::nullopt;
  }

  /// Adds a chance to the row's sum and gives its weight. False if it makes no edge.
  bool count(const auto& chance, Weight& weight) {
    bool positive = false;
    common_ &= take_apart(chance, [&](auto... parts) {
      positive = signs_of(parts...).positive;
      return add_to_sum(parts...) && weights_.of(parts..., weight);
    });
    return positive && common_;
  }

  bool add_to_sum(RatioParts x) {
    if (x.num > 0) ratios_.add(x);
    return x.num >= 0;
  }

  bool add_to_sum(double x) {
    if (x < least_clear_chance) [[unlikely]] {
      faint |= x != 0;
      if (x < least_exact_real) return x == 0;
    }
    reals_.add(x);
    ++reals_count_;
    return x <= 2;
  }

  bool add_to_sum(Residue x, std::uint64_t prime) {
    if (prime_ != 0 && prime_ != prime) return false;
    prime_ = prime;
    residues_ = add_mod(residues_, x.value, prime);
    return true;
  }

  void add_rest(Weight chance) {
    rewards |= rest_signs_;
    output_.add_edge(store_.insert(*rest_), chance, rest_reward_);
  }

  bool finish_ratios() {
    const auto [num, den] = ratios_.sum;
    if (num == den) return true;
    Weight left{};
    if (!has_rest_ || num > den || !weights_.of(RatioParts{den - num, den}, left)) return false;
    add_rest(left);
    return true;
  }

  bool finish_reals() {
    if (ratios_.sum.num != 0 || (has_rest_ && !reals_.exact)) return false;
    const double left = reals_.shortfall();
    if (has_rest_ && left > 0) {
      // 1 - high is exact or nearly so; a low part far below the result keeps it accurate.
      Weight chance{};
      if (left < least_clear_chance || std::abs(reals_.low) > left || !weights_.of(left, chance))
        return false;
      add_rest(chance);
      return true;
    }
    if (std::abs(left) <= unnoticed) return true;
    output_.rescale(1 - left);
    return std::abs(left) < (reals_count_ - 0.5) * RowBuilder::slack_per_chance;
  }

  bool finish_residues() {
    const auto [num, den] = ratios_.sum;
    std::uint64_t left = 1;
    if constexpr (std::same_as<Weights, ResidueWeights>) {
      if (!weights_.of(RatioParts{den - num, den}, left)) return false;
    } else if (num != 0 || reals_count_ != 0) {
      return false;
    }
    left = add_mod(left, negate_mod(residues_, prime_), prime_);
    if (has_rest_ && left != 0) add_rest(static_cast<Weight>(left));
    return has_rest_ || left == 0;
  }

  /// Chances that miss 1 by no more than this are within four roundings of their shares.
  static constexpr double unnoticed = 0x1p-51;
  /// A smaller chance could underflow when it is spread over a range.
  static constexpr double least_exact_real = 0x1p-980;

  const ModelSource<M>& source_;
  StateStore<State>& store_;
  const View& view_;
  Weights& weights_;
  Output& output_;
  const State& from_;
  RatioSum ratios_;
  RealSum reals_;
  int reals_count_ = 0;
  std::uint64_t residues_ = 0;
  std::uint64_t prime_ = 0;  // of the chances that are residues
  bool common_ = true;
  bool has_rest_ = false;
  std::optional<State> rest_ = placeholder();
  Weight rest_reward_{};
  Signs rest_signs_;
};

}  // namespace probdp::detail
