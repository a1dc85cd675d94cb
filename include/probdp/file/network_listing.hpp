// A file that has been read, listed whole for writing in another format.
#pragma once

#include <numeric>
#include <set>

#include "probdp/file/listing.hpp"
#include "probdp/file/network.hpp"

namespace probdp::detail {

/// A target or an avoided state loses its rows, and gains the labels that an exported problem has.
class NetworkListing final : public Listing {
 public:
  NetworkListing(const Network& network, const Query& query, bool is_for_drn)
      : network_(network), objective_(query.objective), labels_(network.size) {
    number_states();
    for (const auto& [label, states] : network.labels) {
      const bool is_replaced = label == "init" || (label == "goal" && !query.target.empty()) ||
                               (objective_ && (label == "maximize" || label == "minimize"));
      if (!is_replaced) add_label(label, states);
    }
    add_label("init", {start()});
    add_label("goal", network.targets);
    add_label(done_label, network.targets);
    add_label(done_label, network.avoided);
    if (is_for_drn && !names_are_numbers_) label_names();
    if (is_for_drn) note_mixed_rewards();
  }

  /// What its user should know.
  std::vector<std::string> notes;

  void run(const Visitor& visit) override {
    for (std::uint32_t number = 0; number < size(); ++number)
      network_.reserve(visit(state_at(number)));
  }

  std::uint32_t size() const override { return network_.size; }
  std::string name(std::uint32_t number) const override { return network_.name(states_[number]); }
  bool has_choices() const override { return network_.has_choices; }
  bool is_game() const override {
    return !objective_ && network_.labels.contains("maximize") &&
           network_.labels.contains("minimize");
  }

  std::vector<std::string> reward_names() const override {
    return std::vector<std::string>(network_.has_rewards ? 1 : 0, "reward");
  }
  std::vector<Rational> rewards(const ListedState& /*state*/, const Transition& step) override {
    return std::vector<Rational>(network_.has_rewards ? 1 : 0, step.reward);
  }

 private:
  Node start() const { return network_.starts[0].state; }

  /// States that are named 0, 1, 2 keep those numbers. Otherwise the start comes first.
  void number_states() {
    states_.resize(size());
    std::iota(states_.begin(), states_.end(), 0);
    names_are_numbers_ = std::ranges::all_of(
        states_, [&](Node number) { return network_.find(std::to_string(number)) != no_node; });
    if (names_are_numbers_) {
      for (Node& state : states_) state = network_.find(std::to_string(state));
    } else {
      std::rotate(states_.begin(), states_.begin() + start(), states_.begin() + start() + 1);
    }
    numbers_.resize(size());
    for (std::uint32_t number = 0; number < size(); ++number) numbers_[states_[number]] = number;
  }

  void add_label(const std::string& label, const std::vector<Node>& states) {
    for (const Node state : states) {
      if (std::ranges::count(labels_[state], label) == 0) labels_[state].push_back(label);
    }
  }

  /// A name that could be taken for a state's number, or that means something as a label, gains a
  /// prefix.
  void label_names() {
    std::vector<std::string> prefixed;
    for (Node state = 0; state < size(); ++state) {
      const std::string name = network_.name(state);
      if (is_taken(name)) prefixed.push_back(name);
      const std::string label = is_taken(name) ? "state_" + name : name;
      add_label(label, with_done_twin(state));
    }
    // Words first, as a few of them could hide among many numbers.
    std::ranges::sort(prefixed, {}, read_index);
    notes.push_back("DRN numbers the states from 0, and has each one's name as a label" +
                    (prefixed.empty() ? "" : "; put state_ before these: " + listed(prefixed)));
  }

  bool is_taken(const std::string& name) const {
    const bool is_added = name == "init" || name == "maximize" || name == "minimize" ||
                          (has_stops() && (name == "goal" || name == done_label));
    return is_added || read_index(name) || network_.labels.contains(name);
  }

  std::vector<Node> with_done_twin(Node state) const {
    const Node twin = network_.find(network_.name(state).append(done_remark));
    if (twin == no_node || std::ranges::count(labels_[twin], done_label) == 0) return {state};
    return {state, twin};
  }

  /// DRN has only the mean reward of each action.
  void note_mixed_rewards() {
    for (Network::Index choice = 1; choice < network_.choices.size() && network_.has_rewards;
         ++choice) {
      std::set<Rational> rewards;
      network_.for_each_link(choice, [&](Network::Index i, const Network::Link& /*link*/) {
        rewards.insert(network_.figures.exact(network_.link_rewards.get(i)));
      });
      if (rewards.size() < 2) continue;
      notes.emplace_back(
          "DRN keeps only the mean reward of each action, which changes a variance, a quantile "
          "and --given; export to CSV for those");
      return;
    }
  }

  bool has_stops() const { return !network_.targets.empty() || !network_.avoided.empty(); }

  ListedState state_at(std::uint32_t number) const {
    const Node state = states_[number];
    ListedState result{number, labels_[state]};
    const bool stops = std::ranges::binary_search(network_.targets, state) ||
                       std::ranges::binary_search(network_.avoided, state);
    if (stops || !network_.has_link(state)) {
      result.choices = {{"stop", {{number, 1, 0}}}};
      return result;
    }
    if (objective_ && has_choices())
      result.labels.emplace_back(objective_ == Objective::maximize ? "maximize" : "minimize");
    network_.for_each_choice(state, [&](Network::Index choice) {
      result.choices.push_back(choice_of(state, choice, result.choices.size()));
    });
    return result;
  }

  /// An action with no name goes by its place.
  ListedChoice choice_of(Node state, Network::Index choice, std::size_t place) const {
    const Figures& figures = network_.figures;
    const Node action = network_.choices[choice].action;
    ListedChoice result{action == 0 ? std::to_string(place) : network_.actions.state(action), {}};
    const Rational sum = network_.sum(choice).exact();
    const Rational reward = figures.exact(network_.state_rewards.get(state)) +
                            figures.exact(network_.choice_rewards.get(choice));
    network_.for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
      result.transitions.push_back({numbers_[link.to], figures.exact(link.weight) / sum,
                                    reward + figures.exact(network_.link_rewards.get(i))});
    });
    return result;
  }

  const Network& network_;
  std::optional<Objective> objective_;
  std::vector<Node> states_;            // by number
  std::vector<std::uint32_t> numbers_;  // by state
  std::vector<std::vector<std::string>> labels_;
  bool names_are_numbers_ = false;
};

}  // namespace probdp::detail
