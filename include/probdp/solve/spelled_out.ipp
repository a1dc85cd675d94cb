#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/discount.hpp"
#include "probdp/solve/given.hpp"
#include "probdp/solve/solve.hpp"
#include "probdp/solve/spelled_out.hpp"

namespace probdp::detail {

/// Given an event, a step is as likely as it was, times the chance of the event from where it leads
/// (Doob's h-transform).
class SpelledOutSource final : public Source {
 public:
  /// `chances` are those of the event, by step; none if there is no event.
  SpelledOutSource(std::shared_ptr<const Source> inner,
                   std::vector<std::shared_ptr<const Column>> chances, bool has_step_limit,
                   std::optional<Rational> factor)
      : Source({}),
        inner_(std::move(inner)),
        chances_(std::move(chances)),
        factor_(std::move(factor)) {
    shape_ = inner_->shape();
    shape_.timed = shape_.timed || (!chances_.empty() && has_step_limit);
    shape_.moves = false;
    shape_.stored_rows = nullptr;
  }

  Node only_start() const override { return inner_->only_start(); }

  void read_starts(View& view, Rows& rows) const override {
    if (chances_.empty()) return inner_->read_starts(view, rows);
    Rows plain;
    inner_->read_starts(view, plain);
    append_given(view, plain, 0, rows);
  }

  void read_exactly(Node state, std::int64_t step, View& view, Rows& rows) const override {
    Rows plain;
    plain.keeps_ranges_whole = rows.keeps_ranges_whole && chances_.empty();
    inner_->read_exactly(state, step, view, plain);
    if (!chances_.empty() && !factor_) return append_given(view, plain, step + 1, rows);
    if (!chances_.empty()) append_given(view, std::exchange(plain, {}), step + 1, plain);
    for (const Row& row : plain.rows) {
      if (*factor_ != 0) {
        append_discounted(view, *factor_, plain, row, rows);
        continue;
      }
      for (std::size_t e = row.first; e < row.last; ++e) {
        const auto [target, chance] = plain.edges[e];
        const Id width = view.constants().big(view.width(plain, target));
        rows.add_edge(shape_.sink(), view.constants().product(chance, width), plain.edge_reward(e));
      }
      rows.close_row(row.reward, row.rewards);
    }
  }

  // It forgets no state, since the event's chances go by their numbers.
  void retain(std::span<Node> /*states*/) const override {}
  std::uint64_t renumberings() const override { return 0; }

  std::optional<Moves> moves(View& /*view*/) const override { return std::nullopt; }
  void probe(Place /*first*/, View& /*view*/, std::span<Cell> /*cells*/) const override {}
  Node node_at(const Place& /*place*/) const override { return no_node; }
  std::optional<Place> place_of(Node /*state*/) const override { return std::nullopt; }
  std::optional<Bounds> shortcut(Node /*state*/) const override { return std::nullopt; }

  bool absorbing(Node state) const override { return inner_->absorbing(state); }
  Given payoff(Node state) const override { return inner_->payoff(state); }
  bool maximizes(Node state) const override { return inner_->maximizes(state); }
  Node state_on_line(Node line, Coordinate position) const override {
    return inner_->state_on_line(line, position);
  }
  std::string name(Node state) const override { return inner_->name(state); }
  std::string action_name(Node state, std::uint32_t action) const override {
    return inner_->action_name(state, action);
  }
  std::vector<std::int64_t> position(Node state) const override { return inner_->position(state); }
  bool in_space(Node state) const override { return inner_->in_space(state); }
  std::size_t discovered() const override { return inner_->discovered(); }
  bool has_scattered_states() const override { return inner_->has_scattered_states(); }
  std::size_t bytes() const override { return inner_->bytes(); }

 private:
  /// Above 0 wherever the event is possible, even if floating point lost it.
  Rational event_chance(Node state, std::int64_t step) const {
    const Answer chance =
        chances_[std::min(static_cast<std::size_t>(step), chances_.size() - 1)]->at(state);
    const auto* estimate = std::get_if<Estimate>(&chance);
    if (estimate == nullptr) return std::get<Rational>(chance);
    return (estimate->value > 0.0 ? estimate->value : estimate->upper).to_rational();
  }

  /// `plain` has one row, whose edges arrive at `step`.
  void append_given(View& view, const Rows& plain, std::int64_t step, Rows& rows) const {
    Constants& constants = view.constants();
    const Row& row = plain.rows[0];
    struct Step {
      Node to;
      Rational weight;
      Id reward;
    };
    std::vector<Step> steps;
    Rational sum;
    for (std::size_t e = row.first; e < row.last; ++e) {
      const Rational chance = constants.middle(plain.edges[e].chance);
      for_each_state(view, plain.edges[e].target, [&](Node to) {
        sum += steps.emplace_back(Step{to, chance * event_chance(to, step), plain.edge_reward(e)})
                   .weight;
      });
    }
    for (const auto& [to, weight, reward] : steps) {
      if (weight == 0) continue;
      rows.add_edge(to, view.asks(Question::count) ? Constants::one : constants.big(weight / sum),
                    reward);
    }
    rows.close_row(row.reward, row.rewards);
  }

  std::shared_ptr<const Source> inner_;
  std::vector<std::shared_ptr<const Column>> chances_;
  std::optional<Rational> factor_;
};

inline std::vector<std::shared_ptr<const Column>> solve_event_chances(const Problem& problem,
                                                                      Spelling spelling) {
  Problem asked = for_event_chances(problem, true);
  asked.options.every_state = false;
  asked.fine_tolerance.reset();
  asked.whole_table = spelling == Spelling::nearly;
  asked.binary_inputs = problem.binary_inputs || problem.is_floating();
  asked.arithmetic = {};
  if (spelling == Spelling::chances || spelling == Spelling::exactly)
    asked.arithmetic.kind = Arithmetic::Kind::exact;
  Solution solution = solve(asked);
  if (is_zero(solution.value)) throw ImpossibleEvent(asked.steps().has_value());
  return std::move(solution.columns);
}

PROBDP_COMPILED_ONCE Problem spelled_out(Problem problem, Spelling spelling) {
  const bool discounts = spelling == Spelling::exactly || spelling == Spelling::nearly;
  const auto factor = discounts ? problem.source->discount() : std::nullopt;
  if (!factor) problem = on_undiscounted(std::move(problem));
  const Source& source = *problem.source;
  if (!source.has_event() && !factor) return problem;
  std::vector<std::shared_ptr<const Column>> chances;
  if (source.has_event()) chances = solve_event_chances(problem, spelling);
  problem.source = std::make_shared<const SpelledOutSource>(problem.source, std::move(chances),
                                                            problem.steps().has_value(), factor);
  problem.options.every_state = false;
  return problem;
}

}  // namespace probdp::detail
