// A chain in a box whose edges have only a few offsets, as one array of weights for each offset.
// A step is then a stencil whose weights differ from cell to cell, and runs in its vector kernel.
// Every term passes through a known number of roundings in a step.
#pragma once

#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/stepped/plans.hpp"
#include "probdp/solve/stepped/stencil/schedule.hpp"
#include "probdp/solve/stepped/stencil/vector_kernel.hpp"

namespace probdp::detail {

/// A state moves if the plan has expanded it. Only those have cells in the bands.
class Bands {
 public:
  using Doubles = Balls<double>;

  /// Nothing unless the edges fill the bands fairly well, and all numbers suit the kernel.
  static std::optional<Solution> solve(Context<Doubles>& context, const SteadyPlan& plan) {
    Bands bands(context, plan);
    if (!bands.find_offsets() || !bands.pays() || !bands.fill()) return std::nullopt;
    return context.problem.engine == Engine::push ? bands.push() : bands.pull();
  }

  /// Bands solve every state for every step. That may be so many times the work of layers.
  static constexpr double most_cost = 20;

 private:
  using Rows = Context<Doubles>::Rows;
  static constexpr double scale = Doubles::scale;

  Bands(Context<Doubles>& context, const SteadyPlan& plan) : context_(context), plan_(plan) {
    for (const Node state : moving()) moves_.insert(state);
    context.read_starts(starts_);
  }

  std::span<const Node> moving() const { return plan_.states().first(plan_.expanded()); }
  std::size_t cell(Node state) const { return static_cast<std::size_t>(state + shift_); }
  Buffer<double> layer() const { return Buffer<double>(static_cast<std::size_t>(size_)); }

  void for_each_row(auto visit) {
    context_.for_each_row(moving(), 0, rows_,
                          [&](Node state, RowSpan span) { visit(state, rows_.rows[span.first]); });
  }

  bool find_offsets() {
    for (std::uint32_t i = 0; i < plan_.expanded(); ++i) {
      const Node from = plan_.states()[i];
      edges_ += static_cast<double>(plan_.targets(i).size());
      for (const Node to : plan_.targets(i)) {
        if (is_sum(to) || from >= context_.view.shape().cells) return false;
        const std::int64_t offset = std::int64_t{to} - from;
        if (!moves_.contains(to) || std::ranges::find(offsets_, offset) != offsets_.end()) continue;
        if (offsets_.size() == tuning.most_bands) return false;
        offsets_.push_back(offset);
        radius_ = std::max(radius_, std::abs(offset) / chunk_size + 1);
      }
      widest_ = std::max(widest_, plan_.targets(i).size());
    }
    if (moving().empty()) return false;
    shift_ = radius_ * chunk_size - std::ranges::min(moving());
    ChunkRange range{no_node, 0};
    for (std::uint32_t i = 0; i < plan_.expanded(); ranges_.push_back(range)) {
      for (; i < plan_.within(std::ssize(ranges_)); ++i) {
        const auto chunk = static_cast<std::int64_t>(cell(plan_.states()[i])) / chunk_size;
        range = {std::min(range.first, chunk), std::max(range.last, chunk + 1)};
      }
    }
    size_ = (range.last + radius_) * chunk_size;
    return true;
  }

  bool pays() const {
    constexpr double most_entries_per_edge = 8;
    constexpr double few_entries = 1e5;
    constexpr std::size_t other_arrays = 4;
    const double entries =
        static_cast<double>(size_) * static_cast<double>(offsets_.size() + other_arrays);
    return entries <= most_entries_per_edge * edges_ + few_entries &&
           plan_.cost_of_whole() < most_cost && roundings().are_few() &&
           context_.monitor.fits(sizeof(double) * entries + static_cast<double>(plan_.bytes()));
  }

  /// Whether a sum of many such amounts can be scaled, and stays clear of the kernel's floor.
  static bool suits_kernel(double amount) {
    constexpr double greatest = 0x1p200;
    return amount == 0 || (std::abs(amount) >= least_clear_reward && std::abs(amount) <= greatest);
  }

