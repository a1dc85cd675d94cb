// Prints replies and the catalog, as text unless JSON is asked for.
#pragma once

#include <iostream>

#include "probdp/command/json_output.hpp"
#include "probdp/platform/platform.hpp"

namespace probdp::detail {

/// Goes over the rows twice, first for the widths of the columns.
inline void print_table(const Reply& reply, const Settings& settings) {
  const TableView& table = reply.table;
  const auto number_at = [&](std::size_t i) { return entry_value_text(table.number(i), settings); };
  std::size_t key_width = reply.headings[0].size();
  std::size_t number_width = reply.headings[1].size();
  bool actions = false;
  for (std::size_t i = 0; i < table.size; ++i) {
    key_width = std::max(key_width, character_count(table.key(i)));
    if (table.action) number_width = std::max(number_width, number_at(i).size());
    actions = actions || !table.action_at(i).empty();
  }
  const auto line = [&](const std::string& key, const std::string& number,
                        const std::string& action) {
    std::cout << padded(printable(key), key_width + 2) +
                     padded(number, action.empty() ? 0 : number_width + 2) + printable(action) +
                     '\n';
  };
  std::cout << '\n';
  line(reply.headings[0], reply.headings[1], actions ? "action" : "");
  for (std::size_t i = 0; i < table.size && std::cout; ++i)
    line(table.key(i), number_at(i), table.action_at(i));
}

using TextRow = std::vector<std::string>;

/// Prints `count` rows that `row_at` makes, twice each, in columns. Those that pass the width of
/// the terminal follow in further blocks, each of which has the first column again.
inline void print_columns(std::size_t count, const std::function<TextRow(std::size_t)>& row_at) {
  constexpr std::size_t gap = 2;
  std::vector<std::size_t> widths(row_at(0).size());
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t column = 0; const std::string& cell : row_at(i)) {
      widths[column] = std::max(widths[column], character_count(cell) + gap);
      ++column;
    }
  }
  const std::size_t room = terminal_columns() + gap;
  for (std::size_t first = 1, last = 1; first < widths.size(); first = last) {
    std::size_t used = widths[0] + widths[last++];
    while (last < widths.size() && used + widths[last] <= room) used += widths[last++];
    if (first > 1) std::cout << '\n';
    for (std::size_t i = 0; i < count && std::cout; ++i) {
      const TextRow row = row_at(i);
      std::string line = padded(printable(row[0]), widths[0]);
      for (std::size_t column = first; column < last; ++column)
        line += padded(printable(row[column]), widths[column]);
      std::cout << line.erase(line.find_last_not_of(' ') + 1) << '\n';
    }
  }
}

/// Doubles have six digits here, so that several states fit side by side.
inline void print_course(const Course& course, const Settings& settings) {
  constexpr long digits = 6;
  std::cout << "\nThe chance of each state after each step:\n\n";
  print_columns(course.steps + 2, [&](std::size_t line) {
    TextRow row{line == 0 ? "step" : std::to_string(line - 1)};
    for (std::size_t state = 0; state < course.states.size(); ++state) {
      if (line == 0) {
        row.push_back(course.states[state]);
        continue;
      }
      const Answer chance = course.chance(line - 1, state);
      const bool is_double = settings.inexact() && settings.digits == 0;
      row.push_back(is_double ? decimal(as_estimate(chance).value, digits)
                              : entry_value_text(chance, settings));
    }
    return row;
  });
}

inline void print_classes(const std::vector<ClosedClass>& classes, const Settings& settings) {
  std::cout
      << "\nThe chain has " << classes.size()
      << " closed classes. A run that enters one stays there, with these shares of its time.\n";
  for (std::size_t number = 1; const auto& [chance, shares] : classes) {
    std::cout << "\nclass " << number++ << ", entered with chance "
              << entry_value_text(chance, settings) << '\n';
    std::size_t width = 0;
    for (const auto& [state, part] : shares) width = std::max(width, character_count(state));
    for (const auto& [state, part] : shares) {
      std::cout << "  " << padded(printable(state), width + 2) << entry_value_text(part, settings)
                << '\n';
    }
  }
}

inline void print_policy(const TableView& policy) {
  constexpr std::size_t most = 20;
  for (std::size_t i = 0; i < std::min(policy.size, most); ++i) {
    field(std::cout, i == 0 ? "policy" : "")
        << printable(policy.key(i) + ": " + policy.action(i)) << '\n';
  }
  if (policy.size > most)
    field(std::cout, "") << "and " << policy.size - most << " more, which --table lists\n";
}

