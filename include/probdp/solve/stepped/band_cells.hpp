// The numbers that bands are made of, in each field that has a vector kernel. Each kind has
//   Cell                      what its arrays hold
//   most_cost                 how many times the work of layers it may do, and still be quicker
//   pays(edges, roundings)    whether it should take a model of that size
//   admits(...)               whether a row or a payoff suits its kernel
//   blur()                    that of the rows
//   enter(x)                  a weight or a payoff as a Cell
//   add_weight(cell, weight)  adds to a band, in the form that the kernel reads
//   add_product               arithmetic outside the kernel
//   begin_steps, gather(job)  choose the kernel, and run it on a chunk
//   mass(cell), value(cell)   a result as a number of the field
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/residue_kernel.hpp"

namespace probdp::detail {

template <Field F>
class BandCells;

template <class F>
concept HasBands = std::same_as<F, Balls<double>> || std::same_as<F, Residues>;

/// Scaled doubles. Every term passes through a known number of roundings in a step.
template <>
class BandCells<Balls<double>> {
 public:
  using Doubles = Balls<double>;
  using Cell = double;
  static constexpr double most_cost = 20;

  explicit BandCells(Context<Doubles>& context) : context_(context) {}

  static bool pays(double /*edges*/, Roundings roundings) { return roundings.are_few(); }

  bool admits(const Context<Doubles>::Rows& rows, const Context<Doubles>::Row& row) {
    double rewards = std::abs(row.reward);
    rows.for_each_edge_reward(
        row, [&](auto edge, double reward) { rewards += edge.chance * std::abs(reward); });
    greatest_reward_ = std::max(greatest_reward_, rewards);
    blur_ = std::max(blur_, row.blur());
    return !row.faint && suits_kernel(rewards);
  }

  bool admits(Ball<double> payoff) {
    greatest_payoff_ = std::max(greatest_payoff_, std::abs(payoff.mid));
    return suits_kernel(payoff.mid) && !(Doubles::roundings_in(payoff) > weight_roundings);
  }

  /// The most of any row that was admitted.
  Roundings blur() const { return blur_; }

  static Cell enter(double amount) { return Doubles::scale * amount; }
  static Cell enter(Ball<double> payoff) { return enter(payoff.mid); }
  static void add_weight(Cell& sum, double weight) { sum += weight; }
  static void add_product(Cell& sum, double weight, Cell x) { sum += weight * x; }

  /// With terms of both signs, the error is relative to the most that they can add up to.
  void begin_steps() {
    kernel_ = gather_kernel<true>();
    const bool cancels = (context_.view.payoff_signs() |= context_.view.reward_signs()).both();
    if (!cancels) return;
    cancelling_size_ =
        enter(greatest_payoff_ + static_cast<double>(*context_.steps) * greatest_reward_);
  }
  void gather(const GatherOf<Cell>& job) const { kernel_(job); }

  static Ball<double> mass(Cell x, Roundings roundings) { return Doubles::unscaled(x, roundings); }

  Ball<double> value(Cell x, Roundings roundings) const {
    const double size = cancelling_size_.value_or(std::abs(x));
    return size == 0 ? Ball<double>{} : Doubles::unscaled(x, size, roundings);
  }

 private:
  /// Whether a sum of many such amounts can be scaled, and stays clear of the kernel's floor.
  static bool suits_kernel(double amount) {
    constexpr double greatest = 0x1p200;
    return amount == 0 || (std::abs(amount) >= least_clear_reward && std::abs(amount) <= greatest);
  }

  Context<Doubles>& context_;
  GatherKernel kernel_ = nullptr;
  Roundings blur_;
  double greatest_reward_ = 0;
  double greatest_payoff_ = 0;
  std::optional<double> cancelling_size_;
};

template <>
class BandCells<Residues> {
 public:
  using Cell = std::uint32_t;
  static constexpr double most_cost = 10;

  explicit BandCells(Context<Residues>& context) : field_(context.field) {}

  bool pays(double edges, Roundings /*roundings*/) const {
    return edges >= tuning.least_banded_residue_edges && field_.prime() % 2 != 0;
  }
  static bool admits(const auto&... /*anything*/) { return true; }

  static Roundings blur() { return {}; }
  static Cell enter(std::uint64_t residue) { return static_cast<Cell>(residue); }
  void add_weight(Cell& sum, std::uint64_t weight) const {
    add_product(sum, weight, enter(montgomery_.radix));
  }
  void add_product(Cell& sum, std::uint64_t weight, Cell x) const {
    field_.add_product(sum, enter(weight), x);
  }

  void begin_steps() {
    note_method(Method::residue_bands);
    kernel_ = residue_kernel();
  }
  void gather(const GatherOf<Cell>& job) const { kernel_(job, montgomery_); }

  static Cell mass(Cell x, Roundings /*roundings*/) { return x; }
  static Cell value(Cell x, Roundings /*roundings*/) { return x; }

 private:
  const Residues& field_;
  Montgomery montgomery_{field_.modulus()};
  ResidueKernel kernel_ = nullptr;
};

}  // namespace probdp::detail