  bool fill() {
    for (std::size_t k = 0; k < offsets_.size(); ++k) weights_.push_back(layer());
    bool suits = true;
    for_each_row([&](Node from, const auto& row) {
      double rewards = std::abs(row.reward);
      rows_.for_each_edge_reward(
          row, [&](auto edge, double reward) { rewards += edge.chance * std::abs(reward); });
      greatest_reward_ = std::max(greatest_reward_, rewards);
      suits = suits && !row.faint && suits_kernel(rewards);
      for (const auto& edge : rows_.edges_of(row)) {
        const auto band = std::ranges::find(offsets_, std::int64_t{edge.target} - from);
        if (moves_.contains(edge.target) && band != offsets_.end())
          weights_[static_cast<std::size_t>(band - offsets_.begin())][cell(from)] += edge.chance;
      }
    });
    return suits;
  }

  /// In a weight, a reward, a product, merging repeated edges, and adding the terms.
  Roundings roundings() const {
    const Roundings per_step = 2 * weight_roundings + Roundings(2 * widest_ + offsets_.size() + 2);
    return (static_cast<double>(steps_) + 1) * per_step;
  }

  void begin_work(double edges_per_unit) {
    context_.monitor.hold_states(plan_.size() + plan_.absorbing().size());
    context_.monitor.foresee(edges_ * static_cast<double>(steps_) / edges_per_unit);
  }

  /// Takes the steps from `now`. Forward, `side` sums the layers; backward, it is added to each.
  void advance(bool forward, Buffer<double>& now, double* side) const {
    std::vector<std::int64_t> offsets;
    std::vector<const double*> bands;
    for (std::size_t k = 0; k < offsets_.size(); ++k) {
      offsets.push_back(forward ? -offsets_[k] : offsets_[k]);
      bands.push_back(weights_[k].begin() - (forward ? offsets_[k] : 0));
    }
    Buffer<double> other = layer();
    const std::array<double*, 2> layers{now.begin(), other.begin()};
    const auto update = [&, kernel = gather_kernel<true>()](std::int64_t step, std::int64_t chunk) {
      const auto turn = static_cast<std::size_t>(step & 1);
      const std::int64_t first = chunk * chunk_size;
      const double* from = layers.at(turn) + first;
      kernel({.offsets = offsets,
              .from = from,
              .extra = forward || side == nullptr ? nullptr : side + first,
              .to = layers.at(1 - turn) + first,
              .bands = bands.data(),
              .first_cell = first,
              .totals = forward ? side + first : nullptr});
    };
    const auto range = [&](std::int64_t step) {
      const std::int64_t depth = forward ? step + 1 : steps_ - step - 1;
      if (!forward && plan_.is_closed()) return ranges_.back();
      return ranges_[std::min(static_cast<std::size_t>(depth), ranges_.size() - 1)];
    };
    constexpr std::int64_t work_per_chunk = 32;
    const int threads = thread_count(context_.options());
    for (std::int64_t step = 0; step < steps_;) {
      const PassShape shape = pass_shape(range(step), radius_, threads, offsets.size() + 3);
      const std::int64_t taken = std::min(shape.depth, steps_ - step);
      const ChunkRange all = take_pass(step, taken, range, radius_, shape.slabs, update);
      context_.monitor.set_step(step += taken);
      context_.monitor.tick(
          static_cast<std::uint64_t>((all.last - all.first) * taken * work_per_chunk),
          [] { return std::size_t{0}; });
    }
    if (steps_ % 2 != 0) std::swap(now, other);
  }

