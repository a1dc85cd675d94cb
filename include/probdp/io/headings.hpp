// The names that people give to the columns of a list of transitions.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "probdp/io/text.hpp"

namespace probdp::detail {

inline constexpr std::size_t no_column = std::string_view::npos;

/// "P(to | from)" is "P".
inline std::string_view before_brackets(std::string_view heading) {
  return heading.substr(0, heading.find_first_of("([", 1));
}

inline bool is_of_word(char c) {
  return is_ascii_letter(c) || is_digit(c) || c == '\'' || !is_ascii({&c, 1});
}

/// In lower case, with only its letters and digits, and nothing in brackets.
inline std::string heading_key(std::string_view heading) {
  std::string key = lower_case(before_brackets(heading));
  std::erase_if(key, [](char c) { return !is_of_word(c); });
  return key;
}

/// A quick test that spares the numbers of a wide matrix all others.
inline bool has_letters(std::string_view cell) {
  return std::ranges::any_of(cell,
                             [](char c) { return is_ascii_letter(c) && c != 'e' && c != 'E'; });
}

/// The place of a heading in `names`, which have a space on each side; `npos` if it is not there.
inline std::size_t rank_in(std::string_view names, std::string_view heading) {
  if (!has_letters(heading)) return std::string_view::npos;
  return names.find(' ' + heading_key(heading) + ' ');
}

inline bool is_named(std::string_view heading, std::string_view names) {
  return rank_in(names, heading) != std::string_view::npos;
}

/// "From_Dry", "from dry" and "FromDry" each have two.
inline std::vector<std::string_view> words_of(std::string_view text) {
  const auto is_hump = [&](std::size_t i) {
    return text[i - 1] >= 'a' && text[i - 1] <= 'z' && text[i] >= 'A' && text[i] <= 'Z';
  };
  std::vector<std::string_view> words;
  for (std::size_t first = 0, last = 0; first < text.size(); first = last) {
    last = first + 1;
    if (!is_of_word(text[first])) continue;
    while (last < text.size() && is_of_word(text[last]) && !is_hump(last)) ++last;
    words.push_back(text.substr(first, last - first));
  }
  return words;
}

/// Whether its first or its last word is among `names`.
inline bool has_outer_word(std::string_view heading, std::string_view names) {
  const std::vector<std::string_view> words = words_of(before_brackets(heading));
  return !words.empty() && (is_named(words.front(), names) || is_named(words.back(), names));
}

/// "Dry" of "From_Dry" or "Dry from"; empty if the name does not have that word.
inline std::string_view without_word(std::string_view name, std::string_view word) {
  const std::vector<std::string_view> words = words_of(name);
  if (words.empty()) return {};
  if (is_named(words.front(), word) && words.front().begin() == name.begin()) {
    name.remove_prefix(words.front().size());
    name.remove_prefix(std::min(name.find_first_not_of(" _.:->"), name.size()));
    return name;
  }
  if (!is_named(words.back(), word) || words.back().end() != name.end()) return {};
  name.remove_suffix(words.back().size());
  return name.substr(0, name.find_last_not_of(" _.:-") + 1);
}

inline bool is_total(std::string_view heading) {
  return heading_key(heading).starts_with("tota") ||
         is_named(heading,
                  " sum rowtotal rowsum rowsums columntotal colsum grandtotal all check summe "
                  "gesamt ");
}

/// What a column holds.
struct Role {
  /// Whole headings, the likeliest first.
  std::string_view names;
  /// Failing those, a longer heading may begin or end with one of these.
  std::string_view words = {};
};

namespace role {

inline constexpr Role from{
    " from fromstate statefrom idstatefrom source sourcestate src origin currentstate current "
    "startstate fromnode t0 var1 state start s i row ",
    " from "};
inline constexpr Role to{
    " to tostate stateto idstateto nextstate target targetstate dst dest destination "
    "destinationstate next successor endstate tonode t1 var2 end s' sprime j col column ",
    " to "};
inline constexpr Role probability{
    " probability prob transitionprobability transitionprob probabilities probs chance p pr "
    "percent percentage pct weight share count counts freq frequency n value transitioncount "
    "transitions occurrences ",
    " probability probabilities prob chance "};
inline constexpr Role action{" action actions idaction choice decision act move a "};
inline constexpr Role reward{" reward rewards cost costs payoff r "};
inline constexpr Role labels{" fromlabels "};
inline constexpr Role done{" done dones terminated terminal isdone isterminal isterminated "};

inline constexpr std::array all{from, to, probability, action, reward, labels, done};

}  // namespace role

inline bool has_usual_name(std::string_view heading) {
  return std::ranges::any_of(role::all, [&](Role role) { return is_named(heading, role.names); });
}

/// Whether a cell that may be anything looks like a heading. One letter shows too little.
inline bool is_heading(std::string_view cell) {
  constexpr std::size_t longest = 60;
  if (cell.size() < 2 || cell.size() > longest || !has_letters(cell)) return false;
  const bool holds_other_cells = cell.find_first_of(",;|\t") != std::string_view::npos;
  return has_usual_name(cell) || (!holds_other_cells && has_outer_word(cell, " from to "));
}

class Header {
 public:
  template <class Text>
  explicit Header(const std::vector<Text>& its_cells) : cells(its_cells.begin(), its_cells.end()) {}

