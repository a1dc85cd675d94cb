// The transitions of a .tra file: PRISM's, with one or a whole row on each line, or Storm's.
#pragma once

#include "probdp/file/explicit/word_reader.hpp"

namespace probdp::detail {

/// What the files beside it depend on.
struct TraForm {
  bool is_chain = true;
  /// It begins with its type, where PRISM's has its counts.
  bool is_storms = false;
};

/// In the row form, the words after the state are NUMBER:STATE.
inline bool is_whole_row(std::span<const std::string_view> words) {
  return words.size() > 1 && words[1].find(':') != std::string_view::npos;
}

/// Those two parts of such a word. A chain's may have :ACTION after them.
inline std::pair<std::string_view, std::string_view> split_row_entry(const WordReader& file,
                                                                     std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos) file.fail("expected 'NUMBER:STATE', not " + in_quotes(word));
  const std::string_view rest = word.substr(colon + 1);
  return {word.substr(0, colon), rest.substr(0, rest.find(':'))};
}

class TraFile {
 public:
  TraFile(LineReader& file, Network& network) : words_(file, network), network_(network) {}

  TraForm read() {
    std::string_view line;
    if (!words_.next(line)) words_.file().fail_at(0, "the file is empty");
    const std::span<const std::string_view> header = words_.split(line);
    form_.is_storms = header.size() == 1 && !read_index(header[0]);
    form_.is_storms ? read_type(header[0]) : read_counts(header);
    while (words_.next(line)) {
      const std::span<const std::string_view> words = words_.split(line);
      is_whole_row(words) ? read_row(words) : read_transition(words);
    }
    check_counts();
    return form_;
  }

 private:
  using Index = Network::Index;

  void read_type(std::string_view word) {
    const std::string type = lower_case(word);
    if (type != "dtmc" && type != "mdp") words_.reject_type(word);
    form_.is_chain = type == "dtmc";
  }

  void read_counts(std::span<const std::string_view> header) {
    const std::string type = words_.in_preamble("Transitions (", ')');
    if (!type.empty() && type != "DTMC" && type != "MDP") words_.reject_type(type);
    if (header.size() == 4 && type.empty()) words_.reject_type("POMDP");
    form_.is_chain = header.size() == 2;
    const bool fits_type = type.empty() || form_.is_chain == (type == "DTMC");
    if ((header.size() != 2 && header.size() != 3) || !fits_type)
      words_.fail("expected the number of states, of choices in an MDP, and of transitions");
    network_.may_hold_rates = form_.is_chain && type.empty();
    words_.claim_states(header[0]);
    claimed_choices_ = words_.count(header[1], "a count");
    claimed_transitions_ = words_.count(header.back(), "the number of transitions");
  }

  void check_counts() const {
    if (!form_.is_storms) {
      words_.check_count(claimed_transitions_, transitions_, "transitions");
      if (!form_.is_chain)
        words_.check_count(claimed_choices_, network_.choices.size() - 1, "choices");
    }
    if (network_.size == 0) words_.file().fail_at(0, "there are no transitions");
    constexpr std::uint64_t most_unmentioned = 1000;
    if (network_.size <= 2 * transitions_ + most_unmentioned) return;
    words_.file().fail_at(0, std::string(form_.is_storms ? "its numbering" : "the header") +
                                 " claims " + count_of(network_.size, "state") + " for only " +
                                 count_of(transitions_, "transition") +
                                 "; is the file whole? Export it again");
  }

  Node state(std::string_view word) {
    if (form_.is_storms) words_.claim_states_up_to(word);
    return words_.state(word);
  }

  void read_transition(std::span<const std::string_view> words) {
    const std::size_t to = form_.is_chain ? 1 : 2;
    if (words.size() < to + 2 || words.size() > to + 3) {
      words_.fail(form_.is_chain ? "expected 'FROM TO PROBABILITY'"
                                 : "expected 'FROM CHOICE TO PROBABILITY'");
    }
    const Node from = state(words[0]);
    const Index choice = form_.is_chain
                             ? network_.only_choice(from)
                             : choice_of(from, words_.count(words[1], "the number of a choice"),
                                         words.size() > 4 ? words[4] : "");
    add(choice, words[to], words[to + 1]);
  }

  /// Each line of a decision process is one choice, and may end in its action.
  void read_row(std::span<const std::string_view> words) {
    const Node from = state(words[0]);
    const bool has_action = !form_.is_chain && words.back().find(':') == std::string_view::npos;
    const Index choice = form_.is_chain
                             ? network_.only_choice(from)
                             : choice_of(from, choice_count(from), has_action ? words.back() : "");
    for (const std::string_view word : words.subspan(1, words.size() - (has_action ? 2 : 1))) {
      const auto [probability, to] = split_row_entry(words_, word);
      add(choice, to, probability);
    }
  }

  std::uint64_t choice_count(Node from) const {
    const Network::Choices known = network_.states.get(from);
    return known.first == 0 ? 0 : known.last - known.first + 1;
  }

  /// The choices of a state stay side by side, so that a reward can find one by its number.
  Index choice_of(Node from, std::uint64_t number, std::string_view action) {
    const Network::Choices known = network_.states.get(from);
    const std::uint64_t count = choice_count(from);
    if (number < count) return known.first + static_cast<Index>(number);
    if (number > count || (count > 0 && known.last + 1 != network_.choices.size()))
      words_.fail("the choices of a state must come together, numbered from 0; sort the lines");
    return network_.add_choice(from, action);
  }

  void add(Index choice, std::string_view to, std::string_view probability) {
    network_.add_link(choice, state(to), words_.weight(probability), words_.file().number());
    ++transitions_;
  }

  WordReader words_;
  Network& network_;
  TraForm form_;
  std::uint64_t claimed_choices_ = 0;
  std::uint64_t claimed_transitions_ = 0;
  std::uint64_t transitions_ = 0;
};

}  // namespace probdp::detail
