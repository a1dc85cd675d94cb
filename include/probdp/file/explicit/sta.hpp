// The variables of each state, in PRISM's .sta file.
#pragma once

#include "probdp/file/explicit/word_reader.hpp"

namespace probdp::detail {

class StaFile {
 public:
  StaFile(LineReader& file, Network& network) : words_(file, network), network_(network) {}

  void read() {
    std::string_view line;
    if (!words_.next(line)) return;
    StateVariables& variables = network_.variables;
    for (const std::string_view name : items_of(line)) variables.names.emplace_back(name);
    Node count = 0;
    for (; words_.next(line); ++count) {
      const std::size_t colon = std::min(line.find(':'), line.size() - 1);
      if (words_.state(trimmed(line.substr(0, colon))) != count)
        words_.fail("expected state " + std::to_string(count) + ", as states come in order");
      const std::span<const std::string_view> values = items_of(trimmed(line.substr(colon + 1)));
      if (values.size() != variables.names.size())
        words_.fail("expected one value for each variable of the first line");
      for (const std::string_view text : values) add(text);
    }
    if (count == network_.size) return;
    words_.file().fail_at(
        0, "the number of states is not that of the .tra file; export them together");
  }

 private:
  std::span<const std::string_view> items_of(std::string_view list) {
    if (!list.starts_with('(') || !list.ends_with(')') ||
        !splitter_.split(list.substr(1, list.size() - 2), ',')) {
      words_.fail("expected a list in brackets, as in (x,done) or 0:(3,false)");
    }
    return splitter_.cells;
  }

  void add(std::string_view text) {
    const std::optional<StateVariables::Value> value = StateVariables::read_value(text);
    if (!value || !network_.variables.add(*value)) {
      words_.fail("the value " + in_quotes(text) +
                  " does not fit its variable, which holds either true and false or whole numbers "
                  "of 32 bits");
    }
    network_.tick();
  }

  WordReader words_;
  Network& network_;
  CellSplitter splitter_;
};

}  // namespace probdp::detail
