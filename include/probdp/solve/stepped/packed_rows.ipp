#pragma once

#include "probdp/solve/stepped/band_cells.hpp"
#include "probdp/solve/stepped/packed_rows.hpp"

namespace probdp::detail {

class PackedRows {
 public:
  using Doubles = Balls<double>;

  static bool pull(Context<Doubles>& context, const SteadyPlan& plan, Table<Ball<double>>& known) {
    if (plan.work() < tuning.least_packed_work || plan.horizon() < tuning.least_stored_steps ||
        (!plan.is_whole() && plan.cost_of_whole() > most_cost) ||
        !context.monitor.fits(static_cast<double>(bytes_for(plan) + plan.bytes() + known.bytes())))
      return false;
    PackedRows rows(context, plan);
    if (!rows.pack()) return false;
    note_method(Method::packed_rows);
    rows.advance();
    for (std::uint32_t i = 0; i < rows.solved_at(1); ++i) known[plan.states()[i]] = rows.value(i);
    return true;
  }

 private:
  /// How many times the work of layers it may do, and still be quicker.
  static constexpr double most_cost = 4;

  struct Term {
    double weight;  // negated for a state that minimises
    std::uint32_t place;
    std::uint8_t ends_row = 0;
    std::uint8_t ends_state = 0;
  };

  PackedRows(Context<Doubles>& context, const SteadyPlan& plan) : context_(context), plan_(plan) {}

  /// A row has an edge at least, and may have a term for its reward.
  static std::size_t bytes_for(const SteadyPlan& plan) {
    constexpr std::size_t per_state = 32;
    return 2 * sizeof(Term) * plan.edge_count() +
           per_state * (plan.size() + plan.absorbing().size());
  }

  /// The places are the plan's states, its absorbing ones, and one that holds 1.
  bool pack() {
    bool suits = true;
    for (const std::span<const Node> states : {plan_.states(), plan_.absorbing()}) {
      for (const Node state : states) {
        const Ball<double> payoff = context_.payoff(state);
        suits = cells_.admits(payoff) && suits;
        places_[state] = static_cast<std::uint32_t>(now_.size());
        now_.push_back(BandCells<Doubles>::enter(payoff));
      }
    }
    now_.push_back(BandCells<Doubles>::enter(1.0));
    Context<Doubles>::Rows rows;
    context_.for_each_row(
        plan_.states().first(plan_.expanded()), 0, rows,
        [&](Node state, RowSpan span) { suits = suits && add(state, rows, span); });
    const Signs signs = context_.view.payoff_signs() |= context_.view.reward_signs();
    return suits && !signs.both() && roundings().are_few();
  }

  bool add(Node state, const Context<Doubles>::Rows& rows, RowSpan span) {
    const double side = span.size() == 1 || context_.source().maximizes(state) ? 1 : -1;
    sides_.push_back(side);
    for (std::uint32_t r = span.first; r < span.last; ++r) {
      const auto& row = rows.rows[r];
      if (!cells_.admits(rows, row)) return false;
      for (const auto& [target, chance] : rows.edges_of(row)) {
        if (is_sum(target)) return false;
        terms_.push_back({side * chance, places_.get(target)});
      }
      if (Context<Doubles>::has_reward(row)) {
        terms_.push_back(
            {side * context_.reward(rows, row).mid, static_cast<std::uint32_t>(now_.size() - 1)});
      }
      terms_.back().ends_row = 1;
      widest_ = std::max(widest_, row.last - row.first);
    }
    terms_.back().ends_state = 1;
    ends_.push_back(terms_.size());
    return true;
  }

  /// A reward is a sum of products of weights, and then a term like the others.
  Roundings roundings() const {
    const Roundings per_step = 2 * weight_roundings + cells_.blur() + Roundings(2 * widest_ + 4);
    return static_cast<double>(plan_.horizon()) * per_step;
  }

  /// As layers hold one: unless it is exactly 0, no product with it underflows to that.
  Ball<double> value(std::uint32_t place) const {
    if (now_[place] == 0) return {};
    Ball<double> x = BandCells<Doubles>::mass(now_[place], roundings());
    Doubles::widen(x, Doubles::tiny);
    Doubles::settle(x);
    return x;
  }

  /// How many states, from the first on.
  std::uint32_t solved_at(std::int64_t step) const {
    return plan_.is_whole() ? plan_.size() : plan_.within(step);
  }

  void advance() {
    Buffer<double> next = now_;
    for (std::int64_t step = plan_.horizon() - 1; step >= 1; --step) {
      const std::uint32_t count = solved_at(step);
      take_step({terms_.begin(), ends_[count]}, now_.begin(), next.begin());
      for (std::uint32_t i = 0; i < count; ++i) next[i] = off_the_floor(sides_[i] * next[i]);
      std::swap(now_, next);
      context_.monitor.set_step(plan_.horizon() - step);
      context_.monitor.tick(ends_[count] / 2 + 1);
    }
  }

  /// As bands do, so that no product is subnormal and a 0 is exact.
  static double off_the_floor(double x) {
    return x == 0 ? 0 : std::copysign(std::max(std::abs(x), kernel_floor), x);
  }

  /// The lengths of rows follow no pattern, so each choice is made by a table and not a branch.
  [[gnu::noinline]] static void take_step(std::span<const Term> terms, const double* from,
                                          double* to) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    static constexpr std::array hides_open_row{-infinity, 0.0};
    static constexpr std::array keeps_open_row{1.0, 0.0};
    static constexpr std::array keeps_open_state{infinity, -infinity};
    double sum = 0;
    double best = -infinity;
    for (const Term& term : terms) {
      sum += term.weight * from[term.place];
      best = std::max(best, sum + hides_open_row[term.ends_row]);
      sum *= keeps_open_row[term.ends_row];
      *to = best;
      to += term.ends_state;
      best = std::min(best, keeps_open_state[term.ends_state]);
    }
  }

  Context<Doubles>& context_;
  const SteadyPlan& plan_;
  BandCells<Doubles> cells_{context_};
  Table<std::uint32_t> places_;
  Buffer<Term> terms_;
  Buffer<std::size_t> ends_{0};  // of the terms of each state
  Buffer<double> sides_;
  Buffer<double> now_;
  std::uint32_t widest_ = 0;
};

PROBDP_COMPILED_ONCE bool pull_packed(Context<Balls<double>>& context, const SteadyPlan& plan,
                                      Table<Ball<double>>& known) {
  return PackedRows::pull(context, plan, known);
}

}  // namespace probdp::detail
