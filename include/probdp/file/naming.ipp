#pragma once

#include <set>

#include "probdp/file/naming.hpp"
#include "probdp/io/cell_splitter.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

inline std::optional<std::vector<Node>> look_up(const Network& network, std::string_view text) {
  if (const Node found = network.find(text); found != no_node) return std::vector{found};
  const auto label = network.labels.find(std::string(text));
  if (label != network.labels.end()) return label->second;
  return network.variables.states_where(text);
}

[[noreturn]] inline void reject_name(const Network& network, std::string_view text) {
  constexpr std::size_t most_compared = 200'000;
  std::vector<std::string> known;
  known.reserve(network.labels.size());
  for (const auto& [label, states] : network.labels) known.emplace_back(label);
  for (Node s = 0; s < std::min(network.names.size(), most_compared); ++s)
    known.push_back(network.name(s));
  if (network.names.size() == 0) {
    known.push_back("the numbers " + std::to_string(network.first_number) + " to " +
                    std::to_string(network.first_number + network.own_size() - 1));
  }
  const std::string conditions =
      network.variables.names.empty()
          ? ""
          : " Or give a condition on its variables, such as " + in_quotes(network.name(0)) +
                ", with =, !=, <, <=, > or >=, & for and, a comma for or, and no brackets";
  throw Error(network.source + " has no state or label " + in_quotes(text) + "; " +
              suggestion(text, known) + (conditions.empty() ? "" : "." + conditions));
}

/// Nothing if a part of it is unknown, and then `unknown` is that part.
inline std::optional<std::vector<Node>> look_up_all(const Network& network, const std::string& text,
                                                    std::string& unknown) {
  unknown = text;
  if (std::optional<std::vector<Node>> found = look_up(network, text)) return found;
  CellSplitter parts;
  if (!parts.split(text, ',')) return std::nullopt;
  std::vector<Node> all;
  for (const std::string_view part : parts.cells) {
    unknown = part;
    const std::optional<std::vector<Node>> found = look_up(network, part);
    if (!found) return std::nullopt;
    all.insert(all.end(), found->begin(), found->end());
  }
  return all;
}

/// Each once, in order.
inline std::vector<Node> own_states_named(const Network& network,
                                          std::span<const std::string> texts) {
  std::vector<Node> all;
  for (const std::string& text : texts) {
    std::string unknown;
    const std::optional<std::vector<Node>> found = look_up_all(network, text, unknown);
    if (!found) reject_name(network, unknown);
    all.insert(all.end(), found->begin(), found->end());
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

/// `states` are in order, as is the result.
inline std::vector<Node> with_done_twins(const Network& network, std::vector<Node> states) {
  const auto done = network.labels.find(done_label);
  if (done == network.labels.end() || network.names.size() == 0 || states.empty()) return states;
  std::set<Node> twins;
  for (const Node end : done->second) {
    if (std::ranges::binary_search(states, network.twin_of(end))) twins.insert(end);
  }
  std::vector<Node> all;
  std::ranges::set_union(states, twins, std::back_inserter(all));
  return all;
}

PROBDP_COMPILED_ONCE std::vector<Node> states_named(const Network& network,
                                                    const std::vector<std::string>& texts) {
  return with_done_twins(network, own_states_named(network, texts));
}

PROBDP_COMPILED_ONCE Node state_named(const Network& network, const std::string& text) {
  constexpr std::size_t most_shown = 5;
  const std::vector<Node> found = own_states_named(network, {&text, 1});
  if (found.size() == 1) return found[0];
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const Node s : found) names.push_back(names.size() < most_shown ? network.name(s) : "");
  throw Error(network.source + ": " + std::to_string(found.size()) + " states are labelled " +
              in_quotes(text) + "; give --start with one state" +
              (found.empty() ? "" : ", such as " + listed(names, most_shown)));
}

/// A=0.3,B=0.7. A name may hold commas, so each part runs to the next that ends in a chance.
inline std::vector<Start> read_start_chances(const Network& network, const std::string& text) {
  std::map<Node, Rational> chances;
  Rational sum;
  for (std::size_t first = 0, end = 0; first < text.size(); ++end) {
    end = std::min(text.find(',', end), text.size());
    const std::string_view part = std::string_view(text).substr(first, end - first);
    const std::size_t equals = part.rfind('=');
    const std::optional<Numeral> numeral = equals == std::string_view::npos
                                               ? std::nullopt
                                               : NumeralScanner(part.substr(equals + 1)).try_scan();
    if (!numeral && end < text.size()) continue;
    if (!numeral || to_rational(*numeral) < 0) {
      throw Error("--start: " + in_quotes(part) +
                  " is no state with its chance; write them as in A=0.3,B=0.7");
    }
    const Node state = state_named(network, std::string(trimmed(part.substr(0, equals))));
    if (!chances.try_emplace(state, to_rational(*numeral)).second)
      throw Error("--start names " + in_quotes(network.name(state)) + " twice; give it one chance");
    sum += chances[state];
    first = end + 1;
  }
  if (sum != 1) {
    throw Error("the chances of --start sum to " + with_decimal(sum) +
                ", not 1; correct them, with fractions such as 1/3 where decimals do not end");
  }
  std::vector<Start> starts;
  for (const auto& [state, chance] : chances) {
    if (chance != 0) starts.push_back({state, chance});
  }
  return starts;
}

inline std::vector<Start> find_starts(const Network& network, const std::string& given) {
  const auto surely = [&](const std::string& name) {
    return std::vector<Start>{{state_named(network, name), 1}};
  };
  if (given.empty()) {
    if (!network.start_name.empty()) return surely(network.start_name);
    const bool has_label = network.labels.contains("init") && network.find("init") == no_node;
    return has_label ? surely("init") : std::vector<Start>{{0, 1}};
  }
  std::string unknown;
  const bool has_chances =
      given.find('=') != std::string::npos && !look_up_all(network, given, unknown);
  return has_chances ? read_start_chances(network, given) : surely(given);
}

PROBDP_COMPILED_ONCE void leave_starts(Network& network) {
  for (Start& start : network.starts) {
    const Node own = start.state;
    if (!std::ranges::binary_search(network.targets, own) &&
        !std::ranges::binary_search(network.avoided, own)) {
      continue;
    }
    start.state = network.size++;
    network.copied_starts.push_back(own);
    if (network.has_link(own)) {
      network.states[start.state] = network.states.get(own);
      if (const Figure reward = network.state_rewards.get(own); !reward.zero())
        network.state_rewards[start.state] = reward;
    } else {
      network.add_link(network.only_choice(start.state), own, Figure{.top = 1}, 0);
    }
  }
}

PROBDP_COMPILED_ONCE void place_question(Network& network, const Query& query) {
  network.targets = states_named(network, query.target);
  network.avoided = states_named(network, query.avoid);
  network.starts = find_starts(network, query.start);
  if (!query.returns) return;
  if (query.ask == Query::Ask::share)
    throw Error("no run stops under --stationary; leave out --return");
  if (query.target.empty() && network.starts.size() > 1)
    throw Error("with several starts, --return needs a --target to come back to");
  if (query.target.empty()) network.targets = with_done_twins(network, {network.starts[0].state});
  leave_starts(network);
}

}  // namespace probdp::detail
