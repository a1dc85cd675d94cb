// Gauss-Seidel value iteration on one component, with a proof. It is far cheaper than factoring
// where runs are short, and gives up where they are not.
//
// The iteration only proposes x. The proof is that of certificate.hpp: with the slack of a row a
// bound on how much it can gain at x, a vector y with slack + P y <= y in every row bounds the
// error. Here y comes from iterating on four times the slacks, until that inequality checks.
#pragma once

#include <numeric>
#include <ranges>

#include "probdp/solve/monitor.hpp"
#include "probdp/solve/plain/model.hpp"

namespace probdp::detail {

/// For the row that node i follows, x[i] = reward + the sum of weight * x[target]. Each number is
/// within twice (its row's edges + `spare_roundings`) roundings of the truth.
struct Equations : GroupedRows {
  Buffer<double> sides;     // +1 for a node that maximises, else -1
  std::vector<bool> exits;  // by row
  double spare_roundings = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(last_rows.size()); }
  bool has_choices() const { return rows.size() != size(); }

  void reset() {
    clear();
    last_rows.shrink(0);
    sides.shrink(0);
    exits.clear();
    spare_roundings = 0;
  }

  /// True only if a run leaves under every policy. A few sweeps show that where it is so.
  bool always_leaves() const {
    std::vector<std::uint8_t> leaves(size());
    const auto row_leaves = [&](std::uint32_t row) {
      return exits[row] ||
             std::ranges::any_of(edges_of(row), [&](PlainEdge e) { return leaves[e.target] != 0; });
    };
    for (std::uint32_t left = size(), sweep = 0; sweep < 16; ++sweep) {
      const std::uint32_t before = left;
      for (std::uint32_t i = 0; i < size(); ++i) {
        const std::uint32_t node = sweep % 2 == 0 ? i : size() - 1 - i;
        if (leaves[node] != 0 ||
            !std::ranges::all_of(std::views::iota(first_row(node), last_rows[node]), row_leaves))
          continue;
        leaves[node] = 1;
        --left;
      }
      if (left == 0 || left == before) return left == 0;
    }
    return false;
  }
};

/// Keeps its storage from one component to the next.
class Sweeps {
 public:
  std::vector<double> x;
  std::vector<double> y;
  std::vector<std::uint32_t> strategy;

  /// Every policy must leave for sure. `start` is the first value of each node.
  bool solve(const Equations& system, double start, Monitor& monitor) {
    begin(system, start, monitor);
    return converge(true) && prove();
  }

  /// For one player who may circle, at a cost in every row that cannot leave. Values on the good
  /// side of the truth would only creep, so they start from twice the cost with the best of luck.
  bool solve_costs(const Equations& system, double side, Monitor& monitor) {
    begin(system, -side * 1e300, monitor);
    const auto unreached = [&] {
      return std::ranges::any_of(x, [](double value) { return std::abs(value) > 1e290; });
    };
    for (int round = 0; round < 100 && (round < 3 || unreached()); ++round) {
      sweep([&](std::uint32_t node) { x[node] = luckiest(node, side); });
    }
    if (unreached()) return false;
    for (double& value : x) value -= side * std::abs(value);
    return converge(false) && prove();
  }

  /// Whether a row other than the strategy's may be as good, once it is solved. The values beyond
  /// the exits are off by at most `carried`.
  bool may_be_matched(std::uint32_t node, double carried) const {
    for (std::uint32_t row = system_->first_row(node); row < system_->last_rows[node]; ++row) {
      const double error = (spread(row) + y[node] + 2 * carried) * (1 + 2 * rounding(row));
      if (row != strategy[node] && !(slacks_[row] + error < 0)) return true;
    }
    return false;
  }

 private:
  static constexpr double unit = Balls<double>::unit;
  static constexpr double floor = Balls<double>::tiny;
  bool is_large() const { return x.size() > tuning.large_component; }

  void begin(const Equations& system, double start, Monitor& monitor) {
    system_ = &system;
    monitor_ = &monitor;
    x.assign(system.size(), start);
  }

  double luckiest(std::uint32_t node, double side) const {
    double found = side * x[node];
    for (std::uint32_t row = system_->first_row(node); row < system_->last_rows[node]; ++row) {
      const double reward = side * system_->rows[row].reward;
      if (system_->exits[row]) found = std::max(found, reward);
      for (const PlainEdge edge : system_->edges_of(row))
        found = std::max(found, std::min(reward, 0.0) + side * x[edge.target]);
    }
    return side * found;
  }

