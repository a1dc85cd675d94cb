// Storm's DRN.
#pragma once

#include <sstream>

#include "probdp/file/explicit/word_reader.hpp"

namespace probdp::detail {

class DrnFile {
 public:
  DrnFile(LineReader& file, Network& network, const Query& query)
      : words_(file, network), network_(network), query_(query) {}

  void read() {
    read_header();

    for (std::string_view line; words_.next(line);) {
      if (take(line, "state")) {
        read_state(line);
      } else if (take(line, "action")) {
        read_action(line);
      } else {
        read_transition(line);
      }
    }
    close_choice();
    settle_reward(reward_names_.size());
    words_.check_count(network_.size, states_, "states");
    if (choices_) words_.check_count(*choices_, network_.choices.size() - 1, "choices");
  }

 private:
  static bool take(std::string_view& line, std::string_view word) {
    if (!line.starts_with(word) ||
        (line.size() > word.size() && line[word.size()] > ' ' && line[word.size()] != ':'))
      return false;
    line = trimmed(line.substr(std::min(word.size() + 1, line.size())));
    return true;
  }

  void read_header() {
    std::string section;
    for (std::string_view line; words_.next(line);) {
      if (line.starts_with('@')) {
        section = line.substr(0, line.find_first_of(": \t"));
        take(line, section);
      }
      if (section == "@model" && typed_ && network_.size != 0) return;
      if (!line.empty()) read_section(section, line);
    }
    words_.file().fail_at(0,
                          "a DRN file needs @type, @nr_states and then @model; is the file whole?");
  }

  void read_section(const std::string& section, std::string_view line) {
    if (section == "@type") {
      const std::string type = lower_case(line);
      if (type != "dtmc" && type != "mdp") words_.reject_type(line);
      chain_ = type == "dtmc";
      typed_ = true;
    } else if (section == "@parameters" || section == "@placeholders") {
      words_.reject_type("parametric");
    } else if (section == "@value_type") {
      if (const std::string type = lower_case(line);
          type != "double" && type != "rational" && type != "exact")
        words_.reject_type(line);
    } else if (section == "@reward_models") {
      for (const std::string_view name : words_.split(line)) reward_names_.emplace_back(name);
      names_line_ = words_.whole_line();
    } else if (section == "@nr_states") {
      words_.claim_states(line);
    } else if (section == "@nr_choices") {
      choices_ = words_.count(line, "the number of choices");
    } else {
      words_.fail(
          "expected @type, @parameters, @reward_models, @nr_states, @nr_choices or @model, in that "
          "order");
    }
  }

  /// Storm writes a space after each name, so a structure with no name shows only as a space more,
  /// which an editor may trim from the end. The first list of rewards tells how many there are. One
  /// with no name goes by its number.
  void name_unnamed(std::size_t count) {
    std::vector<std::string> names;
    std::istringstream line(names_line_);
    for (std::string name; std::getline(line, name, ' ');) names.push_back(name);
    names.resize(count);
    if (std::cmp_not_equal(std::ranges::count(names, "") + std::ssize(reward_names_), count))
      return;
    for (std::size_t i = 0; i < count; ++i) {
      if (names[i].empty()) names[i] = std::to_string(i + 1);
    }
    reward_names_ = std::move(names);
  }

  /// Once, if rewards are asked for. `count` is how many structures there are.
  void settle_reward(std::size_t count) {
    if (reward_ || !network_.reads_rewards()) return;
    if (count > reward_names_.size()) name_unnamed(count);
    network_.has_rewards = !reward_names_.empty();
    network_.require_rewards(
        "the model has no rewards; export them with it, or ask for --expect steps");
    if (network_.has_rewards) reward_ = choose_reward(words_.file(), reward_names_, query_.reward);
  }

  /// Takes a list like [1, 0] from the front of `text`, if it has one, and gives the reward asked
  /// for.
  Figure take_rewards(std::string_view& text) {
    if (!text.starts_with('[')) return {};
    const std::size_t end = text.find(']');
    if (end == std::string_view::npos) words_.fail("a list of rewards is never closed");
    const std::string_view list = text.substr(1, end - 1);
    text = trimmed(text.substr(end + 1));
    if (!network_.reads_rewards()) return {};
    return lists_.get(list, [&] { return read_rewards(list); });
  }

  Figure read_rewards(std::string_view list) {
    if (trimmed(list).empty()) return {};
    rewards_.split(list, ',');
    settle_reward(rewards_.cells.size());
    if (rewards_.cells.size() != reward_names_.size())
      words_.fail("expected one reward for each name under @reward_models");
    return words_.reward(rewards_.cells[*reward_]);
  }

  static std::string_view take_word(std::string_view& text) {
    const std::size_t end = std::min(text.find_first_of(" \t["), text.size());
    return std::exchange(text, trimmed(text.substr(end))).substr(0, end);
  }

  void close_choice() {
    if (choice_ != 0 && !has_transition_)
      words_.fail("the action before this has no transition; is the file whole?");
    choice_ = 0;
    has_transition_ = false;
  }

  void read_state(std::string_view rest) {
    close_choice();
    state_ = words_.state(take_word(rest));
    if (state_ != states_++)
      words_.fail("expected state " + std::to_string(states_ - 1) + ", as states come in order");
    if (const Figure reward = take_rewards(rest); !reward.zero())
      network_.state_rewards[state_] = reward;
    for (const std::string_view label : words_.split(rest))
      network_.labels[std::string(label)].push_back(state_);
    network_.tick();
  }

  void read_action(std::string_view rest) {
    close_choice();
    if (states_ == 0) words_.fail("an action comes before any state");
    if (chain_ && network_.states[state_].first != 0)
      words_.fail("a state of a DTMC has two actions; make @type MDP");
    std::string_view name = rest;
    Figure reward;
    if (const std::size_t list = rest.rfind('[');
        list != std::string_view::npos && rest.ends_with(']')) {
      name = trimmed(rest.substr(0, list));
      rest.remove_prefix(list);
      reward = take_rewards(rest);
    }
    choice_ = network_.add_choice(state_, name == "__NOLABEL__" || chain_ ? "" : name);
    if (!reward.zero()) network_.choice_rewards[choice_] = reward;
  }

  void read_transition(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || choice_ == 0) {
      words_.fail("expected a state, an action, or under an action 'TARGET : PROBABILITY'");
    }
    network_.add_link(choice_, words_.state(trimmed(line.substr(0, colon))),
                      words_.weight(trimmed(line.substr(colon + 1))), words_.file().number());
    has_transition_ = true;
  }

  WordReader words_;
  Network& network_;
  const Query& query_;
  CellSplitter rewards_;
  RecentFigures lists_;
  std::string names_line_;
  std::vector<std::string> reward_names_;
  std::optional<std::size_t> reward_;
  std::optional<std::uint64_t> choices_;
  bool typed_ = false;
  bool chain_ = false;
  bool has_transition_ = false;
  std::uint64_t states_ = 0;
  Node state_ = 0;
  Network::Index choice_ = 0;
};

}  // namespace probdp::detail
