// PRISM's explicit files: a .tra, with its .lab, .srew and .trew beside it.
#pragma once

#include "probdp/file/formats.hpp"
#include "probdp/file/word_reader.hpp"

namespace probdp::detail {

class PrismFiles {
 public:
  /// Opens the file whose name has this ending in place of ".tra", if there is one.
  PrismFiles(LineReader file, FileBeside beside, Network& network, const Query& query)
      : words_(std::move(file), network),
        beside_(std::move(beside)),
        network_(network),
        query_(query) {}

  void read() {
    read_transitions();
    if (std::optional<LineReader> file = beside_(".lab")) read_labels({std::move(*file), network_});
    if (asks_for_rewards(query_.ask)) read_rewards();
  }

 private:
  using Index = Network::Index;

  /// What stands in `text` between the first `open` and the next `close`.
  static std::string between(std::string_view text, std::string_view open, char close) {
    const std::size_t first = text.find(open);
    if (first == std::string_view::npos) return "";
    text.remove_prefix(first + open.size());
    return std::string(text.substr(0, text.find(close)));
  }

  void read_transitions() {
    std::string_view line;
    if (!words_.next(line)) words_.file().fail_at(0, "the file is empty");
    const std::string type = between(words_.preamble(), "Transitions (", ')');
    if (!type.empty() && type != "DTMC" && type != "MDP") words_.reject_type(type);
    const auto header = words_.split(line);
    if (header.size() == 1 && !read_index(header[0])) {
      words_.fail("this is Storm's explicit format, for the type " + in_quotes(header[0]) +
                  "; export the model as DRN");
    }
    if (header.size() == 4 && type.empty()) words_.reject_type("POMDP");
    chain_ = header.size() == 2;
    if ((!chain_ && header.size() != 3) || (!type.empty() && chain_ != (type == "DTMC"))) {
      words_.fail("expected the number of states, of choices in an MDP, and of transitions");
    }
    network_.may_hold_rates = chain_ && type.empty();
    words_.claim_states(header[0]);
    const std::uint64_t choices = words_.count(header[1], "a count");
    const std::uint64_t claimed = words_.count(header.back(), "the number of transitions");
    std::uint64_t found = 0;
    for (; words_.next(line); ++found) read_transition(words_.split(line));
    words_.check_count(claimed, found, "transitions");
    if (!chain_) words_.check_count(choices, network_.choices.size() - 1, "choices");
    if (network_.size > 2 * found + 1000)
      words_.check_count(network_.size, 2 * found, "states in its transitions at most");
  }

  void read_transition(std::span<const std::string_view> words) {
    const std::size_t to = chain_ ? 1 : 2;
    if (words.size() < to + 2 || words.size() > to + 3) {
      words_.fail(chain_ ? "expected 'FROM TO PROBABILITY'"
                         : "expected 'FROM CHOICE TO PROBABILITY'");
    }
    const Node state = words_.state(words[0]);
    Index choice = 0;
    if (chain_) {
      choice = network_.only_choice(state);
    } else {
      const std::uint64_t number = words_.count(words[1], "the number of a choice");
      const Network::Choices known = network_.states[state];
      const std::uint64_t count = known.first == 0 ? 0 : known.last - known.first + 1;
      if (number > count ||
          (number == count && count > 0 && known.last + 1 != network_.choices.size())) {
        words_.fail("the choices of a state must come together, numbered from 0; sort the lines");
      }
      choice = number < count ? known.first + static_cast<Index>(number)
                              : network_.add_choice(state, words.size() > 4 ? words[4] : "");
    }
    network_.add_link(choice, words_.state(words[to]), words_.weight(words[to + 1]),
                      words_.file().number());
  }

  void read_labels(WordReader file) {
    std::string_view line;
    if (!file.next(line)) return;
    std::map<std::uint64_t, std::vector<Node>*> labels;
    for (; !line.empty(); line = trimmed(line)) {
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos)
        file.fail(R"(expected the labels, as in 0="init" 1="deadlock")");
      const std::uint64_t number = file.count(line.substr(0, equals), "the number of a label");
      const bool quoted = line.substr(equals + 1).starts_with('"');
      line.remove_prefix(equals + (quoted ? 2 : 1));
      const std::size_t end = std::min(line.find(quoted ? '"' : ' '), line.size());
      labels[number] = &network_.labels[std::string(line.substr(0, end))];
      line.remove_prefix(std::min(end + 1, line.size()));
    }
    while (file.next(line)) {
      const std::size_t colon = line.find(':');
      if (colon == std::string_view::npos) file.fail("expected 'STATE: LABEL...'");
      const Node state = file.state(trimmed(line.substr(0, colon)));
      for (const std::string_view word : file.split(line.substr(colon + 1))) {
        const auto label = labels.find(file.count(word, "the number of a label"));
        if (label == labels.end())
          file.fail("label " + std::string(word) + " is not declared in the first line");
        label->second->push_back(state);
      }
    }
  }

  /// The structure that a file belongs to: its name in the comment, or else the file's number.
  std::optional<std::string> structure_of(const std::string& number, const char* ending) const {
    std::optional<LineReader> file = beside_(number + ending);
    if (!file) return std::nullopt;
    WordReader words(std::move(*file), network_);
    std::string_view line;
    words.next(line);
    std::string name(trimmed(replaced(
        replaced(between(words.preamble(), "Reward structure", '\n'), "\"", ""), ":", "")));
    if (!name.empty()) return name;
    return number.empty() ? "1" : number;
  }