  std::optional<Solution> pull() {
    auto values = std::make_shared<Values<Doubles>>(context_.field);
    double greatest_payoff = 0;
    for (const std::span<const Node> states : {plan_.states(), plan_.absorbing()}) {
      for (const Node state : states) {
        const Ball<double> payoff = context_.payoff(state);
        if (!suits_kernel(payoff.mid) || Doubles::roundings_in(payoff) > weight_roundings)
          return std::nullopt;
        greatest_payoff = std::max(greatest_payoff, std::abs(payoff.mid));
        values->set(state, payoff);
      }
    }
    begin_work(4);
    Buffer<double> now = layer();
    const Buffer<double> fixed = layer();
    bool has_fixed = false;
    for_each_row([&](Node state, const auto& row) {
      double sum = scale * row.reward;
      rows_.for_each_edge_reward(
          row, [&](auto edge, double reward) { sum += edge.chance * (scale * reward); });
      for (const auto& edge : rows_.edges_of(row)) {
        if (!moves_.contains(edge.target))
          sum += edge.chance * (scale * (*values)[edge.target].mid);
      }
      now[cell(state)] = scale * (*values)[state].mid;
      fixed[cell(state)] = sum;
      has_fixed = has_fixed || sum != 0;
    });
    advance(false, now, has_fixed ? fixed.begin() : nullptr);

    // With terms of both signs, the error is relative to the most that they can add up to.
    const bool cancels = (context_.view.payoff_signs() |= context_.view.reward_signs()).both();
    const double most = scale * (greatest_payoff + static_cast<double>(steps_) * greatest_reward_);
    const std::uint32_t solved = plan_.is_closed() ? plan_.size() : plan_.within(0);
    for (const Node state : plan_.states().subspan(solved)) values->erase(state);
    for (const Node state : plan_.states().first(solved)) {
      const double x = now[cell(state)];
      const double size = cancels ? most : std::abs(x);
      values->set(state, size == 0 ? Ball<double>{} : Doubles::unscaled(x, size, roundings()));
    }
    PairwiseSum sum(context_.field);
    for (const auto& edge : starts_.edges) {
      for_each_state(context_.view, edge.target, [&](Node start) {
        sum.add_product(context_.numbers.of(edge.chance), (*values)[start]);
      });
    }
    Solution solution;
    solution.value = Doubles::answer(sum.total());
    solution.method = "pull, banded rows";
    solution.columns = {values};
    return solution;
  }

  /// Mass stays among the states that move. What leaves them follows from their visits, at the end.
  std::optional<Solution> push() {
    const auto moves = [&](const auto& edge) {
      return !is_sum(edge.target) && moves_.contains(edge.target);
    };
    if (starts_.rows[0].faint || !std::ranges::all_of(starts_.edges, moves)) return std::nullopt;
    begin_work(8);
    Buffer<double> mass = layer();
    const Buffer<double> visits = layer();
    for (const auto& edge : starts_.edges) mass[cell(edge.target)] += scale * edge.chance;
    advance(true, mass, visits.begin());

    const Roundings count = roundings() + Roundings(steps_) + Roundings(starts_.edges.size());
    PairwiseSum collected(context_.field);
    Table<Ball<double>> stopped;
    for_each_row([&](Node state, const auto& row) {
      if (mass[cell(state)] != 0) stopped[state] = Doubles::unscaled(mass[cell(state)], count);
      if (visits[cell(state)] == 0) return;
      const Ball<double> times = Doubles::unscaled(visits[cell(state)], count);
      collected.add_product(context_.reward(rows_, row), times);
      for (const auto& edge : rows_.edges_of(row)) {
        if (!moves(edge))
          Doubles::add_product(stopped[edge.target], context_.numbers.of(edge.chance), times);
      }
    });
    Arrivals<Doubles> arrivals(context_.field);
    for (const Node state : stopped.states(std::not_fn(Doubles::is_zero)))
      arrivals.mass->set(state, stopped[state]);
    arrivals.collected = collected.total();
    return solution_of(context_, arrivals, "push, banded rows");
  }

  Context<Doubles>& context_;
  const SteadyPlan& plan_;
  std::int64_t steps_ = *context_.steps;
  Rows starts_;
  Rows rows_;
  StateSet moves_{context_.view.shape().cells};
  std::vector<std::int64_t> offsets_;
  std::vector<Buffer<double>> weights_;
  std::vector<ChunkRange> ranges_;  // of the states within each number of steps
  std::int64_t radius_ = 1;         // the farthest offset, in chunks
  std::int64_t shift_ = 0;          // from a node to its cell
  std::int64_t size_ = 0;
  double edges_ = 0;
  std::size_t widest_ = 0;  // the most edges in a row
  double greatest_reward_ = 0;
};

}  // namespace probdp::detail
