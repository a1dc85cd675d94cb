// A table with a row for each transition.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <set>

#include "probdp/file/network.hpp"
#include "probdp/file/table_rows.hpp"
#include "probdp/io/suggestion.hpp"

namespace probdp::detail {

class EdgeList {
 public:
  static bool is_heading(std::string_view text) {
    return text.size() > 1 && std::ranges::any_of(usual_names, [&](auto words) {
             return rank_in(words, text) != none;
           });
  }

  static std::optional<StateColumns> state_columns(std::span<const std::string_view> row) {
    const std::vector<std::string> header(row.begin(), row.end());
    const auto lacks = [&](Role role) { return header.empty() || find(header, role) == none; };
    if (lacks(from) || lacks(to) || lacks(probability)) return std::nullopt;
    return StateColumns{header.size(), find(header, from), find(header, to)};
  }

  EdgeList(TableRows& rows, Network& network, const Query& query)
      : rows_(rows), network_(network), query_(query) {}

  /// False, with nothing read, if the table is not an edge list.
  bool read() {
    std::size_t first = 0;
    while (first < rows_.head.size() && !is_header(first)) ++first;
    if (first < rows_.head.size()) {
      take_header(first++);
    } else if (first = first_of_three_columns(); first == none) {
      return false;
    }
    if (asks_for_rewards(query_.ask) && columns_[reward] == none) {
      rows_.fail(0,
                 "there is no column of rewards; add one named reward, or name it with --reward");
    }
    if (query_.by_columns) std::swap(columns_[from], columns_[to]);
    rows_.for_each(first, [&](auto cells, std::uint64_t line) { add(cells, line); });
    for (const auto& [state, line] : blank_lines_) {
      if (network_.states.get(state).first != 0) continue;
      network_.notes.push_back("line " + std::to_string(line) + ": every probability from " +
                               in_quotes(network_.name(state)) + " is blank, so it is absorbing");
      break;
    }
    note_near_names(network_.names, "states");
    note_near_names(network_.actions, "actions");
    return true;
  }

 private:
  static constexpr std::size_t none = std::string_view::npos;
  enum Role : std::uint8_t { from, to, probability, action, reward, labels };

  /// The likeliest first.
  static constexpr std::array<std::string_view, 6> usual_names{
      " from fromstate statefrom idstatefrom source sourcestate src origin currentstate current "
      "startstate fromnode t0 var1 state start s i row ",
      " to tostate stateto idstateto target targetstate dst dest destination destinationstate "
      "nextstate next successor endstate tonode t1 var2 end s' sprime j col column ",
      " probability prob transitionprobability transitionprob probabilities probs chance p pr "
      "percent percentage pct weight share count counts freq frequency n value ",
      " action actions idaction choice decision act move a ",
      " reward rewards cost costs payoff r ",
      " fromlabels "};

  static std::size_t find(const std::vector<std::string>& header, Role role) {
    const auto rank = [&](const std::string& cell) {
      return role == probability && cell == "%" ? usual_names[probability].size()
                                                : rank_in(usual_names.at(role), cell);
    };
    const auto best = std::ranges::min_element(header, {}, rank);
    return rank(*best) == none ? none : static_cast<std::size_t>(best - header.begin());
  }

  /// The states of a matrix may be named like these columns, but then they label its rows too.
  bool is_header(std::size_t i) const {
    const std::vector<std::string>& header = rows_.head[i].cells;
    if (find(header, from) == none || find(header, to) == none) return false;
    const auto rest = std::span(rows_.head).subspan(i + 1);
    const std::set<std::string_view> names(header.begin(), header.end());
    const auto labelled =
        std::ranges::count_if(rest, [&](const auto& row) { return names.contains(row.cells[0]); });
    const auto has_name = [&](const auto& row) {
      return std::any_of(row.cells.begin() + 1, row.cells.end(),
                         [&](auto& cell) { return !cell.empty() && !rows_.sheet.is_number(cell); });
    };
    if (std::ranges::any_of(rest, has_name) && header.size() > 2) return true;
    return find(header, probability) != none &&
           (rest.size() > header.size() || 2 * labelled <= std::ssize(rest));
  }

