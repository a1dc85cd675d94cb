// A table with a row for each transition, or for each observed step.
#pragma once

#include "probdp/file/row_sums.hpp"
#include "probdp/file/table/edge_layout.hpp"
#include "probdp/file/table/edge_writer.hpp"
#include "probdp/file/table/observations.hpp"
#include "probdp/file/table/second_table.hpp"
#include "probdp/io/cell_splitter.hpp"

namespace probdp::detail {

class EdgeList {
 public:
  EdgeList(Sheet& sheet, EdgeLayout layout, Network& network, const Query& query)
      : sheet_(sheet), layout_(std::move(layout)), network_(network), query_(query) {}

  void read() {
    network_.has_rewards = layout_.reward != no_column;
    network_.require_rewards(
        "there is no column of rewards; add one named reward, or name it with --reward");
    if (query_.by_columns) std::swap(layout_.from, layout_.to);
    if (!layout_.unused.empty())
      network_.notes.push_back("columns not used: " + listed(unused_names()));
    sheet_.for_each(layout_.first, [&](const SheetRow& row) {
      if (is_transition(row)) add(row);
    });
    if (network_.size == 0) sheet_.fail(0, "there are no transitions under the header");
    note_blank_state();
    writer_.finish();
    is_counted() ? check_counts() : check_sums();
  }

 private:
  bool is_counted() const { return layout_.probability == no_column; }

  std::vector<std::string> unused_names() const {
    std::vector<std::string> names;
    names.reserve(layout_.unused.size());
    for (const std::size_t column : layout_.unused) names.push_back(layout_.header[column]);
    return names;
  }

  bool repeats_header(const SheetRow& row) const {
    const auto repeats = [&](std::size_t column) {
      return column == no_column || row.cell(column) == layout_.header[column];
    };
    return !layout_.header.empty() && repeats(layout_.from) && repeats(layout_.to) &&
           repeats(layout_.probability);
  }

  /// One that is not this table's.
  bool is_other_header(const SheetRow& row) {
    if (row.cells.size() < 2 || sheet_.numbers_in(row) > 0) return false;
    if (is_counted()) return Header(row.cells).find_states().has_value();
    // Otherwise it could only be a transition with a blank probability.
    const bool has_known_state = network_.find(row.cell(layout_.from)) != no_node ||
                                 network_.find(row.cell(layout_.to)) != no_node;
    return !row.cell(layout_.probability).empty() || !has_states(row) || !has_known_state;
  }

  bool has_states(const SheetRow& row) const {
    return !row.cell(layout_.from).empty() && !row.cell(layout_.to).empty();
  }

  /// Not a header that is repeated, a Total row, or a line of notes at the end.
  bool is_transition(const SheetRow& row) {
    const bool is_header = repeats_header(row);
    const bool follows_break = row.follows_gap || footer_line_ != 0;
    const bool is_footer = !has_states(row) && is_total_or_note(row);
    if (network_.size != 0 && follows_break && !is_header && !is_footer && is_other_header(row))
      reject_second_table(sheet_.file(), row.line);
    if (is_header && footer_line_ != 0) reject_second_table(sheet_.file(), row.line);
    if (is_header || row.follows_gap) breaks_.add(network_, row.line, is_header);
    if (is_footer) {
      note_footer(row.line);
    } else if (!has_states(row) || footer_line_ != 0) {
      sheet_.fail(has_states(row) ? footer_line_ : row.line,
                  "this row lacks a state; give both from and to");
    }
    return !is_header && !is_footer;
  }

  bool is_total_or_note(const SheetRow& row) const {
    return is_total(row.cells[0]) ||
           (row.cells.size() == 1 && network_.find(row.cells[0]) == no_node);
  }

  void note_footer(std::uint64_t line) {
    if (footer_line_ != 0) return;
    footer_line_ = line;
    network_.notes.push_back("line " + std::to_string(line) +
                             " and any after it are no transitions, and are left out");
  }

  void add(const SheetRow& row) {
    if (row.cells.size() > layout_.width()) {
      sheet_.fail(row.line,
                  "this row has " + std::to_string(row.cells.size()) + " cells for " +
                      std::to_string(layout_.width()) +
                      " columns; put quotes around a name or a number that holds the separator");
    }
    if (row.cell(layout_.from) != last_name_) {
      last_name_ = row.cell(layout_.from);
      state_ = network_.named(last_name_);
    }
    Node to = network_.named(row.cell(layout_.to));
    if (stops_run(row)) to = writer_.stopping_in(to);
    add_labels(row.cell(layout_.labels));
    if (is_counted()) return observations_.add(choice_of(row), to, row.line, reward_of(row));
    const std::string_view probability = row.cell(layout_.probability);
    if (probability.empty()) {
      blank_lines_.try_emplace(state_, row.line);
      return;
    }
    const Figure weight = network_.weight(sheet_.number(probability, "probability", row.line),
                                          sheet_.file(), row.line);
    const Network::Index link = network_.add_link(choice_of(row), to, weight, row.line);
    if (link != 0 && !row.cell(layout_.reward).empty())
      network_.link_rewards[link] = reward_of(row);
  }

