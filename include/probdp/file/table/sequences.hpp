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
  Sequences(Sheet& sheet, Network& network, const Query& query)
      : sheet_(sheet), network_(network), query_(query) {}

  void read() {
    network_.require_rewards("observed runs have no rewards; ask for --expect steps");
    drop_header();
    sheet_.for_each(0, [&](const SheetRow& row) { add(row); });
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
  void add(const SheetRow& row) {
    if (row.cells.size() == 1) return note_if_parted_otherwise(row.cells[0], row.line);
    Node last = no_node;
    bool has_begun = false;
    for (const std::string_view name : row.cells) {
      const Node state = name.empty() ? no_node : network_.named(name);
      if (state != no_node && last != no_node)
        observations_.add(network_.only_choice(last), state, row.line);
      if (state != no_node && !has_begun) first_states_.insert(state);
      if (state == no_node && has_begun && gap_line_ == 0) gap_line_ = row.line;
      has_begun = has_begun || state != no_node;
      last = state;
    }
    ++runs_;
  }

  using Rows = std::span<const HeldRow>;

  static bool is_numbered(const std::string& name) {
    return !name.empty() && is_digit(name.back());
  }

  static bool names_ids(const std::string& heading) {
    return has_outer_word(heading,
                          " id index unnamed name user customer patient subject person run ");
  }

  /// And a column of ids, if the header shows one.
  void drop_header() {
    const Rows head = sheet_.head;
    const auto top =
        std::ranges::find_if(head, [](const HeldRow& row) { return row.cells.size() > 1; });
    if (head.end() - top <= 2) return;  // with one run below, too little is known
    const Rows below(top + 1, head.end());
    const bool is_apart = shares_no_state(*top, below);
    const bool heads_every_step =
        std::all_of(top->cells.begin() + 1, top->cells.end(), is_numbered) &&
        std::ranges::all_of(below,
                            [&](auto& row) { return row.cells.size() <= top->cells.size(); });
    const std::string line = "line " + std::to_string(top->line);
    const std::string& corner = top->cells[0];
    const bool has_ids = heads_every_step && (corner.empty() || (is_apart && names_ids(corner)));
    if (!has_ids && !(is_apart && (heads_every_step || Header(top->cells).find_states()))) {
      if (is_apart) {
        network_.notes.push_back(
            line + " shares no state with the runs below; if it is a header, remove it");
      }
      return;
    }
    network_.notes.push_back(line + " is left out as a header" +
                             (has_ids ? ", and the first column as ids" : "") +
                             "; if it is a run, move it down");
    sheet_.head.erase(sheet_.head.begin(), sheet_.head.begin() + (top - head.begin()) + 1);
    if (has_ids) sheet_.drop_column(0);
  }

  static bool shares_no_state(const HeldRow& run, Rows others) {
    const std::set<std::string_view> names(run.cells.begin(), run.cells.end());
    return std::ranges::none_of(others, [&](const HeldRow& other) {
      return std::ranges::any_of(other.cells,
                                 [&](auto& name) { return !name.empty() && names.contains(name); });
    });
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
      notes.push_back("the runs begin in " + count_of(first_states_.size(), "state") +
                      ", and the start is taken to be " + in_quotes(network_.name(0)) +
                      "; --start gives another, or several as in A=0.3,B=0.7");
    }
  }

  bool enters_first_state() const {
    return std::any_of(network_.links.begin() + 1, network_.links.end(),
                       [&](const Network::Link& link) { return first_states_.contains(link.to); });
  }

  Sheet& sheet_;
  Network& network_;
  const Query& query_;
  Observations observations_{network_};
  std::uint64_t runs_ = 0;
  std::set<Node> first_states_;
  std::uint64_t gap_line_ = 0;
  std::string lone_;  // the first run of one state that has a space in it
  std::uint64_t lone_line_ = 0;
};

}  // namespace probdp::detail