  /// R writes no heading for its row numbers.
  bool has_row_numbers(std::size_t i) const {
    std::uint64_t last = 0;
    return std::ranges::all_of(std::span(rows_.head).subspan(i + 1), [&](const auto& row) {
      const std::uint64_t number = read_index(row.cells[0]).value_or(0);
      return row.written == rows_.head[i].written + 1 && std::exchange(last, number) < number;
    });
  }

  void take_header(std::size_t i) {
    header_ = rows_.head[i].cells;
    const std::uint64_t line = rows_.head[i].line;
    if (has_row_numbers(i)) header_.insert(header_.begin(), "");
    for (std::size_t role = 0; role < columns_.size(); ++role) {
      const std::size_t column = columns_.at(role) = find(header_, static_cast<Role>(role));
      const auto same = [&](const std::string& cell) {
        return heading_key(cell) == heading_key(header_[column]);
      };
      if (column == none || header_[column] == "%" || std::ranges::count_if(header_, same) == 1)
        continue;
      rows_.fail(line, "two columns are named " + in_quotes(header_[column]) + "; rename one");
    }
    if (columns_[probability] == none) {
      rows_.fail(
          line,
          "no column holds the probabilities; name it probability" +
              std::string(has_rates()
                              ? ", unless it holds rates in continuous time, which cannot be solved"
                              : ""));
    }
    choose_reward(line);
    std::vector<std::string> unused;
    for (std::size_t c = 0; c < header_.size(); ++c) {
      if (std::ranges::count(columns_, c) == 0 && !header_[c].empty() && !is_reward(header_[c]) &&
          header_[c] != "total")
        unused.push_back(header_[c]);
    }
    if (!unused.empty()) network_.notes.push_back("columns not used: " + listed(unused));
    width_ = header_.size();
  }

  bool has_rates() const {
    return std::ranges::any_of(header_, [](const std::string& heading) {
      return rank_in(" rate rates transitionrate intensity hazard ", heading) != none;
    });
  }

  static bool is_reward(const std::string& heading) {
    return rank_in(usual_names[reward], heading) != none;
  }

  void choose_reward(std::uint64_t line) {
    if (!asks_for_rewards(query_.ask)) {
      columns_[reward] = none;
    } else if (!query_.reward.empty()) {
      const auto named = std::ranges::find(header_, lower_case(query_.reward),
                                           [](auto& cell) { return lower_case(cell); });
      if (named == header_.end()) {
        rows_.fail(line, "no column is named " + in_quotes(query_.reward) + "; " +
                             suggestion(query_.reward, header_));
      }
      columns_[reward] = static_cast<std::size_t>(named - header_.begin());
    } else if (std::ranges::count_if(header_, is_reward) > 1) {
      rows_.fail(line, "several columns could be the reward; name one with --reward");
    }
  }

  /// With no header: from, to and probability, where that cannot be a matrix.
  std::size_t first_of_three_columns() {
    const std::vector<TableRows::Held>& head = rows_.head;
    const auto fits = [&](const auto& row) {
      return row.cells.size() == 3 && rows_.sheet.is_number(row.cells[2]);
    };
    auto first = std::ranges::find_if(head, [](const auto& row) { return row.cells.size() > 1; });
    if (first == head.end()) return none;
    const auto named = [&](const auto& row) {
      return fits(row) && !row.cells[1].empty() && !rows_.sheet.is_number(row.cells[1]);
    };
    const auto names = std::count_if(first, head.end(), named);
    const auto index = [&](std::size_t i) {
      return i < first->cells.size() ? read_index(canonical_name(first->cells[i])) : std::nullopt;
    };
    const bool counts_up = index(0) && index(0) < index(1) && index(1) < index(2);
    if (!std::all_of(first, head.end(), fits) ||
        (names == 0 && head.end() - first <= (counts_up ? 4 : 3))) {
      if (names > 1) {
        rows_.fail(
            first->line,
            "this looks like a list of transitions; name its columns from, to and probability");
      }
      return none;
    }
    if (first->cells == std::vector<std::string>{"0", "1", "2"} &&
        (names > 0 || head.end() - first > 4))
      ++first;  // pandas' header
    columns_ = {0, 1, 2, none, none, none};
    network_.notes.emplace_back(
        "with no header, the columns are taken as from, to and probability");
    return static_cast<std::size_t>(first - head.begin());
  }

