// Reads a row straight into doubles, for code compiled with the model. It handles the common rows
// and only says whether this was one: the general methods take the rest, and report any fault.
#pragma once

#include <optional>

#include "probdp/model/box.hpp"
#include "probdp/model/next.hpp"
#include "probdp/solve/plain/model.hpp"
#include "probdp/space/chance_sum.hpp"
#include "probdp/space/constants.hpp"
#include "probdp/space/tuning.hpp"

namespace probdp::detail {

/// Nothing if it does not fit.
inline std::optional<Ratio> small_ratio(const Rational& x) {
  const mpz_srcptr num = mpq_numref(raw(x));
  const mpz_srcptr den = mpq_denref(raw(x));
  if (mpz_size(num) > 1 || mpz_size(den) > 1) return std::nullopt;
  const mp_limb_t top = mpz_getlimbn(num, 0);
  const mp_limb_t bottom = mpz_getlimbn(den, 0);
  if (!fits_ratio(top | bottom)) return std::nullopt;
  return Ratio(static_cast<std::int64_t>(top) * mpz_sgn(num), bottom);
}

inline std::optional<Ratio> small_ratio(const Given& x) {
  return x.kind() == Given::Kind::ratio ? std::optional(x.ratio()) : std::nullopt;
}

/// Within three roundings; NaN for a type that is left to the general methods.
template <class T>
double direct_amount(const T& x) {
  if constexpr (std::integral<T> || std::same_as<T, Ratio> || std::same_as<T, double>) {
    return static_cast<double>(x);
  } else if constexpr (std::same_as<T, NoReward>) {
    return 0;
  } else if constexpr (std::same_as<T, Rational> || std::derived_from<T, Given>) {
    const std::optional<Ratio> ratio = small_ratio(x);
    return ratio ? static_cast<double>(*ratio) : std::numeric_limits<double>::quiet_NaN();
  } else {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

inline bool is_direct_amount(double x) {
  return x == 0 || (std::abs(x) >= least_direct_amount && std::abs(x) <= greatest_direct_amount);
}

/// A weighted sum of rewards.
struct DirectRewards {
  double sum = 0;
  double size = 0;
  std::int64_t terms = 0;
  Signs signs;
  bool common = true;

  template <class R>
  void add([[maybe_unused]] double weight, [[maybe_unused]] const R& reward) {
    if constexpr (!std::same_as<R, NoReward>) {
      const double amount = direct_amount(reward);
      common &= std::integral<R> || is_direct_amount(amount);
      signs.positive |= amount > 0;
      signs.negative |= amount < 0;
      sum += weight * amount;
      size += weight * std::abs(amount);
      ++terms;
    }
  }
};

/// A Sink that calls `take(state, weight, reward)` for each edge, and `take_range(first, width,
/// weight)`, if there is one, for each wide range. Where the caller ignores the verdict of
/// `finish`, the compiler drops the checks.
template <class State, class Take, class TakeRange = std::nullptr_t>
class DirectRow {
 public:
  explicit DirectRow(Take take, TakeRange take_range = nullptr)
      : take_(take), take_range_(take_range) {}

  void edge(const State& target, const auto& chance, const auto& reward) {
    if (double weight = 0; count(chance, weight)) take_(target, weight, reward);
  }

  void rest(const State& target, const auto& reward) {
    common_ &= !std::exchange(has_rest_, true);
    rest_ = target;
    rest_reward_ = direct_amount(reward);
  }

  void range(const State& first, const State& last, const auto& total) {
    const auto span = static_cast<std::uint64_t>(distance_along(first, last));
    double weight = 0;
    if (!count(total, weight)) return;
    if (!NarrowLattice<State> || span >= first_sum_node - 1 || !on_one_line(first, last) ||
        !Box<State>{first, last}.contains(first)) {
      common_ = false;
      return;
    }
    const auto width = static_cast<std::int64_t>(span) + 1;
    weight /= static_cast<double>(width);
    common_ &= weight >= least_direct_weight;
    if (width < tuning.least_window) {
      for (std::int64_t i = 0; i < width; ++i) take_(along(first, i), weight, NoReward{});
    } else if constexpr (std::same_as<TakeRange, std::nullptr_t>) {
      common_ = false;
    } else {
      take_range_(first, width, weight);
    }
  }

  /// Whether the row was a common one. Only then is it known what otherwise() has left, if any.
  bool finish() {
    const auto [num, den] = ratios_.sum;
    const double left =
        real_ ? reals_.shortfall() : static_cast<double>(den - num) / static_cast<double>(den);
    if (!sums_to_one(left)) return false;
    if (has_rest_ && left > 0) {
      rest_reward_ == 0 ? take_(*rest_, left, NoReward{}) : take_(*rest_, left, rest_reward_);
    }
    return true;
  }

 private:
  bool sums_to_one(double left) const {
    const auto [num, den] = ratios_.sum;
    if (!common_ || !ratios_.exact) return false;
    if (!real_) return has_rest_ ? num <= den : num == den;
    if (num != 0 || !reals_.exact) return false;
    // 1 - high is exact or nearly so; a low part far below the result keeps the difference
    // accurate.
    const bool accurate = left >= least_direct_weight && std::abs(reals_.low) <= left;
    return has_rest_ && left > 0 ? accurate : std::abs(left) <= 0x1p-51;
  }

  /// With nothing there at first, g++ warns users of a read that never happens.
  static std::optional<State> placeholder() {
    if constexpr (Lattice<State>) return State{};
    return std::nullopt;
  }

  /// Adds a chance to the row's sum and gives its weight. False if it makes no edge.
  template <class P>
  bool count(const P& chance, double& weight) {
    if constexpr (std::same_as<P, Ratio>) {
      const RatioParts parts = unreduced_parts(chance);
      common_ &= parts.num >= 0;
      if (parts.num <= 0) return false;
      ratios_.add(parts);
      weight = static_cast<double>(chance);
      return true;
    } else if constexpr (std::same_as<P, double>) {
      common_ &= chance == 0 || chance >= least_direct_weight;
      real_ = true;
      if (!(chance > 0)) return false;
      reals_.add(weight = chance);
      return true;
    } else {
      if constexpr (std::same_as<P, Rational> || std::derived_from<P, Given>) {
        if (const std::optional<Ratio> ratio = small_ratio(chance)) return count(*ratio, weight);
      }
      if constexpr (std::derived_from<P, Given>) {
        if (chance.kind() == Given::Kind::real) return count(chance.real(), weight);
      }
      common_ = false;
      return false;
    }
  }

  Take take_;
  TakeRange take_range_;
  RatioSum ratios_;
  RealSum reals_;
  bool real_ = false;
  bool common_ = true;
  bool has_rest_ = false;
  std::optional<State> rest_ = placeholder();
  double rest_reward_ = 0;
};

/// Reads one row of a process through a DirectRow, and returns whether it was a common one.
template <class State, class TakeRange = std::nullptr_t>
bool read_direct_row(const auto& process, const State& state, const auto& action, std::int64_t step,
                     auto take, TakeRange take_range = nullptr) {
  DirectRow<State, decltype(take), TakeRange> row(take, take_range);
  Next<State, decltype(row)> next(row);
  process.transitions(state, action, step, next);
  return row.finish();
}

}  // namespace probdp::detail