  Network::Index choice_of(const SheetRow& row) {
    return layout_.action == no_column ? network_.only_choice(state_)
                                       : writer_.choice_of(state_, row.cell(layout_.action));
  }

  Figure reward_of(const SheetRow& row) {
    const std::string_view cell = row.cell(layout_.reward);
    if (cell.empty()) return {};
    return network_.figure(sheet_.number(cell, "reward", row.line), sheet_.file(), row.line);
  }

  bool stops_run(const SheetRow& row) {
    const std::string_view cell = row.cell(layout_.done);
    if (cell.empty()) return false;
    if (sheet_.is_number(cell)) {
      const Rational flag = to_rational(sheet_.number(cell, "flag", row.line));
      if (flag == 0 || flag == 1) return flag == 1;
    }
    if (is_named(cell, " true t yes y ")) return true;
    if (is_named(cell, " false f no n ")) return false;
    sheet_.fail(row.line, "the column " + in_quotes(layout_.header[layout_.done]) +
                              " says whether a row stops the run, so it must be true or false, "
                              "not " +
                              in_quotes(cell) + "; if it means something else, rename it");
  }

  void add_labels(std::string_view text) {
    if (text.empty() || !splitter_.split(text, ' ')) return;
    for (const std::string_view label : splitter_.cells)
      network_.labels[std::string(label)].push_back(state_);
  }

  void note_blank_state() {
    for (const auto& [state, line] : blank_lines_) {
      if (network_.states.get(state).first != 0) continue;
      network_.notes.push_back("line " + std::to_string(line) + ": every probability from " +
                               in_quotes(network_.name(state)) + " is blank, so it is absorbing");
      return;
    }
  }

  /// Repeated transitions add up, so two tables would pass for one if no sums were checked.
  void check_sums() {
    RowSums sums(network_, query_);
    const std::optional<ListBreaks::Break> repeat = breaks_.before_repeat(network_);
    if (repeat && (query_.normalize ? repeat->is_header : !sums.hold()))
      reject_second_table(sheet_.file(), repeat->line);
    if (repeat && query_.normalize) {
      network_.notes.push_back("from line " + std::to_string(repeat->line) +
                               ", transitions come again and are added up; if a second table "
                               "begins there, remove it");
    }
    if (const auto count = layout_.unused.empty() ? std::nullopt : sums.common_multiple()) {
      const std::string doubt =
          "every row sums to " + std::to_string(*count) +
          ", as if a column that is not used told two tables or more apart (" +
          listed(unused_names()) + "); keep one, or if that column holds choices name it action";
      query_.normalize ? network_.notes.push_back(doubt) : sheet_.fail(0, doubt);
    }
    sums.check();
  }

  /// Where no step comes twice, the rows are more likely counted already, under an unknown heading.
  void check_counts() {
    constexpr std::string_view places_in_log =
        " id index unnamed no number seq time timestamp t step date day week month year period "
        "visit wave episode run user customer patient subject ";
    for (const std::size_t column : layout_.unused) {
      const std::string& heading = layout_.header[column];
      if (has_outer_word(heading, places_in_log) ||
          !sheet_.is_number(sheet_.head.at(layout_.first).cell(column)))
        continue;
      const std::string doubt = "the column " + in_quotes(heading) +
                                " may hold counts; if so name it count, and if not remove it";
      if (!observations_.has_repeat()) sheet_.fail(0, "no step is listed twice, so " + doubt);
      network_.notes.push_back("each row counts once, though " + doubt);
    }
    observations_.note_least_observed();
  }

  Sheet& sheet_;
  EdgeLayout layout_;
  Network& network_;
  const Query& query_;
  EdgeWriter writer_{network_};
  Observations observations_{network_};
  ListBreaks breaks_;
  std::string last_name_;  // of `state_`, which most rows share with the one above
  Node state_ = 0;
  std::uint64_t footer_line_ = 0;
  std::map<Node, std::uint64_t> blank_lines_;
  CellSplitter splitter_;
};

}  // namespace probdp::detail