  Network::Index choice_of(Node state, std::string_view name) {
    if (columns_[action] == none) return network_.only_choice(state);
    const Node number = network_.actions.insert(std::string(name));
    const Network::Index last = network_.states[state].last;
    if (last == 0) return network_.add_choice(state, name);
    if (network_.choices[last].action == number) return last;
    const auto key = [&](Node action_number) {
      return std::uint64_t{state} << 32U | action_number;
    };
    earlier_choices_.try_emplace(key(network_.choices[last].action), last);
    const auto found = earlier_choices_.find(key(number));
    return found != earlier_choices_.end() ? found->second : network_.add_choice(state, name);
  }

  /// A header that is repeated, a Total row, and lines of notes at the end.
  bool is_skipped(std::span<const std::string_view> cells, std::uint64_t line) {
    const auto cell = [&](Role role) {
      return columns_.at(role) < cells.size() ? cells[columns_.at(role)] : "";
    };
    if (!cell(from).empty() && !cell(to).empty()) {
      if (footer_line_ != 0)
        rows_.fail(footer_line_, "this row lacks a state; give both from and to");
      return !header_.empty() && cell(from) == header_[columns_[from]] &&
             cell(probability) == header_[columns_[probability]];
    }
    const bool footer =
        is_total(cells[0]) || (cells.size() == 1 && network_.find(cells[0]) == no_node);
    if (!footer) rows_.fail(line, "this row lacks a state; give both from and to");
    if (footer_line_ == 0) {
      network_.notes.push_back("line " + std::to_string(footer_line_ = line) +
                               " and any after it are no transitions, and are left out");
    }
    return true;
  }

  void add(std::span<const std::string_view> cells, std::uint64_t line) {
    if (is_skipped(cells, line)) return;
    if (cells.size() > width_) {
      rows_.fail(line,
                 "this row has " + std::to_string(cells.size()) + " cells for " +
                     std::to_string(width_) +
                     " columns; put quotes around a name or a number that holds the separator");
    }
    const auto cell = [&](Role role) {
      return columns_.at(role) < cells.size() ? cells[columns_.at(role)] : "";
    };
    if (cell(from) != last_name_) last_state_ = network_.named(last_name_ = cell(from));
    const Node target = network_.named(cell(to));
    add_labels(cell(labels));
    if (cell(probability).empty()) {
      blank_lines_.try_emplace(last_state_, line);
      return;
    }
    const LineReader& file = rows_.sheet.source();
    const Figure weight =
        network_.weight(rows_.sheet.number(cell(probability), "probability", line), file, line);
    const Network::Index link =
        network_.add_link(choice_of(last_state_, cell(action)), target, weight, line);
    if (link == 0 || cell(reward).empty()) return;
    network_.link_rewards[link] =
        network_.figure(rows_.sheet.number(cell(reward), "reward", line), file, line);
  }

  void add_labels(std::string_view text) {
    if (text.empty() || !splitter_.split(text, ' ')) return;
    for (const std::string_view label : splitter_.cells)
      network_.labels[std::string(label)].push_back(last_state_);
  }

  /// A slip in typing a name makes a new state or action, and the rows may still sum to 1.
  void note_near_names(const HashedStates<std::string>& names, const char* kind) {
    boost::unordered_flat_map<std::string, Node> seen;
    for (Node i = 0; i < std::min<std::size_t>(names.size(), 100'000); ++i) {
      std::string key = lower_case(names.state(i));
      std::erase_if(key, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
      if (key.ends_with('.')) key.pop_back();
      const auto [other, fresh] = seen.try_emplace(key, i);
      if (fresh || key.size() < 2) continue;
      network_.notes.push_back(in_quotes(names.state(other->second)) + " and " +
                               in_quotes(names.state(i)) + " are taken as two " + kind);
      return;
    }
  }

  TableRows& rows_;
  Network& network_;
  const Query& query_;
  std::vector<std::string> header_;
  std::array<std::size_t, 6> columns_{};
  std::size_t width_ = 3;
  std::string last_name_;
  Node last_state_ = 0;
  std::uint64_t footer_line_ = 0;
  std::map<Node, std::uint64_t> blank_lines_;
  CellSplitter splitter_;
  boost::unordered_flat_map<std::uint64_t, Network::Index> earlier_choices_;
};

}  // namespace probdp::detail
