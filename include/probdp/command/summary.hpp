// The answer for a chain of which nothing is asked.
#pragma once

#include "probdp/command/classes.hpp"
#include "probdp/solve/layered_search.hpp"

namespace probdp::detail {

inline bool may_end(const Problem& problem) {
  if (problem.steps()) return true;
  View view(*problem.source, problem.rules(Question::nothing));
  Monitor monitor(problem.options, view, 0);
  LayeredSearch search(view, monitor);
  search.finish();
  return !search.stops().empty();
}

inline Reply summarise_endless(const AnyModel& model, Settings settings) {
  if (settings.trace)
    throw Error("the chain never ends, and its long run has no trace; give --steps or --target");
  settings.stationary = true;
  Reply reply = answer(model, settings);
  reply.number = {};
  reply.remark = "The chain never ends. These are the shares of its time in the long run.";
  return reply;
}

/// Where a chain ends, with what chances, and after how many steps; or if it never does, the long
/// run.
inline Reply summarise(const AnyModel& model, const Settings& settings) {
  const Problem problem = model(settings.problem);
  if (settings.given.empty() && !may_end(problem)) return summarise_endless(model, settings);
  Reply reply;
  Problem stops = for_stops(problem);
  stops.options.keep_steps = shows_course(stops, settings, reply.notes);
  const auto held = share<Solution>(solve(stops));
  const Solution& ends = *held;
  if (ends.has_course) add_course(reply, problem, held);
  if (!problem.steps()) {
    Settings counting = settings;
    counting.problem.question = Question::steps;
    counting.problem.options.must_stop = true;
    counting.table = false;
    counting.plot.clear();
    reply = answer(model, counting);
  } else if (settings.trace) {
    reply.trace = Tracer(model(settings.problem), settings).run();
  }
  const bool endless = reply.number.value == "inf";

  reply.method += (reply.method.empty() ? "" : "; ") + ends.method;
  reply.states = ends.states;
  add_state_table(reply, problem, held, settings, "chance");
  if (endless) reply.table = with_last_row(reply.table, "(never ends)", ends.endless);
  reply.remark =
      problem.steps()
          ? "This is where the chain is when the steps run out, or where it ended before."
          : "The value is the expected number of steps until the chain ends. This is where it "
            "ends.";
  return reply;
}

}  // namespace probdp::detail
