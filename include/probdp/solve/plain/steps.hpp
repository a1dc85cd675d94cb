// Push and pull under a step limit in plain doubles, on rows that are read once. Every term passes
// through a known number of roundings in a step, and taking the best of some rows adds none.
#pragma once

#include "probdp/solve/best.hpp"
#include "probdp/solve/plain/bands.hpp"
#include "probdp/solve/plain/values.hpp"

namespace probdp::detail {

class PlainSteps {
 public:
  using Doubles = Balls<double>;

  PlainSteps(Job<Doubles>& job, PlainModel& model, const Reach& reach)
      : job_(job), model_(model), reach_(reach), bands_(Bands::make(job, reach)) {}

  const char* method() const { return bands_ ? "banded rows" : "stored rows"; }

  std::optional<Pulled> pull() {
    std::vector<double> values;
    for (const Node state : reach_.states) {
      values.push_back(scale * model_.payoff(state).mid);
      greatest_ = std::max(greatest_, std::abs(values.back()));
    }
    if (!model_.common || roundings() * Doubles::unit > 1e-6) return std::nullopt;
    job_.monitor.hold_states(reach_.size());
    job_.monitor.foresee(static_cast<double>(reach_.edges.size()) * static_cast<double>(steps_) /
                         4);
    Pulled pulled;
    if (job_.process.shape().choices) pulled.policy.emplace_back();
    note_method(bands_ ? Method::banded_pull : Method::stored_rows);
    bands_ ? pull_bands(values) : pull_rows(values, pulled.policy);
    auto column = std::make_shared<Values<Doubles>>(job_.field);
    for (std::uint32_t i = 0; i < reach_.size(); ++i) {
      if (reach_.closed && !reach_.moves(i)) {
        column->set(reach_.states[i], model_.payoff(reach_.states[i]));
      } else if (reach_.closed || i < reach_.within[0] ||
                 (!reach_.moves(i) && job_.process.absorbing(reach_.states[i]))) {
        column->set(reach_.states[i], enclosure(values[i]));
      }
    }
    for (const std::uint32_t start : reach_.starts)
      pulled.starts.push_back((*column)[reach_.states[start]]);
    pulled.values = column;
    return pulled;
  }

  /// Mass stays among the states that move. What leaves them follows from their visits, at the end.
  std::optional<Arrivals<Doubles>> push(std::span<const Id> chances) {
    if (!bands_ || roundings() * Doubles::unit > 1e-6) return std::nullopt;
    job_.monitor.hold_states(reach_.size());
    job_.monitor.foresee(static_cast<double>(reach_.edges.size()) * static_cast<double>(steps_) /
                         8);
    ZeroArray<double> mass = bands_->layer();
    const ZeroArray<double> visits = bands_->layer();
    for (std::size_t i = 0; i < chances.size(); ++i) {
      const Ball<double> chance = job_.number(chances[i]);
      if (!reach_.moves(reach_.starts[i]) || chance.mid < least_direct_weight ||
          chances.size() > 1U << 20U)
        return std::nullopt;
      mass[bands_->cell(reach_.starts[i])] += scale * chance.mid;
    }
    note_method(Method::banded_push);
    bands_->advance(job_, true, mass, visits.data());
    const double count =
        roundings() + static_cast<double>(steps_) + static_cast<double>(chances.size());
    Arrivals<Doubles> arrivals(job_.field);
    PairwiseSum<Doubles> collected(job_.field);
    std::vector<Ball<double>> stopped(reach_.size());
    for (std::uint32_t i = 0; i < reach_.size(); ++i) {
      if (!reach_.moves(i)) continue;
      const std::size_t cell = bands_->cell(i);
      if (mass[cell] != 0) stopped[i] = Doubles::unscaled(mass[cell], count);
      if (visits[cell] == 0) continue;
      const Ball<double> times = Doubles::unscaled(visits[cell], count);
      const PlainRow row = reach_.rows[reach_.first_row(i)];
      if (row.size != 0)
        collected.add_product({row.reward, Doubles::rounded(row.size, per_step()).rad}, times);
      for (const PlainEdge edge : reach_.edges_from(i)) {
        if (!reach_.moves(edge.target)) {
          Doubles::add_product(stopped[edge.target],
                               Doubles::rounded(edge.weight, direct_weight_roundings), times);
        }
      }
    }
    for (std::uint32_t i = 0; i < reach_.size(); ++i) {
      if (!Doubles::is_zero(stopped[i])) arrivals.mass->set(reach_.states[i], stopped[i]);
    }
    arrivals.collected = collected.total();
    return arrivals;
  }