  /// Beside shop.tra, shop2.trew is the second structure, unless there is a shop2.tra. Then
  /// shop21.trew is that model's too.
  bool is_of_neighbour(const std::string& number) const {
    for (std::size_t digits = 1; digits <= number.size(); ++digits) {
      if (beside_(number.substr(0, digits) + ".tra")) return true;
    }
    return false;
  }

  void read_rewards() {
    std::vector<std::string> names;
    std::map<std::pair<std::string, bool>, std::string> endings;  // by name, and whether of states
    for (int i = 0; i < 100; ++i) {
      const std::string number = i == 0 ? "" : std::to_string(i);
      if (is_of_neighbour(number)) continue;
      for (const bool of_states : {true, false}) {
        const char* ending = of_states ? ".srew" : ".trew";
        const std::optional<std::string> name = structure_of(number, ending);
        if (!name) continue;
        if (std::ranges::count(names, *name) == 0) names.push_back(*name);
        if (endings.try_emplace({*name, of_states}, number + ending).second) continue;
        words_.file().fail_at(0, std::string("two ") + ending +
                                     " files beside it hold the reward structure " +
                                     in_quotes(*name) + "; remove one");
      }
    }
    const std::string name = names[words_.choose_reward(names, query_.reward)];
    std::vector<std::string> read;
    for (const auto& [key, ending] : endings) {
      if (key.first != name) continue;
      LineReader file = beside_(ending).value();
      read.push_back(file.name());
      read_reward_file({std::move(file), network_}, key.second);
    }
    // PRISM gives the two files of one structure the same number.
    const auto stem = [](const std::string& path) { return path.substr(0, path.rfind('.')); };
    if (stem(read.front()) != stem(read.back())) {
      network_.notes.push_back("the rewards are the sum of " + listed(read) +
                               "; move either away if it is another model's");
    }
  }

  struct EdgeReward {
    Index choice;
    Node to;
    Figure reward;
    std::uint64_t line;
  };

  void read_reward_file(WordReader file, bool of_states) {
    std::string_view line;
    const std::size_t size = of_states || chain_ ? 2 : 3;
    if (!file.next(line) || file.split(line).size() != size)
      file.fail("expected a header like that of the .tra file");
    if (file.count(file.split(line)[0], "the number of states") != network_.size) {
      file.fail("the number of states is not that of the .tra file; export them together");
    }
    const std::uint64_t claimed = file.count(file.split(line).back(), "the number of rewards");
    std::uint64_t found = 0;
    std::deque<EdgeReward> rewards;
    for (; file.next(line); ++found) {
      const auto words = file.split(line);
      if (words.size() != size + (of_states ? 0 : 1))
        file.fail("expected a state or a transition, and then its reward");
      const Node state = file.state(words[0]);
      if (of_states) {
        network_.state_rewards[state] = file.reward(words[1]);
      } else {
        const Network::Choices known = network_.states.get(state);
        const std::uint64_t number = chain_ ? 0 : file.count(words[1], "the number of a choice");
        if (known.first == 0 || number > known.last - known.first)
          file.fail("the .tra file has no such choice");
        rewards.push_back({known.first + static_cast<Index>(number), file.state(words[size - 1]),
                           file.reward(words[size]), file.file().number()});
      }
      network_.tick(rewards.size() * sizeof(EdgeReward));
    }
    file.check_count(claimed, found, "rewards");
    attach(rewards, file);
  }

  void note_once(bool& noted, const WordReader& file, std::uint64_t line, const char* what) {
    if (std::exchange(noted, true)) return;
    network_.notes.push_back(file.file().name() + ", line " + std::to_string(line) + ": " + what);
  }

  /// Where an edge is repeated, one reward goes to every copy, and several go to them in order.
  void attach(std::deque<EdgeReward>& rewards, const WordReader& file) {
    std::ranges::sort(rewards, {},
                      [](const EdgeReward& r) { return std::tuple(r.choice, r.to, r.line); });
    for (auto first = rewards.begin(); first != rewards.end();) {
      const Index choice = first->choice;
      std::vector<std::pair<Node, Index>> links;
      network_.for_each_link(
          choice, [&](Index i, const Network::Link& link) { links.emplace_back(link.to, i); });
      std::ranges::sort(links);
      while (first != rewards.end() && first->choice == choice) {
        const auto last = std::find_if(first, rewards.end(), [&](const EdgeReward& r) {
          return r.choice != choice || r.to != first->to;
        });
        const auto copies =
            std::ranges::equal_range(links, first->to, {}, &std::pair<Node, Index>::first);
        if (last - first != 1 && last - first != std::ssize(copies)) {
          file.file().fail_at(first->line,
                              "this transition and its rewards are repeated unequally often; "
                              "export a model whose repeated transitions are merged");
        }
        if (last - first == 1 && copies.size() > 1) {
          note_once(noted_repeat_, file, first->line,
                    "this one reward is for a transition that is repeated in the .tra file, and "
                    "each copy collects it; if only some should, give every copy a line");
        } else if (copies.empty() && !first->reward.zero()) {
          note_once(noted_stray_, file, first->line,
                    "this reward is for a transition that has no chance in the .tra file; were "
                    "they exported together?");
        }
        for (std::ptrdiff_t i = 0; i < std::ssize(copies); ++i)
          network_.link_rewards[copies[i].second] = first[last - first == 1 ? 0 : i].reward;
        first = last;
      }
    }
  }

  WordReader words_;
  FileBeside beside_;
  Network& network_;
  const Query& query_;
  bool chain_ = true;
  bool noted_repeat_ = false;
  bool noted_stray_ = false;
};

}  // namespace probdp::detail
