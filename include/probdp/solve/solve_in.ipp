#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/solve_in.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Solution solve_in_bits(const Problem& problem, long bits) {
  if (bits <= Balls<double>::bits()) return solve_in(Balls<double>(), problem);
  if (bits <= Balls<Extended>::bits()) return solve_in(Balls<Extended>(), problem);
  return solve_in(WideBalls(bits), problem);
}

/// The table of a discounted solve, less the sink.
class OwnStatesColumn final : public Column {
 public:
  OwnStatesColumn(std::shared_ptr<const Column> all, Node sink)
      : all_(std::move(all)), sink_(sink) {}

  bool has(Node state) const override { return state != sink_ && all_->has(state); }
  std::vector<Node> states() const override { return less_sink(all_->states()); }
  Answer at(Node state) const override { return all_->at(state); }
  std::optional<Ball<double>> ball(Node state) const override { return all_->ball(state); }
  std::vector<Node> states_wider_than(double share) const override {
    return less_sink(all_->states_wider_than(share));
  }

 private:
  std::vector<Node> less_sink(std::vector<Node> states) const {
    std::erase(states, sink_);
    return states;
  }

  std::shared_ptr<const Column> all_;
  Node sink_;
};

PROBDP_COMPILED_ONCE void finish(Solution& solution, const Problem& problem, const View& view) {
  if (view.met_doubtful_edge() && infinite_sign(solution.value) != 0) reject_doubtful_edge();
  if (view.met_doubtful_loop() && !problem.steps() && !problem.is_discounted())
    reject_doubtful_edge();
  if (view.met_doubtful_reward() && solution.endless_sign != 0) {
    throw Error(
        "what a run that never stops is worth hangs on the sign of a Proven reward whose bounds "
        "hold 0; solve for that reward in a wider type, or leave out must_stop");
  }
  solution.steps = problem.steps();
  solution.kept_steps = problem.options.keep_steps;
  solution.has_value = view.has_value();
  solution.payoff_signs = view.payoff_signs();
  solution.reward_signs = view.reward_signs();
  solution.terms_cancel = (view.own_payoff_signs() |= solution.reward_signs).both();
  solution.met_unbounded = view.met_unbounded();
  solution.met_bounds = view.met_bounds();
  if (!problem.is_discounted()) return;
  note_method(Method::discount);
  for (auto& column : solution.columns)
    column = std::make_shared<OwnStatesColumn>(column, view.shape().sink());
}

PROBDP_COMPILED_ONCE void reject_wide_bounds() {
  throw Error(
      "the bounds of the model's Proven numbers are too wide for a cycle that runs so long; solve "
      "for them with a smaller tolerance or in a wider type, or set a step limit");
}

PROBDP_COMPILED_ONCE Problem within_budget(Problem problem, double work) {
  problem.budget = std::min(problem.budget, work);
  problem.shortcuts = false;
  return problem;
}

}  // namespace probdp::detail