  /// The best of a node's rows at x, and its value.
  std::pair<const PlainRow*, double> best(const Equations& system, std::uint32_t node) const {
    const double side = system.sides[node];
    const PlainRow* row = system.rows.begin() + system.first_row(node);
    const PlainEdge* edge = system.edges.begin() + (node == 0 ? 0 : row[-1].last);
    const PlainRow* chosen = row;
    double found = -std::numeric_limits<double>::infinity();
    for (const PlainRow* last = system.rows.begin() + system.last_rows[node]; row != last; ++row) {
      const double sum = side * row_value(*row, edge, system);
      chosen = sum > found ? row : chosen;
      found = std::max(found, sum);
    }
    return {chosen, std::abs(found) < floor ? 0 : side * found};
  }

  /// Leaves `edge` after the row.
  double row_value(const PlainRow& row, const PlainEdge*& edge, const PlainRows& all) const {
    double sum = row.reward;
    for (const PlainEdge* end = all.edges.begin() + row.last; edge != end; ++edge)
      sum += edge->weight * x[edge->target];
    return sum;
  }

  /// One sweep that copies out the best rows, for the rounds that follow to use alone.
  void choose_rows() {
    note_method(Method::iteration_on_chosen_rows);
    chosen_.clear();
    for (std::uint32_t node = 0; node < x.size(); ++node) {
      const auto [row, value] = best(*system_, node);
      x[node] = value;
      for (const PlainEdge edge :
           system_->edges_of(static_cast<std::size_t>(row - system_->rows.begin())))
        chosen_.edges.push_back(edge);
      chosen_.rows.push_back({static_cast<std::uint32_t>(chosen_.edges.size()), row->reward, 0});
    }
  }

  /// With choices in a large component, most rounds keep to the rows last found best (modified
  /// policy iteration). Returns whether this one weighed them all.
  bool take_round(bool in_full) {
    if (!is_large() || !system_->has_choices()) {
      sweep([&](std::uint32_t node) { x[node] = best(*system_, node).second; });
      return true;
    }
    if (in_full) choose_rows();
    sweep([&](std::uint32_t node) {
      const PlainEdge* edge = chosen_.edges_of(node).data();
      const double value = row_value(chosen_.rows[node], edge, chosen_);
      x[node] = std::abs(value) < floor ? 0 : value;
    });
    return in_full;
  }

  /// A large component is swept there and back, as news may travel either way.
  void sweep(auto update) const {
    const std::uint32_t size = system_->size();
    for (std::uint32_t node = 0; node < size; ++node) update(node);
    for (std::uint32_t node = size; is_large() && node-- > 0;) update(node);
    monitor_->tick(system_->edges.size(), [&] { return 2 * system_->bytes(); });
  }

  /// How the change in one round compares with that in the round before.
  struct Trend {
    double now = 0;  // the sums of their squares, and of their products
    double before = 0;
    double both = 0;
    bool settled = true;
  };

