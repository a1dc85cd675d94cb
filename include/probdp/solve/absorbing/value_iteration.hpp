// Gauss-Seidel value iteration on a normalized system in doubles. It is far cheaper than factoring
// where runs are short, and gives up where they are not. It only proposes: the values, and then the
// y of their certificate.
#pragma once

#include <numeric>

#include "probdp/solve/absorbing/certificate.hpp"
#include "probdp/solve/absorbing/chosen_rows.hpp"
#include "probdp/solve/absorbing/ordering.hpp"

namespace probdp::detail {

/// Keeps its storage from one component to the next.
class ValueIteration {
 public:
  using Doubles = Balls<double>;

  ValueIteration(const System<Doubles>& system, const Sides& sides, Monitor& monitor)
      : system_(system), sides_(sides), monitor_(monitor) {}

  /// Every policy must leave for sure. `start` is the first value of each node, and `wanted_share`
  /// the relative error that the proof should come to.
  bool solve(Buffer<double>& x, double start, double wanted_share) {
    x.assign(system_.size(), start);
    // A residual is multiplied by the length of a run, and the proof needs some room beside that.
    constexpr double room = 4;
    const double least_exit = is_large() ? std::ranges::min(system_.exits) : 0;
    every_row_leaves_ = least_exit > 0;
    settled_share_ = std::max(least_settled_share, wanted_share * least_exit / room);
    return converge(x, true);
  }

  /// For one player who may circle, at a cost in every row that cannot leave. Values on the good
  /// side of the truth would only creep, so they start from twice the cost with the best of luck.
  bool solve_costs(Buffer<double>& x, int side) {
    constexpr double worst = 1e300;
    constexpr int least_rounds = 3;
    constexpr int most_rounds = 100;
    x.assign(system_.size(), -side * worst);
    every_row_leaves_ = false;
    settled_share_ = least_settled_share;
    const auto unreached = [&] {
      return std::ranges::any_of(x, [](double value) { return std::abs(value) > worst / 2; });
    };
    for (int round = 0; round < most_rounds && (round < least_rounds || unreached()); ++round) {
      sweep(x, [&](Local node) { x[node] = luckiest(node, side, x); });
    }
    if (unreached()) {
      x.clear();
      return false;
    }
    for (double& value : x) value -= side * std::abs(value);
    return converge(x, false);
  }

  /// Finds a y for which the certificate holds.
  bool prove(Certificate<Doubles>& certificate, const Buffer<double>& x, Buffer<double>& y) const {
    const int most_rounds = patience();
    constexpr double nearly_settled = 1.2;
    y.assign(x.size(), 0);
    double total = 0;
    for (int round = 0; round < most_rounds; ++round) {
      sweep(y, [&](Local node) { y[node] = most_error(node, certificate.slacks, x[node], y); });
      const double before = std::exchange(total, std::reduce(y.begin(), y.end()));
      if (total <= nearly_settled * before && certificate.holds(y)) return true;
    }
    return false;
  }

 private:
  static constexpr int full_round_interval = 8;
  /// A change that is a smaller share of its value is lost in rounding.
  static constexpr double least_settled_share = 0x1p-46;

  /// How the change in one round compares with that in the round before.
  struct Trend {
    double now = 0;  // the sums of their squares, and of their products
    double before = 0;
    double both = 0;
    double largest = 0;  // of this round's changes
    bool settled = true;

    double rate() const { return both / before; }
    /// Whether each change is so nearly a fixed share of the last that the rest is a series.
    bool is_geometric() const {
      constexpr double slowest = 0.9999;
      constexpr double most_misfit = 0.01;
      const double gap = 1 - rate();
      return rate() > 0 && rate() < slowest && 1 - rate() * both / now < most_misfit * gap * gap;
    }
  };

  bool is_large() const { return system_.size() > tuning.large_component; }
  double side(Local node) const { return sides_.empty() ? 1 : sides_[node]; }

  WeightedRows rows() const {
    return {system_.entry_begin.begin(), system_.entry_begin.begin() + 1, system_.targets.begin(),
            system_.weights.begin()};
  }

  /// A large component is swept there and back, as news may travel either way. `update` reads `x`.
  void sweep(const Buffer<double>& x, auto update) const {
    for (const Local node : system_.nodes()) {
      system_.prefetch_ahead(node, x);
      update(node);
    }
    for (Local node = system_.size(); is_large() && node-- > 0;) {
      Pulse::at(node);
      system_.prefetch_ahead(node, x, -1);
      update(node);
    }
    monitor_.tick(system_.targets.size());
  }