 private:
  static constexpr double scale = Doubles::scale;

  /// In a weight, a product, merging repeated edges, and adding the terms.
  double per_step() const {
    return direct_weight_roundings + 5 + 2.0 * reach_.widest +
           (bands_ ? static_cast<double>(bands_->count()) : 0);
  }
  double roundings() const { return per_step() * static_cast<double>(steps_) + 8; }

  /// With terms of both signs, the error is relative to the most that they can add up to.
  Ball<double> enclosure(double x) const {
    Signs signs = job_.process.payoff_signs();
    const bool mixed = (signs |= job_.process.reward_signs()).both();
    const double size =
        mixed ? greatest_ + static_cast<double>(steps_) * scale * reach_.greatest_reward
              : std::abs(x);
    return size == 0 ? Ball<double>{} : Doubles::unscaled(x, size, roundings());
  }

  void pull_bands(std::vector<double>& values) const {
    ZeroArray<double> now = bands_->layer();
    const ZeroArray<double> fixed = bands_->layer();
    bool any = false;
    for (std::uint32_t i = 0; i < reach_.size(); ++i) {
      if (!reach_.moves(i)) continue;
      now[bands_->cell(i)] = values[i];
      double& sum = fixed[bands_->cell(i)] = scale * reach_.rows[reach_.first_row(i)].reward;
      for (const PlainEdge edge : reach_.edges_from(i))
        sum += reach_.moves(edge.target) ? 0 : edge.weight * values[edge.target];
      any = any || sum != 0;
    }
    bands_->advance(job_, false, now, any ? fixed.data() : nullptr);
    for (std::uint32_t i = 0; i < reach_.size(); ++i) {
      if (reach_.moves(i)) values[i] = now[bands_->cell(i)];
    }
  }

  double row_value(std::uint32_t row, const double* later) const {
    double sum = scale * reach_.rows[row].reward;
    for (const PlainEdge edge : reach_.edges_of(row)) sum += edge.weight * later[edge.target];
    return std::abs(sum) < plain_floor && sum != 0 ? std::copysign(plain_floor, sum) : sum;
  }

  /// Whether the bounds of another row of a state overlap those of the one chosen.
  bool is_doubtful(std::uint32_t i, std::uint32_t chosen, const double* later) const {
    const Ball<double> best = enclosure(row_value(chosen, later));
    for (std::uint32_t row = reach_.first_row(i); row < reach_.last_rows[i]; ++row) {
      const Ball<double> gain = difference(job_.field, enclosure(row_value(row, later)), best);
      if (row != chosen && !sign_is_sure<Doubles>(gain)) return true;
    }
    return false;
  }

  void pull_rows(std::vector<double>& later, Policy& policy) const {
    std::vector<double> now = later;
    std::vector<std::int8_t> sides(reach_.size(), 1);
    for (std::uint32_t i = 0; i < reach_.size() && !policy.empty(); ++i) {
      if (reach_.moves(i) && !job_.process.maximizes(reach_.states[i])) sides[i] = -1;
    }
    for (std::int64_t step = steps_; step-- > 0; now.swap(later)) {
      const std::uint32_t count = reach_.closed ? reach_.size() : reach_.within_steps(step);
      for (std::uint32_t i = 0, row = 0; i < count; ++i) {
        if (row == reach_.last_rows[i]) continue;
        const std::uint32_t first = row;
        std::uint32_t chosen = row;
        double best = row_value(row, later.data());
        while (++row < reach_.last_rows[i]) {
          const double other = row_value(row, later.data());
          if (sides[i] * (other - best) > 0) std::tie(best, chosen) = std::pair(other, row);
        }
        now[i] = best;
        if (step == 0 && !policy.empty()) {
          policy[0][reach_.states[i]] = {.action = chosen - first,
                                         .made = true,
                                         .doubtful = is_doubtful(i, chosen, later.data())};
        }
      }
      job_.monitor.set_step(steps_ - step);
      job_.monitor.tick(count, [] { return std::size_t{0}; });
    }
  }

  Job<Doubles>& job_;
  PlainModel& model_;
  const Reach& reach_;
  std::optional<Bands> bands_;
  std::int64_t steps_ = *job_.steps;
  double greatest_ = 0;  // of the scaled payoffs
};

}  // namespace probdp::detail