  Trend compare(double noise) {
    Trend trend;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double change = x[i] - previous_[i];
      trend.now += change * change;
      trend.before += changes_[i] * changes_[i];
      trend.both += change * changes_[i];
      trend.settled &= std::abs(change) <= 0x1p-46 * (std::abs(x[i]) + noise);
      changes_[i] = change;
    }
    return trend;
  }

  /// The size below which the sum of terms of both signs means nothing.
  double noise() const {
    const auto [least, most] = std::ranges::minmax(x);
    return least < 0 && most > 0 ? std::max(most, -least) : floor;
  }

  bool converge(bool may_leap) {
    // About as many rounds as factoring would cost, once or for each round of policy iteration.
    const int patience = system_->has_choices() ? 3000 : 300;
    changes_.assign(x.size(), 0);
    double checked = std::numeric_limits<double>::infinity();
    Trend trend;
    for (int round = 1; round <= patience; ++round) {
      previous_ = x;
      const bool in_full = take_round(trend.settled || round % 8 == 0);
      trend = compare(noise());
      if (trend.settled && in_full) return true;
      if (!std::isfinite(trend.now)) return false;
      // It must be on course to lose 28 powers of ten in squares within its patience.
      if (round % (patience / 30) == 0 && trend.now > std::exchange(checked, trend.now) / 8)
        return false;
      // Where each change is a fixed share of the last, the rest is a geometric series (Aitken).
      const double rate = trend.both / trend.before;
      if (round == 4 && rate > 0.99 && !system_->has_choices()) return false;
      if (!(may_leap && rate > 0 && rate < 0.9999 &&
            1 - rate * trend.both / trend.now < 0.01 * (1 - rate) * (1 - rate)))
        continue;
      for (std::size_t i = 0; i < x.size(); ++i)
        x[i] += std::exchange(changes_[i], 0) * (rate / (1 - rate));
    }
    return false;
  }

  /// Picks the strategy, and gives each row its slack.
  void find_slacks() {
    slacks_.resize(system_->rows.size());
    strategy.resize(x.size());
    for (std::uint32_t node = 0; node < x.size(); ++node) {
      const double side = system_->sides[node];
      double most = -std::numeric_limits<double>::infinity();
      double its_error = 0;
      for (std::uint32_t row = strategy[node] = system_->first_row(node);
           row < system_->last_rows[node]; ++row) {
        double sum = system_->rows[row].reward;
        double size = system_->rows[row].size;
        for (const PlainEdge edge : system_->edges_of(row)) {
          sum += edge.weight * x[edge.target];
          size += edge.weight * std::abs(x[edge.target]);
        }
        const double gain = side * (sum - x[node]);
        const double error = (size + std::abs(x[node])) * rounding(row) + floor;
        slacks_[row] = gain + error;
        if (gain > most) std::tie(most, its_error, strategy[node]) = std::tuple(gain, error, row);
      }
      slacks_[strategy[node]] = std::abs(most) + its_error;
    }
  }

  /// The relative error of a row's numbers, and of summing with them.
  double rounding(std::uint32_t row) const {
    return unit * (3 * static_cast<double>(system_->edges_of(row).size()) +
                   2 * system_->spare_roundings + 4);
  }

  double spread(std::uint32_t row) const {
    double sum = 0;
    for (const PlainEdge edge : system_->edges_of(row)) sum += edge.weight * y[edge.target];
    return sum;
  }

  bool holds() const {
    for (std::uint32_t node = 0; node < x.size(); ++node) {
      for (std::uint32_t row = system_->first_row(node); row < system_->last_rows[node]; ++row) {
        const double moved = spread(row) * (1 + 2 * rounding(row));
        if (!(slacks_[row] + moved <= y[node] * (1 - 4 * unit))) return false;
      }
    }
    return true;
  }

  /// Where every step collects something, a small multiple of x will do for y.
  bool scaled_values_hold() {
    y.resize(x.size());
    std::ranges::transform(x, y.begin(), [](double value) { return std::abs(value); });
    double factor = 0;
    for (std::uint32_t node = 0; node < x.size(); ++node) {
      for (std::uint32_t row = system_->first_row(node); row < system_->last_rows[node]; ++row) {
        if (slacks_[row] > 0)
          factor = std::max(factor, slacks_[row] / std::max(y[node] - spread(row), 0.0));
      }
    }
    for (double& each : y) each *= 1.1 * factor;
    return factor < 2e-10 && holds();
  }

  bool prove() {
    find_slacks();
    if (is_large() && scaled_values_hold()) return true;
    y.assign(x.size(), 0);
    double total = 0;
    for (int round = 1; round <= 1000; ++round) {
      sweep([&](std::uint32_t node) {
        double most = 0;
        for (std::uint32_t row = system_->first_row(node); row < system_->last_rows[node]; ++row) {
          // A row that loses far more than any error can be is left to the check.
          const double slack = slacks_[row];
          if (slack > -1e-8 * std::abs(x[node]))
            most = std::max(most, (slack > 0 ? 4 * slack : slack / 4) + spread(row));
        }
        y[node] = most;
      });
      const double before = std::exchange(total, std::reduce(y.begin(), y.end()));
      if (total < 1.2 * before && holds()) return true;
    }
    return false;
  }

  const Equations* system_ = nullptr;
  Monitor* monitor_ = nullptr;
  PlainRows chosen_;
  std::vector<double> previous_;
  std::vector<double> changes_;
  std::vector<double> slacks_;
};

}  // namespace probdp::detail
