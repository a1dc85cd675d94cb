// The worked table of a small input, line by line. The numbers come from the real solvers.
#pragma once

#include "probdp/command/reply.hpp"
#include "probdp/solve/listing.hpp"
#include "probdp/solve/spelled_out.hpp"

namespace probdp::detail {

class Tracer {
 public:
  Tracer(const Problem& problem, const Settings& settings)
      : problem_(spelled_out(problem, Spelling::exactly)),
        view_(*problem_.source, problem.rules(problem.question)),
        settings_(settings) {
    problem_.shortcuts = problem_.options.every_state = false;
    problem_.options.negligible = 0;  // what is small enough to trace is solved whole
    problem_.whole_table = true;
  }

  std::vector<std::string> run() {
    Explorer explorer(view_, problem_.steps(), problem_.options, problem_.steps().has_value(),
                      most_traced);
    explorer.start();
    for (std::uint32_t i = 0; i < explorer.size(); ++i) {
      if (!explorer.stops(i)) explorer.expand(i);
    }
    if (explorer.size() > most_traced) reject_long_trace();
    if (!problem_.steps()) {
      equations(explorer);
    } else if (settings_.engine.value_or(problem_.usual_engine()) == Engine::push) {
      push_layers(explorer[explorer.size() - 1].step);
    } else {
      pull_layers(explorer);
    }
    return std::move(lines_);
  }

 private:
  std::string text(const Answer& answer) const {
    const auto* estimate = std::get_if<Estimate>(&answer);
    if (estimate == nullptr || settings_.digits != 0) return entry_value_text(answer, settings_);
    return estimate->lower < 0.0 && estimate->upper > 0.0 ? "0" : decimal(estimate->value, 6);
  }

  std::string action(const Solution& solution, std::size_t step, Node state) const {
    const Decision decision =
        step < solution.policy.size() ? solution.policy[step].get(state) : Decision{};
    return decision.made ? "  (" + view_.source().action_name(state, decision.action) + ")" : "";
  }

  void push_layers(std::int64_t steps) {
    problem_.engine = Engine::push;
    const char* what =
        settings_.twin == Twin::count ? "the paths to each state" : "the chance of each state";
    for (std::int64_t step = 0; step <= steps; ++step) {
      problem_.options.steps = step;
      const Solution solution = solve(problem_);
      lines_.push_back("after " + std::to_string(step) + (step == 1 ? " step, " : " steps, ") +
                       what + ":");
      for (const Node state : solution.columns[0]->states()) {
        lines_.push_back("  " + padded(view_.name(state), 10) + "  " +
                         text(solution.columns[0]->at(state)) +
                         (view_.absorbing(state) ? "  (stopped)" : ""));
      }
      if (lines_.size() > 4 * most_traced) reject_long_trace();
    }
  }

  void pull_layers(const Explorer& explorer) {
    problem_.engine = Engine::pull;
    problem_.options.keep_steps = true;
    const Solution solution = solve(problem_);
    for (std::uint32_t last = explorer.size(), first = last; last > 0; last = first) {
      const auto step = static_cast<std::size_t>(explorer[last - 1].step);
      while (first > 0 && explorer[first - 1].step == explorer[last - 1].step) --first;
      lines_.push_back("at step " + std::to_string(step) + ", the value of each state:");
      const Column& column = *solution.columns[std::min(step, solution.columns.size() - 1)];
      for (std::uint32_t i = first; i < last; ++i) {
        const Node state = explorer[i].state;
        if (!column.has(state)) continue;
        lines_.push_back("  " + padded(view_.name(state), 10) + "  " + text(column.at(state)) +
                         action(solution, step, state));
      }
    }
  }

  std::string symbol(Node state) const {
    const std::string name = view_.name(state);
    return name.starts_with('(') ? "V" + name : "V(" + name + ")";
  }

  /// Each state's equation, after those of its successors.
  void equations(Explorer& explorer) {
    problem_.engine = Engine::pull;
    const Solution solution = solve(problem_);
    std::vector<Step> steps(explorer.size());
    for (std::uint32_t i = 0; i < explorer.size(); ++i) steps[i] = best_step(explorer, solution, i);
    std::vector<std::pair<std::uint32_t, std::size_t>> stack;  // an entry, and its next transition
    for (std::uint32_t root = 0; root < explorer.size(); ++root) {
      if (!std::exchange(steps[root].met, true)) stack.emplace_back(root, 0);
      while (!stack.empty()) {
        const std::uint32_t i = stack.back().first;
        if (stack.back().second < steps[i].transitions.size()) {
          const std::uint32_t to = steps[i].transitions[stack.back().second++].to;
          if (!std::exchange(steps[to].met, true)) stack.emplace_back(to, 0);
          continue;
        }
        stack.pop_back();
        steps[i].written = true;
        equation(explorer, solution, steps, i);
      }
    }
  }

  struct Step {
    Rational reward = 0;
    std::vector<Transition> transitions = {};
    bool met = false;
    bool written = false;
  };

  Step best_step(Explorer& explorer, const Solution& solution, std::uint32_t i) {
    if (explorer.stops(i)) return {};
    const Rows& rows = explorer.read(i);
    const Row& row =
        rows.rows[solution.policy.empty() ? 0 : solution.policy[0].get(explorer[i].state).action];
    Step step{view_.constants().middle(row.reward), list_row(view_, explorer, rows, row)};
    for (const Transition& each : step.transitions) step.reward += each.chance * each.reward;
    return step;
  }

  void equation(const Explorer& explorer, const Solution& solution, const std::vector<Step>& steps,
                std::uint32_t i) {
    const Node state = explorer[i].state;
    if (!solution.columns[0]->has(state)) return;
    const auto number = [&](const Rational& x) {
      if (!settings_.inexact()) return x.str();
      return denominator(x) > 1'000'000 ? decimal(Wide(x, 64, MPFR_RNDN), 6) : brief(x);
    };
    std::string sum = steps[i].reward == 0 ? "" : number(steps[i].reward);
    bool cyclic = false;
    for (const Transition& each : steps[i].transitions) {
      sum += (sum.empty() ? "" : " + ") + (each.chance == 1 ? "" : number(each.chance) + " ") +
             symbol(explorer[each.to].state);
      cyclic = cyclic || !steps[each.to].written;
    }
    lines_.push_back(symbol(state) + " = " + (sum.empty() ? "" : sum + " = ") +
                     text(solution.columns[0]->at(state)) + action(solution, 0, state) +
                     (sum.empty() ? "  (stopped)" : "") +
                     (cyclic ? "  (solved together with its cycle)" : ""));
  }

  Problem problem_;
  View view_;
  const Settings& settings_;

  std::vector<std::string> lines_;
};

}  // namespace probdp::detail
