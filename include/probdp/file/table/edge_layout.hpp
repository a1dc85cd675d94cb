// Finds whether a table lists transitions, where they begin, and what each column holds.
#pragma once

#include <set>

#include "probdp/file/network.hpp"
#include "probdp/io/headings.hpp"
#include "probdp/io/sheet.hpp"
#include "probdp/io/suggestion.hpp"

namespace probdp::detail {

struct EdgeLayout {
  /// The place in the head of the first transition.
  std::size_t first = 0;
  /// Empty if there is none.
  std::vector<std::string> header = {};

  std::size_t from = 0;
  std::size_t to = 1;
  /// With none, each row is one observation.
  std::size_t probability = 2;
  std::size_t action = no_column;
  std::size_t reward = no_column;
  std::size_t labels = no_column;
  std::size_t done = no_column;
  std::vector<std::size_t> unused = {};

  std::size_t width() const { return header.empty() ? 3 : header.size(); }
};

class EdgeLayoutFinder {
 public:
  EdgeLayoutFinder(Sheet& sheet, Network& network, const Query& query)
      : sheet_(sheet), head_(sheet.head), network_(network), query_(query) {}

  /// Nothing if the table is no list of transitions.
  std::optional<EdgeLayout> find() {
    for (std::size_t i = 0; i < head_.size(); ++i) {
      if (is_header(head_[i], head_.subspan(i + 1))) return under_header(i);
    }
    return without_header();
  }

 private:
  using Rows = std::span<const HeldRow>;

  /// The states of a matrix may be named like these columns. But then it has only numbers beside
  /// its labels, is square, and mostly labels its rows with those names.
  bool is_header(const HeldRow& row, Rows below) {
    const Header header(row.cells);
    const std::optional<Header::States> states = header.find_states();
    if (!states) return false;
    const std::set<std::string_view> names(row.cells.begin(), row.cells.end());
    const auto is_labelled = [&](const HeldRow& each) {
      return !each.cells[0].empty() && names.contains(each.cells[0]);
    };
    const bool labels_rows = 2 * std::ranges::count_if(below, is_labelled) > std::ssize(below);
    const bool has_names = std::ranges::any_of(below, [&](const HeldRow& each) {
      return std::any_of(each.cells.begin() + 1, each.cells.end(),
                         [&](const std::string& cell) { return sheet_.is_word(cell); });
    });
    const bool is_long = below.size() > row.cells.size();
    if (header.find_probability() != no_column)
      return (has_names && row.cells.size() > 2) || is_long || !labels_rows;

    // With no heading for probabilities, it may also be a title, or a transition from start to end.
    const auto fits = [&](const HeldRow& each) { return each.cells.size() <= row.written; };
    if (sheet_.numbers_in(row) > 0 || labels_rows) return false;
    if (!std::ranges::all_of(below, fits) && !has_row_numbers(row, below)) return false;
    if (below.empty()) return has_outer_word(row.cells[states->to], " to ");
    if (below[0].cells.size() > row.cells.size() && sheet_.numbers_in(below[0]) == 0)
      return false;  // it stands above a wider header
    // Labels or totals make a matrix one row or one column more than square.
    const bool is_near_square = std::abs(std::ssize(below) - std::ssize(row.cells)) <= 1;
    const std::string& to = row.cells[states->to];
    const bool is_no_state =
        has_outer_word(to, " to state ") || is_named(to, " nextstate s' sprime ");
    return has_names || !is_near_square || is_no_state;
  }

  /// R writes no heading for its row numbers.
  static bool has_row_numbers(const HeldRow& header, Rows below) {
    std::uint64_t last = 0;
    for (const HeldRow& row : below) {
      const std::uint64_t number = read_index(row.cells[0]).value_or(0);
      if (row.written != header.written + 1 || number <= last) return false;
      last = number;
    }
    return true;
  }

  EdgeLayout under_header(std::size_t i) {
    line_ = head_[i].line;
    Header header(head_[i].cells);
    const Rows below = head_.subspan(i + 1);
    const std::size_t written = head_[i].written;
    const auto is_full = [&](const HeldRow& row) { return row.cells.size() == written; };
    // Row numbers may also stand last, under a blank heading.
    if (std::ranges::all_of(below, is_full)) header.cells.resize(written);
    if (has_row_numbers(head_[i], below)) header.cells.emplace(header.cells.begin());
    const auto [from, to] = header.find_states().value();
    EdgeLayout layout{.first = i + 1,
                      .header = header.cells,
                      .from = from,
                      .to = to,
                      .probability = find_probability(header),
                      .action = header.find(role::action),
                      .reward = find_reward(header),
                      .labels = header.find(role::labels),
                      .done = header.find(role::done)};
    const std::set used{from,          to,         layout.probability, layout.action, layout.reward,
                        layout.labels, layout.done};
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
      if (used.contains(column)) {
        require_once(header, column);
      } else if (!header.cells[column].empty() && !is_for_other_question(header.cells[column])) {
        layout.unused.push_back(column);
      }
    }
    return layout;
  }

