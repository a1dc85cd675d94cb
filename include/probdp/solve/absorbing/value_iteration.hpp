// Gauss-Seidel value iteration on a normalized system in doubles. It is far cheaper than factoring
// where runs are short, and gives up where they are not. It only proposes: the values, and then the
// y of their certificate.
#pragma once

#include <numeric>

#include "probdp/solve/absorbing/certificate.hpp"

namespace probdp::detail {

/// Keeps its storage from one component to the next.
class ValueIteration {
 public:
  using Doubles = Balls<double>;

  ValueIteration(const System<Doubles>& system, const Sides& sides, Monitor& monitor)
      : system_(system), sides_(sides), monitor_(monitor) {}

  /// Every policy must leave for sure. `start` is the first value of each node.
  bool solve(Buffer<double>& x, double start) {
    x.assign(system_.size(), start);
    return converge(x, true);
  }

  /// For one player who may circle, at a cost in every row that cannot leave. Values on the good
  /// side of the truth would only creep, so they start from twice the cost with the best of luck.
  bool solve_costs(Buffer<double>& x, int side) {
    constexpr double worst = 1e300;
    constexpr int least_rounds = 3;
    constexpr int most_rounds = 100;
    x.assign(system_.size(), -side * worst);
    const auto unreached = [&] {
      return std::ranges::any_of(x, [](double value) { return std::abs(value) > worst / 2; });
    };
    for (int round = 0; round < most_rounds && (round < least_rounds || unreached()); ++round) {
      sweep([&](Local node) { x[node] = luckiest(node, side, x); });
    }
    if (unreached()) return false;
    for (double& value : x) value -= side * std::abs(value);
    return converge(x, false);
  }

  /// Finds a y for which the certificate holds.
  bool prove(Certificate<Doubles>& certificate, const Buffer<double>& x, Buffer<double>& y) const {
    if (is_large() && scale_values(certificate.slacks, x, y) && certificate.holds(y)) return true;
    constexpr int most_rounds = 1000;
    constexpr double nearly_settled = 1.2;
    y.assign(x.size(), 0);
    double total = 0;
    for (int round = 0; round < most_rounds; ++round) {
      sweep([&](Local node) { y[node] = most_error(node, certificate.slacks, x[node], y); });
      const double before = std::exchange(total, std::reduce(y.begin(), y.end()));
      if (total <= nearly_settled * before && certificate.holds(y)) return true;
    }
    return false;
  }

 private:
  /// How the change in one round compares with that in the round before.
  struct Trend {
    double now = 0;  // the sums of their squares, and of their products
    double before = 0;
    double both = 0;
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
  static double flushed(double x) { return std::abs(x) < Doubles::tiny ? 0 : x; }

  /// `sum` plus the row's weights times x.
  double weigh(Local row, const Buffer<double>& x, double sum = 0) const {
    for (const Local e : system_.entries(row)) sum += system_.weights[e] * x[system_.targets[e]];
    return sum;
  }

  /// A large component is swept there and back, as news may travel either way.
  void sweep(auto update) const {
    const Local size = system_.size();
    for (Local node = 0; node < size; ++node) update(node);
    for (Local node = size; is_large() && node-- > 0;) update(node);
    monitor_.tick(system_.targets.size(), [] { return std::size_t{0}; });
  }

  double luckiest(Local node, int side, const Buffer<double>& x) const {
    double found = side * x[node];
    for (const Local row : system_.rows(node)) {
      const double gain = side * system_.gains[row].mid;
      if (system_.leaves[row]) found = std::max(found, gain);
      for (const Local to : system_.successors(row))
        found = std::max(found, std::min(gain, 0.0) + side * x[to]);
    }
    return side * found;
  }

  /// The best of a node's rows at x, and its value.
  std::pair<Local, double> best(Local node, const Buffer<double>& x) const {
    const double sign = side(node);
    Local chosen = 0;
    double found = -std::numeric_limits<double>::infinity();
    for (const Local row : system_.rows(node)) {
      const double sum = sign * weigh(row, x, system_.gains[row].mid);
      chosen = sum > found ? row : chosen;
      found = std::max(found, sum);
    }
    return {chosen, flushed(sign * found)};
  }

  /// One sweep that copies out the best rows, for the rounds that follow to use alone.
  void choose_rows(Buffer<double>& x) {
    note_method(Method::iteration_on_chosen_rows);
    chosen_.clear();
    for (const Local node : system_.nodes()) {
      const auto [row, value] = best(node, x);
      x[node] = value;
      for (const Local e : system_.entries(row))
        chosen_.add_edge(system_.targets[e], system_.weights[e]);
      chosen_.close_row(system_.gains[row].mid);
    }
  }

  /// With choices in a large component, most rounds keep to the rows last found best (modified
  /// policy iteration). Returns whether this one weighed them all.
  bool take_round(Buffer<double>& x, bool in_full) {
    if (!is_large() || !system_.has_choices()) {
      sweep([&](Local node) { x[node] = best(node, x).second; });
      return true;
    }
    if (in_full) choose_rows(x);
    sweep([&](Local node) {
      double sum = chosen_.rows[node].reward;
      for (const auto& edge : chosen_.edges_of(chosen_.rows[node]))
        sum += edge.chance * x[edge.target];
      x[node] = flushed(sum);
    });
    return in_full;
  }