/// A field whose words wrap at 100 columns.
inline void print_wrapped(const std::string& label, const std::vector<std::string>& words) {
  field(std::cout, label);
  for (std::size_t column = 0; const std::string& word : words) {
    if (column > 0 && column + 1 + word.size() > 88) {
      field(std::cout << '\n', "");
      column = 0;
    }
    std::cout << (column > 0 ? " " : "") << printable(word);
    column += word.size() + (column > 0 ? 1 : 0);
  }
  std::cout << '\n';
}

inline void print_note(std::string_view note) { std::cerr << "note: " << note << '\n'; }

inline void print_notes(std::span<const std::string> notes) {
  std::ranges::for_each(notes, print_note);
}

/// To standard error.
inline void print_warnings(const Reply& reply) {
  const auto& [value, lower, upper] = reply.number;
  if (lower != upper && (lower == "-inf" || upper == "inf")) {
    print_note(
        "no finite bound follows for this value; with --negligible, also give --value-range");
  } else if (!reply.tight) {
    print_note("the bounds are wider than was asked; trust only the digits that they share");
  }
  print_notes(reply.notes);
  if (!reply.policy_is_proven) {
    print_note(
        "the policy used is best only to within the bounds of its mean: proving more would take "
        "too long, or --negligible cut the model short. A rival policy could give a very different "
        "answer, so the bounds are not tight; --exact settles it");
  }
}

inline void print_reply(const Reply& reply, const Settings& settings, const std::string& picture) {
  const auto& [value, lower, upper] = reply.number;
  print_warnings(reply);
  if (settings.json) return print_json(reply, settings);
  if (!value.empty()) field(std::cout, "value") << value << '\n';
  if (!lower.empty()) {
    field(std::cout, reply.simulation ? "probably in" : "bounds")
        << '[' << lower << ", " << upper << "]\n";
  }
  field(std::cout, "method") << reply.method;
  if (reply.simulation) {
    std::cout << ", " << reply.simulation->runs << " runs, about 99.9% confidence\n";
  } else {
    std::cout << ", on " << count_of(reply.states, "state") << '\n';
  }
  if (!reply.path.empty()) print_wrapped("path", reply.path);
  if (reply.policy && !settings.table) print_policy(*reply.policy);
  if (!reply.remark.empty()) std::cout << '\n' << reply.remark << '\n';
  if (!picture.empty()) std::cout << '\n' << picture;
  if (!reply.headings[0].empty()) print_table(reply, settings);
  if (reply.course && settings.table) print_course(*reply.course, settings);
  if (!reply.classes.empty()) print_classes(reply.classes, settings);
  if (reply.trace.empty()) return;
  std::cout << '\n';
  for (const std::string& line : reply.trace) std::cout << printable(line) << '\n';
  if (!value.empty()) std::cout << "value = " << value << '\n';
}

inline void print_lesson(const CatalogEntry& entry, bool as_json) {
  const auto& [pattern, state, recurrence, cost, page, source] = entry.lesson;
  const std::vector<std::pair<std::string, std::string>> parts{
      {"question", entry.question},
      {"pattern", pattern},
      {"state", state},
      {"recurrence", recurrence},
      {"cost", cost},
      {"page", "docs/patterns/" + page + ".md"}};
  Json json{{"name", entry.name}};
  for (const auto& [label, text] : parts) {
    json[label] = text;
    std::istringstream words(text);
    if (!as_json) print_wrapped(label, {std::istream_iterator<std::string>(words), {}});
  }
  json["source"] = source;
  as_json ? print_json(json) : void(std::cout << '\n' << source);
}

inline void print_catalog(const std::vector<CatalogEntry>& problems, bool json) {
  Json entries = Json::array();
  for (const CatalogEntry& entry : problems) {
    Json listed{{"name", entry.name}, {"question", entry.question}};
    std::string flags;
    for (const Parameter& parameter : entry.parameters) {
      listed["parameters"].push_back(parameter.name);
      flags += parameter.fallback.empty() ? " --" + parameter.name : " [--" + parameter.name + "]";
    }
    entries.push_back(listed);
    if (json) continue;
    std::cout << entry.name << flags << "\n    " << entry.question << '\n';
  }
  if (json) print_json({{"problems", entries}});
}

}  // namespace probdp::detail
