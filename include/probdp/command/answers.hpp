// Answers the question that the settings ask, as text.
#pragma once

#include "probdp/command/course.hpp"
#include "probdp/command/quantile.hpp"
#include "probdp/command/searches.hpp"
#include "probdp/command/trace.hpp"

namespace probdp::detail {

inline void add_state_table(Reply& reply, const Problem& problem, const Shared<Solution>& solution,
                            const Settings& settings, const char* heading) {
  reply.headings = {"state", heading};
  if (settings.inexact() && !solution->has_frontier && !knows_all_entries(*solution))
    reply.tight = false;
  const auto states = share<std::vector<Node>>(listed_states(*solution));
  if (problem.arithmetic.kind == Arithmetic::Kind::modular) {
    // An entry may have no residue, which must be said before any is printed.
    for (const Node state : *states) solution->columns[0]->at(state);
  }
  reply.table =
      state_table(problem.source, states->size(), [=](std::size_t i) { return (*states)[i]; });
  reply.table.number = [=](std::size_t i) {
    return bounded(*solution, solution->columns[0]->at((*states)[i]));
  };
  if (solution->policy.empty()) return;
  reply.table.action = [=, source = problem.source](std::size_t i) {
    const Decision decision = solution->policy[0].get((*states)[i]);
    return decision.made ? source->action_name((*states)[i], decision.action) : "";
  };
}

inline void add_policy(Reply& reply, const Problem& problem, const Shared<Solution>& solution) {
  const Shared<Policy> policy =
      problem.policy ? Shared<Policy>(problem.policy) : solution.part(solution->policy);
  if (policy->empty()) return;
  std::vector<Node> decided = policy->front().states();
  if (solution->has_frontier) {
    std::erase_if(decided, [&](Node s) { return !is_known(*solution, *solution->columns[0], s); });
  }
  const auto states = share<std::vector<Node>>(std::move(decided));
  reply.policy =
      state_table(problem.source, states->size(), [=](std::size_t i) { return (*states)[i]; });
  reply.policy->action = [=, source = problem.source](std::size_t i) {
    return source->action_name((*states)[i], policy->front().get((*states)[i]).action);
  };
}

/// With choices, the questions beyond the mean are asked of the policy that is best for the mean.
inline Reply answer_by_solving(Problem problem, const Settings& settings) {
  const bool has_own_limit = problem.steps().has_value();
  if (settings.variance || settings.stationary) follow_best(problem, problem);

  problem.engine = settings.engine.value_or(problem.usual_engine());
  problem.shortcuts = !settings.wants_table();
  if (settings.variance) {
    std::tie(problem.engine, problem.goal) = std::pair(Engine::pull, Goal::variance);
  }
  if (settings.stationary) {
    std::tie(problem.engine, problem.goal) = std::pair(Engine::push, Goal::long_run);
  }
  const bool tabled = settings.wants_table() || settings.stationary;
  problem.whole_table = tabled;
  std::vector<std::string> notes;
  if (has_own_limit && settings.stationary)
    notes.emplace_back("the long run ignores the problem's own limit on steps");
  problem.options.keep_steps = shows_course(problem, settings, notes);
  const auto held = share<Solution>(solve_for_digits(problem));
  const Solution& solution = *held;
  if (!tabled) require_value(solution.has_value);
  Reply reply{solution.has_value ? text_of(solution.value, settings) : AnswerText{},
              solution.method, solution.states, solution.tight};
  reply.policy_is_proven = problem.policy_is_proven;
  reply.notes = std::move(notes);
  if (solution.has_course) add_course(reply, problem, held);
  if (const int sign = infinite_sign(solution.value); sign != 0) {
    reply.notes.push_back(settings.twin == Twin::count
                              ? explain_infinite_count(sign, *solution.loop)
                              : explain_infinite_mean(sign, *solution.loop, settings));
  }
  const char* heading = problem.engine == Engine::pull ? "value" : "chance";
  if (settings.stationary) heading = "share";
  if (settings.twin == Twin::count) heading = "paths";
  if (tabled) add_state_table(reply, problem, held, settings, heading);
  if (settings.is_of_file) add_policy(reply, problem, held);
  return reply;
}

inline Reply answer(const AnyModel& model, const Settings& settings) {
  Problem problem = model(settings.problem);
  if (settings.simulate) {
    follow_best(problem, problem);
    const Simulation run = simulate_problem(problem, settings.sampling);
    return {.number = simulation_text(run),
            .method = "simulation",
            .simulation = run,
            .policy_is_proven = problem.policy_is_proven};
  }
  if (settings.twin == Twin::fewest || settings.twin == Twin::find)
    return answer_by_search(problem, settings);
  if (settings.twin == Twin::count && problem.has_choices()) {
    throw Error("paths cannot be counted where there are choices; leave out --count");
  }
  if (!settings.quantile) {
    std::vector<std::string> trace;
    if (settings.trace) trace = Tracer(problem, settings).run();
    Reply reply = answer_by_solving(std::move(problem), settings);
    reply.trace = std::move(trace);
    return reply;
  }
  return answer_quantile(model, problem, settings);
}

}  // namespace probdp::detail