  /// An exported file has its payoffs under "total".
  bool is_for_other_question(const std::string& heading) const {
    return network_.wanted_rewards != WantedRewards::if_any &&
           (is_named(heading, role::reward.names) || heading == "total");
  }

  void require_once(const Header& header, std::size_t column) const {
    const std::string key = heading_key(header.cells[column]);
    if (key.empty() || std::ranges::count(header.cells, key, heading_key) == 1) return;
    sheet_.fail(line_, "two columns are named " + in_quotes(header.cells[column]) +
                           "; rename one, or if there are two tables keep one in each file");
  }

  std::size_t find_probability(const Header& header) const {
    const std::size_t found = header.find_probability();
    const std::vector<std::size_t> worded = header.by_word(role::probability);
    const bool holds_counts =
        found != no_column && is_named(header.cells[found],
                                       " count counts freq frequency n transitioncount transitions "
                                       "occurrences ");
    if (holds_counts && worded.size() == 1 && !query_.normalize) return worded[0];
    if (found != no_column) return found;
    if (worded.size() > 1)
      sheet_.fail(line_, "several columns could hold the probabilities; name one probability");
    if (header.by_name({" rate rates transitionrate intensity hazard "}) != no_column) {
      sheet_.fail(line_,
                  "no column holds the probabilities; name it probability, unless it holds rates "
                  "in continuous time, which cannot be solved");
    }
    if (query_.normalize) return no_column;
    sheet_.fail(line_,
                "no column holds the probabilities; name it probability or, if each row is one "
                "observed step, give --normalize to count them");
  }

  std::size_t find_reward(const Header& header) const {
    const std::vector<std::string>& cells = header.cells;
    if (!network_.reads_rewards()) return no_column;
    if (query_.reward.empty()) {
      const auto is_reward = [](auto& cell) { return is_named(cell, role::reward.names); };
      if (std::ranges::count_if(cells, is_reward) > 1)
        sheet_.fail(line_, "several columns could be the reward; name one with --reward");
      return header.find(role::reward);
    }
    const auto named = std::ranges::find(cells, lower_case(query_.reward), lower_case);
    if (named != cells.end()) return static_cast<std::size_t>(named - cells.begin());
    sheet_.fail(line_, "no column is named " + in_quotes(query_.reward) + "; " +
                           suggestion(query_.reward, cells));
  }

  /// Three columns are from, to and probability, where they cannot be a matrix.
  std::optional<EdgeLayout> without_header() {
    Rows rows = head_;
    while (!rows.empty() && rows.front().cells.size() == 1) rows = rows.subspan(1);  // titles
    std::size_t first = head_.size() - rows.size();
    const auto fits = [&](const HeldRow& row) {
      return row.cells.size() == 3 && sheet_.is_number(row.cells[2]);
    };
    const auto named = std::ranges::count_if(
        rows, [&](const HeldRow& row) { return fits(row) && sheet_.is_word(row.cells[1]); });
    while (named > 0 && rows.back().cells.size() == 1) rows = rows.first(rows.size() - 1);  // notes
    if (rows.empty() || !std::ranges::all_of(rows, fits) || (named == 0 && may_be_matrix(rows))) {
      if (named <= 1) return std::nullopt;
      sheet_.fail(rows[0].line,
                  "this looks like a list of transitions; name its columns from, to and "
                  "probability");
    }
    const bool has_pandas_header = rows[0].cells == std::vector<std::string>{"0", "1", "2"};
    if (has_pandas_header) ++first;
    network_.notes.emplace_back(
        "with no header, the columns are taken as from, to and probability");
    return EdgeLayout{.first = first};
  }

  /// Three columns of numbers: a matrix has a blank corner, or three rows and perhaps a header that
  /// counts up. Where a gap parts the rows and no whole numbers name the states, they are several
  /// matrices.
  static bool may_be_matrix(Rows rows) {
    const auto index = [](const HeldRow& row, std::size_t i) {
      return read_index(canonical_name(row.cells[i]));
    };
    const HeldRow& top = rows[0];
    const bool counts_up =
        index(top, 0) && index(top, 0) < index(top, 1) && index(top, 1) < index(top, 2);
    if (top.cells[0].empty() || rows.size() <= (counts_up ? 4U : 3U)) return true;
    return std::ranges::any_of(rows.subspan(1), &HeldRow::follows_gap) &&
           std::ranges::any_of(rows, [&](const HeldRow& row) { return !index(row, 1); });
  }

  Sheet& sheet_;
  Rows head_;
  Network& network_;
  const Query& query_;
  std::uint64_t line_ = 0;  // of the header
};

}  // namespace probdp::detail
