// What the formats with numbered states share: lines of words, counts, and named rewards.
#pragma once

#include <span>

#include "probdp/file/network.hpp"
#include "probdp/io/cell_splitter.hpp"
#include "probdp/io/suggestion.hpp"

namespace probdp::detail {

/// The figures of the texts that were read last. A model's file repeats a few numbers many times.
class RecentFigures {
 public:
  Figure get(std::string_view text, auto read) {
    std::size_t place = text.size();
    for (const char c : text.substr(0, 8)) place = place * 7 + static_cast<unsigned char>(c);
    Recent& recent = recent_[place % recent_.size()];
    if (recent.text != text || text.empty()) {
      recent.figure = read();
      recent.text = text;
    }
    return recent.figure;
  }

 private:
  struct Recent {
    std::string text;
    Figure figure;
  };
  std::array<Recent, 64> recent_;
};

class WordReader {
 public:
  /// A comment begins with `comment_mark`, or with two slashes.
  WordReader(LineReader& file, Network& network, char comment_mark = '#')
      : file_(file), network_(network), comment_mark_(comment_mark) {}

  const LineReader& file() const { return file_; }
  [[noreturn]] void fail(const std::string& what) const { file_.fail(what); }

  /// What stands between `open` and the next `close`, in the comments before the first other line.
  std::string in_preamble(std::string_view open, char close) const {
    const std::size_t found = preamble_.find(open);
    if (found == std::string::npos) return "";
    const std::size_t first = found + open.size();
    return preamble_.substr(first, preamble_.find(close, first) - first);
  }

  /// The line that `next` gave, before it was trimmed.
  std::string_view whole_line() const { return whole_line_; }

  /// The next line that is not a comment, trimmed; and not blank, unless that is allowed.
  bool next(std::string_view& line, bool allow_blank = false) {
    while (file_.next(whole_line_)) {
      line = trimmed(whole_line_);
      if (line.starts_with(comment_mark_) || line.starts_with("//")) {
        if (!begun_ && preamble_.size() < 4096) preamble_.append(line).append("\n");
      } else if (allow_blank || !line.empty()) {
        return begun_ = true;
      }
    }
    return false;
  }

  /// Valid until the next call.
  std::span<const std::string_view> split(std::string_view text) {
    if (trimmed(text).empty()) return {};
    if (!splitter_.split(text, ' ')) fail("a quote is never closed");
    return splitter_.cells;
  }

  std::uint64_t count(std::string_view word, const char* what) const {
    const std::optional<std::uint64_t> number = read_index(word);
    if (!number) fail("expected " + std::string(what) + ", not " + in_quotes(word));
    return *number;
  }

  /// Nothing is allocated for them until they appear.
  void claim_states(std::string_view word) {
    const std::uint64_t states = count(word, "the number of states");
    if (states == 0 || states > max_file_states) {
      fail("the header claims " + std::to_string(states) +
           " states, and the limit is from 1 to 10^9");
    }
    network_.size = static_cast<Node>(states);
  }

  /// For a format that does not say how many there are.
  void claim_states_up_to(std::string_view word) {
    const std::uint64_t number = count(word, "the number of a state");
    if (number >= max_file_states)
      fail("state " + std::string(word) + " is beyond the limit of 10^9");
    network_.size = std::max(network_.size, static_cast<Node>(number + 1));
  }

  Node state(std::string_view word) const {
    const std::uint64_t number = count(word, "the number of a state");
    if (number < network_.first_number || number - network_.first_number >= network_.size) {
      fail("there is no state " + std::string(word) + ": the model has " +
           std::to_string(network_.size) + ", counted from " +
           std::to_string(network_.first_number));
    }
    return static_cast<Node>(number - network_.first_number);
  }

  Figure weight(std::string_view word) {
    return weights_.get(
        word, [&] { return network_.weight(numeral(word, "probability"), file_, file_.number()); });
  }
  Figure reward(std::string_view word) {
    return network_.figure(numeral(word, "reward"), file_, file_.number());
  }

  void check_count(std::uint64_t claimed, std::uint64_t found, const char* what) const {
    if (claimed == found) return;
    file_.fail_at(0, "the header claims " + std::to_string(claimed) + " " + what +
                         ", but there are " + std::to_string(found) +
                         "; is the file whole? Export it again");
  }

  [[noreturn]] void reject_type(std::string_view type) const {
    file_.fail_at(
        0, "this is a model of type " + in_quotes(type) +
               "; only discrete-time chains (DTMC) and decision processes (MDP) can be solved");
  }

 private:
  Numeral numeral(std::string_view word, const char* what) const {
    const std::optional<Numeral> found = NumeralScanner(word).try_scan();
    if (!found && word.starts_with('[')) reject_type("interval DTMC or MDP");
    if (!found)
      fail("the " + std::string(what) + " " + in_quotes(word) + " " + NumeralScanner(word).fault());
    return *found;
  }

  LineReader& file_;
  Network& network_;
  char comment_mark_;
  CellSplitter splitter_;
  RecentFigures weights_;
  std::string preamble_;
  std::string_view whole_line_;
  bool begun_ = false;
};

/// The place among `names`, which are not empty, of the reward structure to use.
inline std::size_t choose_reward(const LineReader& file, const std::vector<std::string>& names,
                                 const std::string& wanted) {
  if (wanted.empty() && names.size() > 1) {
    file.fail_at(0,
                 "there are several reward structures; give --reward with one of " + listed(names));
  }
  const auto found = wanted.empty() ? names.begin() : std::ranges::find(names, wanted);
  if (found == names.end()) {
    file.fail_at(
        0, "no reward structure is named " + in_quotes(wanted) + "; " + suggestion(wanted, names));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace probdp::detail