  Trend compare(const Buffer<double>& x) {
    constexpr double settled_share = 0x1p-46;
    // Below this size, a sum of terms of both signs means nothing.
    const auto [least, most] = std::ranges::minmax(x);
    const double noise = least < 0 && most > 0 ? std::max(most, -least) : Doubles::tiny;
    Trend trend;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double change = x[i] - previous_[i];
      trend.now += change * change;
      trend.before += changes_[i] * changes_[i];
      trend.both += change * changes_[i];
      trend.settled &= std::abs(change) <= settled_share * (std::abs(x[i]) + noise);
      changes_[i] = change;
    }
    return trend;
  }

  bool converge(Buffer<double>& x, bool may_extrapolate) {
    // About as many rounds as factoring would cost, once or for each round of policy iteration.
    const int patience = system_.has_choices() ? 3000 : 300;
    // To settle within those, the squares must fall by this factor from each check to the next.
    constexpr int checks = 30;
    constexpr double least_fall = 8;
    // A chain shows within a few rounds that it is slow.
    constexpr int first_look = 4;
    constexpr double slow_rate = 0.99;
    constexpr int full_round_interval = 8;

    changes_.assign(x.size(), 0);
    double last_checked = std::numeric_limits<double>::infinity();
    Trend trend;
    for (int round = 1; round <= patience; ++round) {
      previous_ = x;
      const bool in_full =
          take_round(x, round == 1 || trend.settled || round % full_round_interval == 0);
      trend = compare(x);
      if (trend.settled && in_full) return true;
      if (!std::isfinite(trend.now)) return false;
      if (round == first_look && trend.rate() > slow_rate && !system_.has_choices()) return false;
      if (round % (patience / checks) == 0) {
        if (trend.now > last_checked / least_fall) return false;
        last_checked = trend.now;
      }
      if (may_extrapolate && trend.is_geometric()) extrapolate(x, trend.rate());
    }
    return false;
  }

  /// Adds the rest of the series (Aitken).
  void extrapolate(Buffer<double>& x, double rate) {
    for (std::size_t i = 0; i < x.size(); ++i)
      x[i] += std::exchange(changes_[i], 0) * (rate / (1 - rate));
  }

  /// Where every step collects something, a small multiple of x will do for y.
  bool scale_values(const Vector<Doubles>& slacks, const Buffer<double>& x,
                    Buffer<double>& y) const {
    constexpr double room = 1.1;
    constexpr double loosest = 2e-10;  // about what the default tolerance allows
    y.resize(x.size());
    std::ranges::transform(x, y.begin(), [](double value) { return std::abs(value); });
    double factor = 0;
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        if (slacks[row].mid > 0)
          factor = std::max(factor, slacks[row].mid / std::max(y[node] - weigh(row, y), 0.0));
      }
    }
    for (double& each : y) each *= room * factor;
    return factor < loosest;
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
      most = std::max(most, weigh(row, y, (slack > 0 ? room * slack : slack / room) + rounding));
    }
    return most == 0 ? 0 : most * (1 + 0x1p-30) + room * Doubles::tiny;
  }

  const System<Doubles>& system_;
  const Sides& sides_;
  Monitor& monitor_;
  RowsOf<double> chosen_;
  Buffer<double> previous_;
  Buffer<double> changes_;
};

/// The radii of the gains, taken out of a system. Left in, the room that value iteration leaves
/// would multiply them from each component to the next. A value is monotone in the gains. So it
/// moves by no more than the values beyond the exits do; and if all gains have one sign, by no
/// greater share than they do.
class CarriedError {
 public:
  using Doubles = Balls<double>;

  /// `widest` is the greatest radius beyond the exits. `rest` gets the gains with what is left.
  CarriedError(const System<Doubles>& system, double widest, Vector<Doubles>& rest) {
    rest = system.gains;
    if (find_share(system)) {
      for (Ball<double>& gain : rest) gain.rad = 0;
      return;
    }
    share_ = 0;
    beyond_ = widest;
    for (Local row = 0; row < system.row_count(); ++row) {
      rest[row].rad =
          std::max(0.0, rest[row].rad * Doubles::grow - widest * least_exit(system, row));
    }
  }

  /// For a value of at most this size.
  double at(double size) const { return (share_ * size + beyond_) * Doubles::grow; }

 private:
  static double least_exit(const System<Doubles>& system, Local row) {
    return system.exits[row] * (1 - (system.roundings + Roundings(4)).error(Doubles()));
  }

  /// A radius that is no small share of its gain, as near underflow, is put down to the exit.
  bool find_share(const System<Doubles>& system) {
    constexpr double small_share = 0x1p-20;
    Signs signs;
    for (Local row = 0; row < system.row_count(); ++row) {
      const auto [mid, rad] = system.gains[row];
      signs |= signs_of(mid);
      if (rad <= share_ * std::abs(mid)) continue;
      if (rad <= small_share * std::abs(mid)) {
        share_ = rad / std::abs(mid) * Doubles::grow;
      } else if (system.leaves[row] && std::isfinite(rad)) {
        beyond_ = std::max(beyond_, rad / least_exit(system, row));
      } else {
        return false;
      }
    }
    return !signs.both();
  }

  double share_ = 0;
  double beyond_ = 0;
};

}  // namespace probdp::detail
