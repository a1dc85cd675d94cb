// What solve and export do with a file.
#pragma once

#include "probdp/command/summary.hpp"
#include "probdp/command/verbs.hpp"
#include "probdp/file/formats.hpp"
#include "probdp/file/naming.hpp"
#include "probdp/solve/given.hpp"

namespace probdp::detail {

/// With no other question, --return asks how long it takes, or how likely it is within --steps.
/// Returns words that say which, where no flag does.
inline std::string complete_return(const Query& query, Settings& settings) {
  Problem& problem = settings.problem;
  if (!query.returns || !query.target.empty() || problem.question != Question::value) return "";
  if (settings.discount) {
    return "The value is the mean of F^t, for the discount F and the step t at which the run comes "
           "back to its start.";
  }
  const bool asks_spread = settings.variance || settings.quantile;
  if (problem.options.steps && !asks_spread)
    return "The value is the chance that the run comes back to its start within those steps.";
  problem.question = Question::steps;
  problem.options.must_stop = true;
  if (asks_spread) return "";
  return std::string(
             "The value is the expected number of steps until the run comes back to its start") +
         (query.avoid.empty() ? "." : ", or is stopped by --avoid.");
}

inline Query::Ask ask_of(const Query& query, const Settings& settings) {
  if (settings.stationary) return Query::Ask::share;
  if (settings.problem.question == Question::steps) return Query::Ask::steps;
  if (settings.problem.question == Question::reward)
    return settings.total ? Query::Ask::total : Query::Ask::reward;
  // With nothing else to discount, it is the file's rewards.
  return settings.discount && !has_target(query) ? Query::Ask::total : Query::Ask::chance;
}

/// For an answer that is true, and seldom the one that was wanted.
inline std::vector<std::string> notes_on_question(const Network& network, const Query& query) {
  const auto all_starts = [&](const std::function<bool(Node)>& test) {
    return std::ranges::all_of(network.starts, test, &Start::state);
  };
  const auto is_in = [](const std::vector<Node>& states) {
    return [&states](Node state) { return std::ranges::binary_search(states, state); };
  };
  const auto is_absorbing = [&](Node state) {
    return !network.has_way_out(network.own_state(state));
  };
  const std::string start =
      network.starts.size() == 1
          ? "the start " + in_quotes(network.name(network.own_state(network.starts[0].state)))
          : "every start";
  const bool has_absorbing_start = all_starts(is_absorbing);
  std::vector<std::string> notes;
  if (query.ask != Query::Ask::share && all_starts(is_in(network.targets))) {
    notes.push_back(start + " is already a target, so the run stops at once; " +
                    "--return asks about coming back to it, and --start gives another");
  } else if (all_starts(is_in(network.avoided))) {
    notes.push_back(start + " is avoided, so the run stops at once; " +
                    "--return counts only coming back to it, and --start gives another");
  } else if (has_absorbing_start && network.size > 1) {
    notes.push_back(start + " is absorbing, so the run goes nowhere; give another with --start");
  }
  if (!query.target.empty() && network.targets.empty()) notes.emplace_back("no state is a target");
  return notes;
}

template <class Loaded>
std::shared_ptr<const Loaded> load(const std::shared_ptr<const Network>& network,
                                   const Query& query, const Settings& settings) {
  const bool discounts = settings.discount.value_or(1) != 1;
  return std::make_shared<const Loaded>(
      fitted(Loaded(network, query), settings.problem.options, discounts));
}

/// `names` are of states or of labels.
inline std::function<bool(const Source&, Node)> event_in_file(const Network& network,
                                                              std::vector<std::string> names,
                                                              Respell respell) {
  std::ranges::transform(names, names.begin(), respell);
  std::vector<bool> is_given(network.size);
  for (const Node state : states_named(network, names)) is_given[state] = true;
  return [is_given](const Source& source, Node state) -> bool {
    return is_given[static_cast<std::size_t>(source.position(state)[0])];
  };
}

/// The model of a file, with its type and without.
struct FileModel {
  FileModel(const std::shared_ptr<const Network>& network, const Query& query,
            const Settings& settings) {
    if (network->has_choices) {
      const auto process = load<LoadedDecisionProcess>(network, query, settings);
      loaded = process;
      any = any_model(process);
    } else {
      loaded = chain = load<LoadedChain>(network, query, settings);
      any = any_model(chain);
    }
    any.discount = settings.discount;
  }

  std::shared_ptr<const LoadedStates> loaded;
  std::shared_ptr<const LoadedChain> chain;  // null if there are choices
  AnyModel any = {};
};

inline int solve_file(FileRequest request, Settings settings) {
  Query& query = request.query;
  const std::string remark = settings.twin == Twin::absent ? complete_return(query, settings) : "";
  query.ask = ask_of(query, settings);
  if (!query.reward.empty() && !asks_for_rewards(query.ask))
    throw Error("--reward only picks the rewards to count; add --expect reward or --expect total");
  const bool asked = has_target(query) || query.ask != Query::Ask::chance;
  if (!asked && settings.twin != Twin::absent) throw Error("say where paths lead, with --target");
  if (!asked && (settings.variance || settings.quantile || settings.engine || settings.simulate)) {
    throw Error("say what to ask: --target, --expect steps, --expect reward or --expect total");
  }
  const auto network = read_network(request.path, query, {request.respell});
  print_notes(network->notes);
  if (network->has_choices && (settings.stationary || !asked)) {
    throw Error(network->source +
                " is a decision process; ask for --target or --expect, with --min or --max" +
                (settings.stationary ? ", in place of --stationary" : ""));
  }
  FileModel model(network, query, settings);
  print_notes(std::span(model.loaded->notes()).subspan(network->notes.size()));
  print_notes(notes_on_question(*network, query));
  if (!settings.given.empty())
    model.any.event = event_in_file(*network, settings.given, request.respell);
  if (network->has_choices) settings.objective = query.objective;
  settings.is_of_file = true;
  // The model's own rewards are those asked for.
  if (!settings.quantile && settings.twin == Twin::absent)
    settings.problem.question = Question::value;

  Reply reply;
  try {
    ProgressLine progress;
    progress.follow(settings.problem.options);
    reply = asked ? answer(model.any, settings) : summarise(model.any, settings);
    if (!asked && !settings.problem.options.steps && settings.given.empty() && !settings.csv)
      add_closed_classes(reply, *network, *model.chain, settings);
  } catch (const ImpossibleEvent&) {
    if (!counts_until_target(query) || settings.problem.options.steps) throw;
    throw Error(
        "no run reaches the target and ends where --given says; to count until it ends there, "
        "leave out --target");
  }
  if (settings.stationary && query.target.empty()) reply.number = {};
  if (!remark.empty()) reply.remark = remark;
  reply.table.position = nullptr;  // the order of a file means nothing
  deliver(std::move(reply), settings, {network->source});
  return 0;
}

/// With every state, and the rewards if there are any.
inline int export_file(FileRequest request, Settings settings) {
  Query& query = request.query;
  const SavedFormat format = saved_format(settings.output);
  const auto network = read_network(request.path, query, {request.respell, /*keeps_rewards=*/true});
  print_notes(network->notes);
  if (format != SavedFormat::dot) {
    print_notes(save_network(*network, query, settings.output));
    return 0;
  }
  if (network->has_rewards) query.ask = Query::Ask::total;
  query.objective = Objective::maximize;  // a diagram shows every action
  settings.problem.options.every_state = true;
  save_problem(FileModel(network, query, settings).any(settings.problem), settings.output);
  return 0;
}

}  // namespace probdp::detail