  std::vector<std::string> cells;

  /// The column with the likeliest of the role's whole names.
  std::size_t by_name(Role role) const {
    const auto rank = [&](const std::string& cell) { return rank_in(role.names, cell); };
    const auto best = std::ranges::min_element(cells, {}, rank);
    const bool is_found = best != cells.end() && rank(*best) != std::string_view::npos;
    return is_found ? static_cast<std::size_t>(best - cells.begin()) : no_column;
  }

  /// The columns that have one of the role's words, and no usual name.
  std::vector<std::size_t> by_word(Role role) const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < cells.size() && !role.words.empty(); ++i) {
      if (!has_letters(cells[i])) continue;
      if ((has_outer_word(cells[i], role.words) || has_joined_ending(cells[i], role)) &&
          !has_usual_name(cells[i])) {
        found.push_back(i);
      }
    }
    return found;
  }

  std::size_t find(Role role) const {
    if (const std::size_t named = by_name(role); named != no_column) return named;
    const std::vector<std::size_t> worded = by_word(role);
    return worded.size() == 1 ? worded[0] : no_column;
  }

  /// A column named only % holds them too.
  std::size_t find_probability() const {
    const std::size_t found = find(role::probability);
    const auto percent = std::ranges::find(cells, "%");
    if (found != no_column || percent == cells.end()) return found;
    return static_cast<std::size_t>(percent - cells.begin());
  }

  struct States {
    std::size_t from;
    std::size_t to;
  };

  /// Nothing unless it has both. A pair such as page_from and page_to goes before a lone "source",
  /// and before "start" and "end", which are as often times.
  std::optional<States> find_states() const {
    const std::size_t named_to = by_name(role::to);
    if (named_to == no_column || is_named(cells[named_to], " end ")) {
      const std::vector<std::size_t> from = by_word(role::from);
      const std::vector<std::size_t> to = by_word(role::to);
      if (from.size() == 1 && to.size() == 1 && from != to) return States{from[0], to[0]};
    }
    States states{find(role::from), find(role::to)};
    const std::size_t previous = by_name({" previousstate prevstate previous prev laststate "});
    if (states.to == no_column && previous != no_column)
      states = {previous, by_name({" currentstate current newstate state "})};
    if (states.from == no_column || states.to == no_column || states.from == states.to)
      return std::nullopt;
    return states;
  }

 private:
  /// As "pagefrom" has. Many words end in "to", so "pageto" counts only beside that.
  bool has_joined_ending(const std::string& heading, Role role) const {
    std::string key = heading_key(heading);
    if (role.words == role::from.words) return key.ends_with("from");
    if (role.words == role::probability.words) return key.ends_with("probability");
    return key.ends_with("to") &&
           std::ranges::count(cells, key.replace(key.size() - 2, 2, "from"), heading_key) != 0;
  }
};

}  // namespace probdp::detail
