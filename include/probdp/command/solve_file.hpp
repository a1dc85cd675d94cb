// The solve verb: a question about a file.
#pragma once

#include "probdp/command/verbs.hpp"

namespace probdp::detail {

inline Query read_file_query(const Arguments& flags, const Settings& settings) {
  Query query{.start = flags.has("start") ? flags.text("start") : "",
              .target = flags.all("target"),
              .avoid = flags.all("avoid"),
              .reward = flags.has("reward") ? flags.text("reward") : "",
              .normalize = flags.has("normalize"),
              .by_columns = flags.has("by-columns"),
              .max_bytes = settings.request.options.max_bytes};
  if (flags.has("min") || flags.has("max"))
    query.objective = flags.has("min") ? Objective::minimize : Objective::maximize;
  if (settings.stationary) query.ask = Query::Ask::share;
  if (settings.request.question == Question::steps) query.ask = Query::Ask::steps;
  if (settings.request.question == Question::reward) query.ask = Query::Ask::reward;
  if (flags.has("reward") && query.ask != Query::Ask::reward)
    throw Error("--reward names what --expect reward counts; give both");
  return query;
}

/// Where a chain ends, with what chances, and after how many steps; or if it never does, the long
/// run.
inline Reply summarise(const AnyModel& model, Settings settings) {
  const Session session = model(settings.request);
  Solution ends = session.solve(request_stops(settings.request));
  Reply reply;
  if (ends.columns[0]->states().empty()) {
    settings.stationary = true;
    reply = answer(model, settings);
    reply.number = {};
    reply.remark = "The chain never ends. These are the shares of its time in the long run.";
    return reply;
  }
  if (!session.steps()) {
    Settings counting = settings;
    counting.request.question = Question::steps;
    counting.request.options.must_stop = true;
    counting.table = false;
    counting.plot.clear();
    reply = answer(model, counting);
  }
  const bool endless = reply.number.value == "inf";

  refine_table(session, request_stops(settings.request), ends);
  reply.method += (reply.method.empty() ? "" : "; ") + ends.method;
  reply.states = ends.states;
  add_state_table(reply, session.process(), ends, settings, "chance");
  if (endless) reply.table.push_back(table_row("(never ends)", ends.endless, settings));
  reply.remark =
      session.steps()
          ? "This is where the chain is when the steps run out, or where it ended before."
          : "The value is the expected number of steps until the chain ends. This is where it "
            "ends.";
  return reply;
}

inline int solve_file(const Arguments& flags) {
  Settings settings = read_settings(flags, Twin::none);
  const Query query = read_file_query(flags, settings);
  const bool asked = !query.target.empty() || query.ask != Query::Ask::chance;
  if (!asked && (settings.variance || settings.quantile || settings.engine || settings.simulate ||
                 settings.twin != Twin::none)) {
    throw Error("say what to ask: --target, --expect steps or --expect reward");
  }
  const std::shared_ptr<const Network> network = read_network(flags.text("file"), query);
  for (const std::string& note : network->notes) std::cerr << "note: " << note << '\n';
  if (network->has_choices && (settings.stationary || !asked)) {
    throw Error(network->source +
                " is a decision process; ask for --target or --expect, with --min or --max" +
                (settings.stationary ? ", in place of --stationary" : ""));
  }
  const AnyModel model =
      network->has_choices
          ? any_model(std::make_shared<const LoadedDecisionProcess>(network, query))
          : any_model(std::make_shared<const LoadedChain>(network, query));
  settings.policy = true;
  // The model's own rewards are those asked for, and the quickest methods need that.
  if (!settings.quantile && settings.twin == Twin::none)
    settings.request.question = Question::value;
  if (query.ask == Query::Ask::reward && settings.request.options.steps) {
    std::cerr << "note: a state with no way out stops the run, and collects no reward\n";
  }
  Reply reply;
  {
    ProgressLine progress;
    progress.follow(settings.request.options);
    reply = asked ? answer(model, settings) : summarise(model, settings);
  }
  if (settings.stationary && query.target.empty()) reply.number = {};
  for (TableRow& row : reply.table) row.position.clear();  // the order of a file means nothing
  deliver(std::move(reply), settings, {network->source});
  return 0;
}

}  // namespace probdp::detail
