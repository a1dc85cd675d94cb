// A chain that is counted from observed runs, one in each row.
#pragma once

#include <set>

#include "probdp/file/table/edge_writer.hpp"
#include "probdp/file/table/observations.hpp"
#include "probdp/io/headings.hpp"
#include "probdp/io/sheet.hpp"

namespace probdp::detail {

class Sequences {
 public:
  Sequences(const LineReader& file, RowSource& rows, Network& network, const Query& query)
      : sheet_(file, rows), network_(network), query_(query) {}

  void read() {
    network_.require_rewards("observed runs have no rewards; ask for --expect steps");
    // The first run is counted last, when it is known whether it is a header.
    std::optional<HeldRow> first;
    sheet_.for_each(0, [&](const SheetRow& row) {
      if (first || row.cells.size() == 1) return add(row);
      first = {.cells = {row.cells.begin(), row.cells.end()}, .line = row.line};
    });
    if (first) add_first(*first);
    if (observations_.steps() == 0) {
      sheet_.fail(0,
                  "no run has a step; write each run on one line, with commas, spaces or > "
                  "between its states");
    }
    EdgeWriter(network_).finish();
    note_doubts();
    observations_.note_least_observed();
  }

 private:
  /// A run of one state has no step to count. A blank is a state that was not observed.
  template <class Text>
  void add(const CellRow<Text>& row) {
    if (row.cells.size() == 1) return note_if_parted_otherwise(row.cells[0], row.line);
    Node last = no_node;
    bool has_begun = false;
    for (const Text& name : row.cells) {
      const Node state = name.empty() ? no_node : network_.named(name);
      if (state != no_node && last != no_node)
        observations_.add(network_.only_choice(last), state, row.line);
      if (state != no_node && !has_begun) first_states_.insert(state);
      if (state == no_node && has_begun && gap_line_ == 0) gap_line_ = row.line;
      has_begun = has_begun || state != no_node;
      last = state;
    }
    ++runs_;
    longest_ = std::max(longest_, row.cells.size());
  }

  /// It has from and to, or a heading such as t1 or "day 2" over every column.
  bool may_be_header(const HeldRow& row) const {
    const auto is_numbered = [](const std::string& name) {
      return !name.empty() && is_digit(name.back());
    };
    return Header(row.cells).find_states() ||
           (row.cells.size() >= longest_ &&
            std::all_of(row.cells.begin() + 1, row.cells.end(), is_numbered));
  }

  void add_first(const HeldRow& row) {
    const auto is_state = [&](const std::string& name) { return network_.find(name) != no_node; };
    if (runs_ >= 2 && std::ranges::none_of(row.cells, is_state)) {
      const std::string fact =
          "line " + std::to_string(row.line) + " shares no state with the other runs";
      if (may_be_header(row)) {
        network_.notes.push_back(fact +
                                 ", and is left out as a header; if it is a run, move it down");
        return;
      }
      network_.notes.push_back(fact + "; if it is a header, remove it");
    }
    add(row);
    network_.start_name = *std::ranges::find_if_not(row.cells, &std::string::empty);
  }

  void note_if_parted_otherwise(std::string_view name, std::uint64_t line) {
    if (!lone_.empty() || name.find(' ') == std::string_view::npos) return;
    lone_ = name;
    lone_line_ = line;
  }

  void note_doubts() {
    std::vector<std::string>& notes = network_.notes;
    if (!lone_.empty() && network_.find(lone_) == no_node) {
      notes.push_back("line " + std::to_string(lone_line_) +
                      " has no step, as spaces do not part the other runs, and is left out");
    }
    if (gap_line_ != 0) {
      notes.push_back("line " + std::to_string(gap_line_) +
                      " has a blank; no step is counted into one, or out of it");
    }
    for (const char* missing : {"NA", "N/A", "NaN", "nan", "None", "null", "NULL"}) {
      if (network_.find(missing) != no_node)
        notes.push_back(in_quotes(missing) + " is taken as a state; leave it blank if it is none");
    }
    constexpr std::size_t telling_runs = 3;
    if (runs_ >= telling_runs && first_states_.size() == runs_ && !enters_first_state()) {
      notes.emplace_back("each run begins with a state of its own; if those are ids, remove them");
    } else if (first_states_.size() > 1 && query_.start.empty()) {
      notes.push_back(
          "the runs begin in " + count_of(first_states_.size(), "state") +
          ", and the start is taken to be " +
          in_quotes(network_.start_name.empty() ? network_.name(0) : network_.start_name) +
          "; --start gives another, or several as in A=0.3,B=0.7");
    }
  }

  bool enters_first_state() const {
    return std::any_of(network_.links.begin() + 1, network_.links.end(),
                       [&](const Network::Link& link) { return first_states_.contains(link.to); });
  }

  Sheet sheet_;
  Network& network_;
  const Query& query_;
  Observations observations_{network_};
  std::uint64_t runs_ = 0;
  std::size_t longest_ = 0;
  std::set<Node> first_states_;
  std::uint64_t gap_line_ = 0;
  std::string lone_;  // the first run of one state that has a space in it
  std::uint64_t lone_line_ = 0;
};

}  // namespace probdp::detail
