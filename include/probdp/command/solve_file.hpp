// The solve verb: a question about a file.
#pragma once

#include "probdp/command/verbs.hpp"
#include "probdp/file/formats.hpp"
#include "probdp/solve/layered_search.hpp"

namespace probdp::detail {

/// Every name is spelt as those of the file are.
inline Query read_file_query(const Arguments& flags, const Settings& settings, Respell respell) {
  const auto name = [&](const char* flag) {
    return flags.has(flag) ? respell(flags.text(flag)) : "";
  };
  const auto names = [&](const char* flag) {
    std::vector<std::string> all = flags.all(flag);
    std::ranges::transform(all, all.begin(), respell);
    return all;
  };
  Query query{.start = name("start"),
              .target = names("target"),
              .avoid = names("avoid"),
              .reward = name("reward"),
              .normalize = flags.has("normalize"),
              .by_columns = flags.has("by-columns"),
              .max_bytes = settings.problem.options.max_bytes};
  if (flags.has("min") || flags.has("max"))
    query.objective = flags.has("min") ? Objective::minimize : Objective::maximize;
  if (settings.stationary) query.ask = Query::Ask::share;
  if (settings.problem.question == Question::steps) query.ask = Query::Ask::steps;
  if (settings.problem.question == Question::reward)
    query.ask = settings.total ? Query::Ask::total : Query::Ask::reward;
  // With nothing else to discount, it is the file's rewards.
  if (settings.discount && query.target.empty() && query.ask == Query::Ask::chance)
    query.ask = Query::Ask::total;
  if (flags.has("reward") && !asks_for_rewards(query.ask))
    throw Error("--reward names what --expect reward or --expect total counts; give both");
  return query;
}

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

/// Prints the notes that the model adds to those of the file.
template <class Loaded>
AnyModel loaded_model(const std::shared_ptr<const Network>& network, const Query& query,
                      const Settings& settings) {
  const auto loaded = std::make_shared<const Loaded>(
      fitted(Loaded(network, query), settings.problem.options, settings.discount.value_or(1) != 1));
  print_notes(std::span(loaded->notes()).subspan(network->notes.size()));
  AnyModel model = any_model(loaded);
  model.discount = settings.discount;
  return model;
}

/// `names` are of states or of labels.
inline std::function<bool(const Source&, Node)> event_in_file(const Network& network,
                                                              const std::vector<std::string>& names,
                                                              Respell respell) {
  std::vector<bool> is_named(network.size);
  for (const std::string& name : names) {
    for (const Node state : states_named(network, respell(name))) is_named[state] = true;
  }
  return [is_named](const Source& source, Node state) -> bool {
    return is_named[static_cast<std::size_t>(source.position(state)[0])];
  };
}

inline int solve_file(const Arguments& flags, Respell respell) {
  Settings settings = read_settings(flags, Twin::absent);
  const Query query = read_file_query(flags, settings, respell);
  const bool asked = !query.target.empty() || query.ask != Query::Ask::chance;
  if (!asked && (settings.variance || settings.quantile || settings.engine || settings.simulate ||
                 settings.twin != Twin::absent)) {
    throw Error("say what to ask: --target, --expect steps, --expect reward or --expect total");
  }
  const std::shared_ptr<const Network> network = read_network(flags.text("file"), query, respell);
  print_notes(network->notes);
  if (network->has_choices && (settings.stationary || !asked)) {
    throw Error(network->source +
                " is a decision process; ask for --target or --expect, with --min or --max" +
                (settings.stationary ? ", in place of --stationary" : ""));
  }
  AnyModel model = network->has_choices
                       ? loaded_model<LoadedDecisionProcess>(network, query, settings)
                       : loaded_model<LoadedChain>(network, query, settings);
  if (!settings.given.empty()) model.event = event_in_file(*network, settings.given, respell);
  if (network->has_choices) settings.objective = query.objective;
  settings.is_of_file = true;
  // The model's own rewards are those asked for.
  if (!settings.quantile && settings.twin == Twin::absent)
    settings.problem.question = Question::value;

  Reply reply;
  {
    ProgressLine progress;
    progress.follow(settings.problem.options);
    reply = asked ? answer(model, settings) : summarise(model, settings);
  }
  if (settings.stationary && query.target.empty()) reply.number = {};
  reply.table.position = nullptr;  // the order of a file means nothing
  deliver(std::move(reply), settings, {network->source});
  return 0;
}

}  // namespace probdp::detail
