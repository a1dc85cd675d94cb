// Puts transitions between named states into a network, in whatever order a file has them.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "probdp/file/network.hpp"

namespace probdp::detail {

class EdgeWriter {
 public:
  explicit EdgeWriter(Network& network) : network_(network) {}

  Network::Index choice_of(Node state, std::string_view action) {
    const Node number = network_.actions.insert(std::string(action));
    const Network::Index last = network_.states[state].last;
    if (last == 0) return network_.add_choice(state, action);
    if (network_.choices[last].action == number) return last;
    const auto key = [&](Node action_number) {
      return std::uint64_t{state} << 32U | action_number;
    };
    earlier_choices_.try_emplace(key(network_.choices[last].action), last);
    const auto found = earlier_choices_.find(key(number));
    return found != earlier_choices_.end() ? found->second : network_.add_choice(state, action);
  }

  /// The target for a link that stops the run in that state.
  Node stopping_in(Node state) {
    has_stops_ = true;
    return state | stops;
  }

  /// Once all states are named.
  void finish() {
    note_near_names(network_.names, "states");
    note_near_names(network_.actions, "actions");
    if (has_stops_) lead_to_stops();
  }

 private:
  static constexpr Node stops = Node{1} << 31U;

  /// A state that has rows of its own gets a twin with none.
  void lead_to_stops() {
    std::map<Node, Node> ends;
    for (Network::Link& link : network_.links) {
      if ((link.to & stops) == 0) continue;
      const Node state = link.to & ~stops;
      const auto [end, is_new] = ends.try_emplace(state, state);
      if (is_new && network_.states.get(state).first != 0) end->second = add_twin(state);
      link.to = end->second;
    }
    for (const auto& [state, end] : ends) network_.labels[done_label].push_back(end);
  }

  Node add_twin(Node state) {
    const std::string name = network_.name(state).append(done_remark);
    if (network_.find(name) == no_node) return network_.named(name);
    throw Error(network_.source + ": the name " + in_quotes(name) +
                " is needed for the runs that a done row stops; rename that state");
  }

  /// A slip in typing a name makes a new state or action, and the rows may still sum to 1.
  void note_near_names(const HashedStates<std::string>& names, const char* kind) {
    constexpr std::size_t most_compared = 100'000;
    boost::unordered_flat_map<std::string, Node> seen;
    for (Node i = 0; i < std::min(names.size(), most_compared); ++i) {
      std::string key = lower_case(names.state(i));
      std::erase_if(key, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
      if (key.ends_with('.')) key.pop_back();
      const auto [other, fresh] = seen.try_emplace(key, i);
      if (fresh || key.size() < 2) continue;
      network_.notes.push_back(in_quotes(names.state(other->second)) + " and " +
                               in_quotes(names.state(i)) + " are taken as two " + kind);
      return;
    }
  }

  Network& network_;
  boost::unordered_flat_map<std::uint64_t, Network::Index> earlier_choices_;
  bool has_stops_ = false;
};

}  // namespace probdp::detail
