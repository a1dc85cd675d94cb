// Answers the question that the settings ask, as text.
#pragma once

#include "probdp/command/quantile.hpp"
#include "probdp/command/searches.hpp"
#include "probdp/command/trace.hpp"

namespace probdp::detail {

/// The tolerance is relative to the sizes of the terms. Where they cancel, this tries again for
/// digits of the value itself; if that still cannot be told from 0, it is printed as 0.
inline Solution solve_for_digits(const Session& session, Request request) {
  const Wide wanted = request.tolerance.value_or(request.options.tolerance);
  Wide tolerance = wanted;
  for (int retries = 3;; --retries) {
    Solution solution = session.solve(request);
    if (request.goal == Goal::long_run) solution.value = solution.mean_payoff;
    auto* estimate = std::get_if<Estimate>(&solution.value);
    if (estimate == nullptr || estimate->width() <= wanted * estimate->least_size()) {
      solution.tight = true;
      return solution;
    }
    if (retries == 0 || !solution.tight || request.options.negligible > 0) {
      if (estimate->least_size().zero() && solution.tight) estimate->value = 0.0;
      return solution;
    }
    request.tolerance = tolerance = tolerance * tolerance;
  }
}

inline void add_state_table(Reply& reply, Process& process, const Solution& solution,
                            const Settings& settings, const char* heading) {
  reply.headings = {"state", heading};
  const Column& column = *solution.columns[0];
  if (settings.inexact() && !solution.has_frontier && !knows_all_entries(solution))
    reply.tight = false;
  for (const Node state : listed_states(solution)) {
    reply.table.push_back(state_row(process, state, bounded(solution, column.at(state)), settings));
    const Decision decision = solution.policy.empty() ? Decision{} : solution.policy[0].get(state);
    if (decision.made) reply.table.back().action = process.action_name(state, decision.action);
  }
}

inline void add_policy(Reply& reply, Process& process, const Solution& solution,
                       const Table<Decision>& decisions) {
  reply.policy.emplace();
  for (const Node state : decisions.states()) {
    if (solution.has_frontier && !is_known(solution, *solution.columns[0], state)) continue;
    reply.policy->emplace_back(process.name(state),
                               process.action_name(state, decisions.get(state).action));
  }
}

/// With choices, the questions beyond the mean are asked of the policy that is best for the mean.
inline Reply answer_by_solving(Session session, const Settings& settings) {
  if (settings.variance || settings.stationary) session.follow_best(session.request());
  Request request = session.request();
  request.engine = settings.engine.value_or(session.usual_engine());
  request.shortcuts = !settings.wants_table();
  if (settings.variance) {
    std::tie(request.engine, request.goal) = std::pair(Engine::pull, Goal::variance);
  }
  if (settings.stationary) {
    std::tie(request.engine, request.goal) = std::pair(Engine::push, Goal::long_run);
  }
  const bool tabled = settings.wants_table() || settings.stationary;
  request.whole_table = tabled;
  const Solution solution = solve_for_digits(session, request);
  if (!tabled) require_value(solution.has_value);
  Reply reply{solution.has_value ? text_of(solution.value, settings) : AnswerText{},
              solution.method, solution.states, solution.tight};
  reply.policy_is_proven = session.policy_is_proven();
  if (const int sign = infinite_sign(solution.value); sign != 0) {
    reply.notes.push_back(settings.twin == Twin::count
                              ? explain_infinite_count(sign, *solution.loop)
                              : explain_infinite_mean(sign, *solution.loop, settings));
  }
  const char* heading = request.engine == Engine::pull ? "value" : "chance";
  if (settings.stationary) heading = "share";
  if (settings.twin == Twin::count) heading = "paths";
  if (tabled) add_state_table(reply, session.process(), solution, settings, heading);
  const Policy& policy = request.fixed != nullptr ? *request.fixed : solution.policy;
  if (settings.is_of_file && !policy.empty())
    add_policy(reply, session.process(), solution, policy[0]);
  return reply;
}

inline Reply answer(const AnyModel& model, const Settings& settings) {
  Session session = model(settings.request);
  if (settings.simulate) {
    session.follow_best(session.request());
    const Simulation run = simulate_session(session, settings.sampling);
    return {.number = simulation_text(run),
            .method = "simulation",
            .simulation = run,
            .policy_is_proven = session.policy_is_proven()};
  }
  if (settings.twin == Twin::fewest || settings.twin == Twin::find)
    return answer_by_search(session, settings);
  if (settings.twin == Twin::count && session.has_choices()) {
    throw Error("paths cannot be counted where there are choices; leave out --count");
  }
  if (!settings.quantile) {
    std::vector<std::string> trace;
    if (settings.trace) trace = Tracer(session, settings).run();
    Reply reply = answer_by_solving(std::move(session), settings);
    reply.trace = std::move(trace);
    return reply;
  }
  return answer_quantile(model, session, settings);
}

}  // namespace probdp::detail