  double luckiest(Local node, int side, const Buffer<double>& x) const {
    double found = side * x[node];
    for (const Local row : system_.rows(node)) {
      const double gain = side * system_.gains[row].mid;
      if (system_.facts[row].leaves) found = std::max(found, gain);
      for (const Local to : system_.successors(row))
        found = std::max(found, std::min(gain, 0.0) + side * x[to]);
    }
    return side * found;
  }

  struct Best {
    Local row;
    double value;
    double lead;  // over the next best
  };

  /// Among a node's rows, at x.
  Best best(Local node, const Buffer<double>& x) const {
    const double sign = side(node);
    Local chosen = 0;
    double found = -std::numeric_limits<double>::infinity();
    double second = found;
    for (const Local row : system_.rows(node)) {
      const double sum = sign * rows().weigh(row, x.begin(), system_.gains[row].mid);
      chosen = sum > found ? row : chosen;
      second = std::max(second, std::min(found, sum));
      found = std::max(found, sum);
    }
    return {chosen, flushed(sign * found), found - second};
  }

  /// One sweep that finds the best rows, for the rounds that follow to use alone. It passes over a
  /// node whose row leads by more than the values can have closed (Hastings).
  [[gnu::noinline, gnu::flatten]] void choose_rows(Buffer<double>& x) {
    note_method(Method::iteration_on_chosen_rows);
    const double closed = 2 * std::exchange(moved_, 0);
    new_rows_ = chosen_.choose([&](Local node, Local last_row) {
      leads_[node] -= closed;
      if (leads_[node] > 0) return last_row;
      system_.prefetch_ahead(node, x);
      const Best found = best(node, x);
      x[node] = found.value;
      leads_[node] = found.lead;
      return found.row;
    });
  }

  /// In a large component with choices, most rounds keep to the rows last found best (modified
  /// policy iteration). Shifts need those too.
  bool keeps_to_rows() const { return is_large() && (system_.has_choices() || every_row_leaves_); }

  /// Returns whether it weighed all the rows.
  bool take_round(Buffer<double>& x, bool in_full) {
    if (!keeps_to_rows()) {
      sweep(x, [&](Local node) { x[node] = best(node, x).value; });
      return true;
    }
    if (in_full) choose_rows(x);
    every_row_leaves_&& has_level_values() ? chosen_.take_shifted_round(x) : chosen_.take_round(x);
    monitor_.tick(chosen_.entries());
    return in_full || !system_.has_choices();
  }

  bool has_both_signs() const { return least_ < 0 && most_ > 0; }

  /// Whether no value is so small beside the rest that the rounding of a shift would drown it.
  bool has_level_values() const {
    constexpr double least_share = 1.0 / 16;
    return has_both_signs() || least_size_ >= least_share * std::max(most_, -least_);
  }

  /// Whether the chosen rows are due to be found again, so many `rounds` after they last were.
  /// `fall` is the share that the squares of the changes have fallen to since.
  bool needs_full_round(int rounds, double fall) const {
    // With shifts, a few rounds may take the values far nearer to those of the rows than the rows
    // are to the best.
    constexpr double steep_fall = 1e-2;
    if (every_row_leaves_ && fall < steep_fall) return new_rows_ != 0;
    return rounds >= full_round_interval;
  }

  /// With the last round, whose place this one then takes.
  Trend compare(const Buffer<double>& x) {
    // Below this size, a sum of terms of both signs means nothing.
    const double noise = has_both_signs() ? std::max(most_, -least_) : Doubles::tiny;
    Trend trend;
    auto [least, most] = std::pair(0.0, 0.0);
    double least_size = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double change = x[i] - std::exchange(previous_[i], x[i]);
      trend.now += change * change;
      trend.before += changes_[i] * changes_[i];
      trend.both += change * changes_[i];
      trend.settled &= std::abs(change) <= settled_share_ * (std::abs(x[i]) + noise);
      trend.largest = std::max(trend.largest, std::abs(change));
      changes_[i] = change;
      least = std::min(least, x[i]);
      most = std::max(most, x[i]);
      least_size = std::min(least_size, std::abs(x[i]));
    }
    std::tie(least_, most_, least_size_) = std::tuple(least, most, least_size);
    return trend;
  }

  /// Policy iteration is slow only on a large system whose rows branch so much that it does not
  /// fall apart under one policy.
  bool has_slow_policies() const {
    constexpr double branching = 2.25;  // entries in a row
    return system_.has_choices() && is_large() &&
           static_cast<double>(system_.targets.size()) > branching * system_.row_count();
  }

