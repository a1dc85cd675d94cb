// The labels in a .lab file, PRISM's or Storm's.
#pragma once

#include "probdp/file/explicit/word_reader.hpp"

namespace probdp::detail {

class LabFile {
 public:
  LabFile(LineReader& file, Network& network)
      : file_(file), words_(file, network), network_(network) {}

  void read() {
    const std::vector<std::string> first = file_.upcoming(1);
    const bool is_storms = !first.empty() && trimmed(first[0]).starts_with(declaration);
    is_storms ? read_storms() : read_prisms();
  }

 private:
  static constexpr std::string_view declaration = "#DECLARATION";

  /// The names up to #END, then lines of a state and its labels.
  void read_storms() {
    std::string_view line;
    for (bool has_ended = false; !has_ended;) {
      if (!file_.next(line)) file_.fail("expected #END after the names of the labels");
      for (const std::string_view word : words_.split(line)) {
        has_ended = has_ended || word == "#END";
        if (!has_ended && word != declaration) network_.labels[std::string(word)];
      }
    }
    while (words_.next(line)) {
      const std::span<const std::string_view> words = words_.split(line);
      const Node state = words_.state(words[0]);
      for (const std::string_view word : words.subspan(1)) {
        const auto label = network_.labels.find(std::string(word));
        if (label == network_.labels.end())
          file_.fail("the label " + in_quotes(word) + " is not declared; add it before #END");
        label->second.push_back(state);
      }
    }
  }

  /// The names with their numbers, then lines of a state, a colon and those numbers.
  void read_prisms() {
    std::string_view line;
    if (!words_.next(line)) return;
    const std::map<std::uint64_t, std::vector<Node>*> labels = declare(line);
    while (words_.next(line)) {
      const std::size_t colon = line.find(':');
      if (colon == std::string_view::npos) file_.fail("expected 'STATE: LABEL...'");
      const Node state = words_.state(trimmed(line.substr(0, colon)));
      for (const std::string_view word : words_.split(line.substr(colon + 1))) {
        const auto label = labels.find(words_.count(word, "the number of a label"));
        if (label == labels.end())
          file_.fail("label " + std::string(word) + " is not declared in the first line");
        label->second->push_back(state);
      }
    }
  }

  std::map<std::uint64_t, std::vector<Node>*> declare(std::string_view line) {
    std::map<std::uint64_t, std::vector<Node>*> labels;
    for (; !line.empty(); line = trimmed(line)) {
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos)
        file_.fail(R"(expected the labels, as in 0="init" 1="deadlock", or #DECLARATION)");
      const std::uint64_t number = words_.count(line.substr(0, equals), "the number of a label");
      const bool quoted = line.substr(equals + 1).starts_with('"');
      line.remove_prefix(equals + (quoted ? 2 : 1));
      const std::size_t end = std::min(line.find(quoted ? '"' : ' '), line.size());
      labels[number] = &network_.labels[std::string(line.substr(0, end))];
      line.remove_prefix(std::min(end + 1, line.size()));
    }
    return labels;
  }

  LineReader& file_;
  WordReader words_;
  Network& network_;
};

}  // namespace probdp::detail
