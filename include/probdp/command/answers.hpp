// Answers the question that the settings ask, as text.
#pragma once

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

/// The tolerance is that of the value. This solves again, twice at most, while an entry of the
/// table misses it.
inline void refine_table(const Session& session, Request request, Solution& solution) {
  const Wide tolerance = request.tolerance.value_or(request.options.tolerance);
  const auto loose = [&](Node state) {
    const Answer entry = solution.columns[0]->at(state);
    const auto* x = std::get_if<Estimate>(&entry);
    return x != nullptr && x->width() > tolerance * x->least_size();
  };
  if (request.arithmetic.kind != Arithmetic::Kind::floating || request.options.negligible > 0)
    return;
  for (int retries = 2; retries > 0 && std::ranges::any_of(solution.columns[0]->states(), loose);
       --retries) {
    request.arithmetic.bits = request.arithmetic.bits < 64 ? 64 : 2 * request.arithmetic.bits;
    solution = solve_for_digits(session, request);
  }
}

inline void add_state_table(Reply& reply, Process& process, const Solution& solution,
                            const Settings& settings, const char* heading) {
  reply.headings = {"state", heading};
  const Column& column = *solution.columns[0];
  for (const Node state : column.states()) {
    reply.table.push_back(state_row(process, state, column.at(state), settings));
    const Decision decision = solution.policy.empty() ? Decision{} : solution.policy[0].get(state);
    if (decision.made) reply.table.back().action = process.action_name(state, decision.action);
  }
}

inline void add_policy(Reply& reply, Process& process, const Table<Decision>& decisions) {
  reply.policy.emplace();
  for (const Node state : decisions.states()) {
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
  Solution solution = solve_for_digits(session, request);
  if (settings.table || settings.stationary) refine_table(session, request, solution);
  const bool tabled = settings.wants_table() || settings.stationary;
  if (!tabled) require_value(solution.has_value);
  Reply reply{solution.has_value ? text_of(solution.value, settings) : AnswerText{},
              solution.method, solution.states, solution.tight};
  const char* heading = request.engine == Engine::pull ? "value" : "chance";
  if (settings.stationary) heading = "share";
  if (settings.twin == Twin::count) heading = "paths";
  if (tabled) add_state_table(reply, session.process(), solution, settings, heading);
  const Policy& policy = request.fixed != nullptr ? *request.fixed : solution.policy;
  if (settings.policy && !policy.empty()) add_policy(reply, session.process(), policy[0]);
  return reply;
}

/// The payoff where the process stops. Its keys are fractions, so no cut is needed.
inline Histogram<Rational> payoff_histogram(const Session& session, const Request& request) {
  const Solution solution = session.solve(request_stops(request));
  Request paying = request;
  paying.question = Question::payoff;
  session.prepare(paying);
  Process& process = session.process();
  return group_stops<Rational>(solution, request.arithmetic, [&](Node state) {
    return std::optional(process.constants().exact(process.payoff(state)));
  });
}

template <class Key>
Reply answer_quantile(const HistogramSource<Key>& source, const Settings& settings,
                      const char* heading) {
  const Histogram<Key> all = source(false, std::nullopt);
  const std::optional<Key> found = find_quantile(all, source, *settings.quantile);
  Reply reply{text_of(found ? Answer(Rational(*found)) : Infinity{}, settings), all.method,
              all.states};
  if (settings.inexact() && found) {
    const Rational& key = *found;
    reply.number = denominator(key) == 1
                       ? AnswerText{key.str(), key.str(), key.str()}
                       : text_of(Estimate::of(key, all.arithmetic.bits), settings);
  }
  if (!settings.wants_table()) return reply;
  reply.headings = {heading, "chance"};
  for (const auto& [key, chance] : all.bins) {
    reply.table.push_back(table_row(Rational(key).str(), all.allowing_unknown(chance), settings));
  }
  if (all.cut) reply.table.push_back(table_row("more", all.allowing_unknown(all.later), settings));
  return reply;
}

/// Whether the total is the steps, the rewards or the payoff.
inline Question what_is_totalled(const Session& session) {
  if (session.request().question != Question::value) return session.request().question;
  Request request = session.request();
  request.engine = session.usual_engine();
  request.shortcuts = false;
  require_value(session.solve(request).has_value);
  const bool rewards = session.process().reward_signs().any();
  if (rewards && session.process().payoff_signs().any()) {
    throw Error(
        "this model has both rewards and a payoff; say which quantile with --expect reward or "
        "--expect steps");
  }
  return rewards ? Question::reward : Question::payoff;
}

inline Reply answer(const AnyModel& model, const Settings& settings) {
  Session session = model(settings.request);
  if (settings.simulate) {
    session.follow_best(session.request());
    const Simulation run = simulate_session(session, settings.sampling);
    return {.number = simulation_text(run), .method = "simulation", .simulation = run};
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
  const Question what = what_is_totalled(session);
  if (what == Question::payoff) {
    const auto payoffs = [](const Session& opened, const Request& request, const auto& /*reach*/) {
      return payoff_histogram(opened, request);
    };
    return answer_quantile(histogram_source<Rational>(model, settings.request, payoffs), settings,
                           "payoff");
  }
  const auto totals = [what](const auto&... all) {
    return what == Question::steps ? time_histogram(all...) : reward_histogram(all...);
  };
  return answer_quantile(histogram_source<std::int64_t>(model, settings.request, totals), settings,
                         what == Question::steps ? "steps" : "reward");
}

}  // namespace probdp::detail