  /// About as many rounds as the methods that solve would cost.
  int patience() const {
    if (!system_.has_choices()) return 64;
    return has_slow_policies() ? tuning.rounds_against_slow_policies : 128;
  }

  /// The rounds that news may take to cross the system, during which the changes need not fall. On
  /// a grid they grow with its side, and so does the cost of factoring it for each entry. A line or
  /// a scattered system gets few: one is cheap to factor, and the other soon crossed.
  int rounds_to_cross() const {
    if (!has_slow_policies()) return 0;
    const std::size_t widest = breadth(system_);
    const auto across = static_cast<double>(std::min(widest, system_.size() / widest));
    constexpr double with_detours = 1.5;
    return static_cast<int>(with_detours * across);
  }

  bool converge(Buffer<double>& x, bool may_extrapolate) {
    // To settle in time, the squares of the changes must fall by about this much in all. One that
    // is not on its way there is given up early.
    constexpr double whole_fall = 1e20;
    const int most_rounds = patience();
    const int check_interval = std::max(most_rounds / 16, full_round_interval);
    const double least_fall = std::pow(whole_fall, 1.0 * check_interval / most_rounds);
    // A chain shows within a few rounds that it is slow.
    constexpr int first_look = 4;
    constexpr double slow_rate = 0.99;

    changes_.assign(x.size(), 0);
    previous_ = x;
    least_ = most_ = least_size_ = 0;
    if (keeps_to_rows()) {
      chosen_.begin();
      leads_.assign(x.size(), 0);
      moved_ = 0;
    }
    int last_full_round = 0;
    double after_full_round = 0;
    double due = std::numeric_limits<double>::infinity();
    Trend trend;
    std::optional<int> crossing;  // found only if it matters
    for (int round = 1; round <= 2 * most_rounds + crossing.value_or(0); ++round) {
      const bool is_check = round % check_interval == 0;
      const bool is_due = round == 1 || trend.settled ||
                          needs_full_round(round - last_full_round, trend.now / after_full_round);
      const bool in_full = take_round(x, is_due);
      trend = compare(x);
      moved_ += trend.largest;
      if (in_full) std::tie(last_full_round, after_full_round) = std::pair(round, trend.now);
      if (trend.settled && in_full) return true;
      if (!std::isfinite(trend.now)) return false;
      if (round == first_look && trend.rate() > slow_rate && !system_.has_choices()) return false;
      if (is_check) {
        const bool is_behind = trend.now > due;
        if (is_behind && !crossing) crossing = rounds_to_cross();
        if (is_behind && round >= *crossing) return false;
        due = (is_behind || round == check_interval ? trend.now : due) / least_fall;
      }
      if (may_extrapolate && trend.is_geometric()) extrapolate(x, trend);
    }
    return false;
  }

  /// Adds the rest of the series (Aitken).
  void extrapolate(Buffer<double>& x, const Trend& trend) {
    const double rest = trend.rate() / (1 - trend.rate());
    for (std::size_t i = 0; i < x.size(); ++i)
      previous_[i] = x[i] += std::exchange(changes_[i], 0) * rest;
    moved_ += trend.largest * rest;
  }

  /// The update of y. It aims at several times the slacks, so that it passes before it has settled.
  double most_error(Local node, const Vector<Doubles>& slacks, double value,
                    const Buffer<double>& y) const {
    constexpr double room = 4;
    // A row that loses so much more than any error can be is left to the check.
    constexpr double clear_loss = 1e-8;
    const double rounding = Doubles::unit * std::abs(value);
    double most = 0;
    for (const Local row : system_.rows(node)) {
      const double slack = slacks[row].mid;
      if (slack < -clear_loss * std::abs(value)) continue;
      most = std::max(
          most, rows().weigh(row, y.begin(), (slack > 0 ? room * slack : slack / room) + rounding));
    }
    return most == 0 ? 0 : most * (1 + 0x1p-30) + room * Doubles::tiny;
  }

  const System<Doubles>& system_;
  const Sides& sides_;
  Monitor& monitor_;
  bool every_row_leaves_ = false;  // in a large component
  double settled_share_ = least_settled_share;
  ChosenRows chosen_{system_};
  std::size_t new_rows_ = 0;  // among those, when they were last chosen
  Buffer<double> leads_;      // of each of those, at the least
  double moved_ = 0;          // the most that any value has, since then
  Buffer<double> previous_;
  Buffer<double> changes_;
  double least_ = 0;  // of the last round's values, and 0
  double most_ = 0;
  double least_size_ = 0;
};

}  // namespace probdp::detail
