// One file of rewards beside a .tra, for its states or its transitions.
#pragma once

#include "probdp/file/explicit/tra.hpp"

namespace probdp::detail {

class RewardFile {
 public:
  RewardFile(LineReader& file, bool of_states, TraForm form, Network& network)
      : words_(file, network), of_states_(of_states), form_(form), network_(network) {}

  void read() {
    std::string_view line;
    bool has_line = words_.next(line);
    const std::optional<std::uint64_t> claimed = read_header(has_line ? line : "");
    const bool names_type = form_.is_storms && has_line && is_ascii_letter(line[0]);
    if (claimed || names_type) has_line = words_.next(line);
    for (; has_line; has_line = words_.next(line)) read_line(words_.split(line));
    if (claimed) words_.check_count(*claimed, count_, "rewards");
    attach();
  }

 private:
  using Index = Network::Index;

  struct EdgeReward {
    Index choice;
    Node to;
    Figure reward;
    std::uint64_t line;
  };

  /// The words that name a state, or the state and the choice of a transition.
  std::size_t place_words() const { return of_states_ || form_.is_chain ? 1 : 2; }

  /// The number of rewards that it claims. Storm's files need no header.
  std::optional<std::uint64_t> read_header(std::string_view line) {
    const std::span<const std::string_view> words = words_.split(line);
    const bool has_shape = words.size() == place_words() + 1;
    if (has_shape && read_index(words[0]) == network_.size)
      return words_.count(words.back(), "the number of rewards");
    if (form_.is_storms) return std::nullopt;
    words_.fail(has_shape
                    ? "the number of states is not that of the .tra file; export them together"
                    : "expected a header like that of the .tra file");
  }

  void read_line(std::span<const std::string_view> words) {
    if (!of_states_ && is_whole_row(words)) return read_row(words);
    if (words.size() != place_words() + (of_states_ ? 1 : 2))
      words_.fail("expected a state or a transition, and then its reward");
    const Node state = words_.state(words[0]);
    if (of_states_) {
      network_.state_rewards[state] = words_.reward(words[1]);
      network_.tick();
      ++count_;
    } else {
      add(state, form_.is_chain ? 0 : words_.count(words[1], "the number of a choice"),
          words[place_words()], words.back());
    }
  }

  void read_row(std::span<const std::string_view> words) {
    if (!form_.is_chain) {
      words_.fail(
          "in the row form, a reward does not say which choice it is for; export the "
          "rewards with one transition on each line");
    }
    for (const std::string_view word : words.subspan(1)) {
      const auto [reward, to] = split_row_entry(words_, word);
      add(words_.state(words[0]), 0, to, reward);
    }
  }

  void add(Node from, std::uint64_t choice, std::string_view to, std::string_view reward) {
    const Network::Choices known = network_.states.get(from);
    if (known.first == 0 || choice > known.last - known.first)
      words_.fail("the .tra file has no such choice");
    rewards_.push_back({known.first + static_cast<Index>(choice), words_.state(to),
                        words_.reward(reward), words_.file().number()});
    network_.tick(rewards_.size() * sizeof(EdgeReward));
    ++count_;
  }

  void attach() {
    std::ranges::sort(rewards_, {},
                      [](const EdgeReward& r) { return std::tuple(r.choice, r.to, r.line); });
    std::vector<std::pair<Node, Index>> links;  // of one choice, by target
    for (auto first = rewards_.begin(); first != rewards_.end();) {
      if (first == rewards_.begin() || (first - 1)->choice != first->choice) {
        links.clear();
        network_.for_each_link(first->choice, [&](Index i, const Network::Link& link) {
          links.emplace_back(link.to, i);
        });
        std::ranges::sort(links);
      }
      const auto last = std::find_if(first, rewards_.end(), [&](const EdgeReward& r) {
        return r.choice != first->choice || r.to != first->to;
      });
      attach({first, last},
             std::ranges::equal_range(links, first->to, {}, &std::pair<Node, Index>::first));
      first = last;
    }
  }

  /// Where an edge is repeated, one reward goes to every copy, and several go to them in order.
  void attach(std::ranges::subrange<std::deque<EdgeReward>::iterator> rewards,
              std::span<const std::pair<Node, Index>> copies) {
    const std::uint64_t line = rewards[0].line;
    const bool is_one = rewards.size() == 1;
    if (!is_one && rewards.size() != copies.size()) {
      words_.file().fail_at(line,
                            "this transition and its rewards are repeated unequally often; "
                            "export a model whose repeated transitions are merged");
    }
    if (is_one && copies.size() > 1) {
      note_once(noted_repeat_, line,
                "this one reward is for a transition that is repeated in the .tra file, and each "
                "copy collects it; if only some should, give every copy a line");
    } else if (copies.empty() && !rewards[0].reward.zero()) {
      note_once(noted_stray_, line,
                "this reward is for a transition that has no chance in the .tra file; were they "
                "exported together?");
    }
    for (std::ptrdiff_t i = 0; const auto& [to, link] : copies)
      network_.link_rewards[link] = rewards[is_one ? 0 : i++].reward;
  }

  void note_once(bool& noted, std::uint64_t line, const char* what) {
    if (!std::exchange(noted, true)) network_.notes.push_back(words_.file().place(line) + what);
  }

  WordReader words_;
  bool of_states_;
  TraForm form_;
  Network& network_;
  std::deque<EdgeReward> rewards_;
  std::uint64_t count_ = 0;
  bool noted_repeat_ = false;
  bool noted_stray_ = false;
};

}  // namespace probdp::detail
