// Prints a reply's table as CSV that is safe to open in a spreadsheet.
#pragma once

#include <iostream>

#include "probdp/command/reply.hpp"
#include "probdp/io/headings.hpp"

namespace probdp::detail {

/// Whether a spreadsheet shows it as it is written. It takes much else for a formula, a number, a
/// date or a truth value: =A1, 007, 1/2, (3), Mar 1 and TRUE.
inline bool survives_spreadsheet(std::string_view text) {
  constexpr std::size_t exact_digits = 15;
  if (text.empty()) return true;
  if (read_index(text)) return text.size() <= exact_digits && (text[0] != '0' || text.size() == 1);
  if (text[0] == '(') return text.find(", ") != std::string_view::npos;  // a state's coordinates
  const bool has_digit = std::ranges::any_of(text, is_digit);
  const bool is_wide_sign = text.starts_with("\xEF\xBC");  // such as the = of East Asian fonts
  if (!is_ascii(text.substr(0, 1))) return !has_digit && !is_wide_sign;
  const bool may_be_date =
      has_digit && is_named(text.substr(0, 3), " jan feb mar apr may jun jul aug sep oct nov dec ");
  return is_ascii_letter(text[0]) && !may_be_date && !is_named(text, " true false ");
}

/// An apostrophe in front is a spreadsheet's mark for text.
inline std::string text_cell(std::string_view name) {
  const std::string text = printable(name);
  const std::string marked = survives_spreadsheet(text) ? text : '\'' + text;
  const bool is_bare =
      std::ranges::all_of(marked, [](char c) { return is_of_word(c) || c == '_'; });
  return is_bare ? marked : '"' + replaced(marked, "\"", "\"\"") + '"';
}

inline std::string number_cell(const std::string& number) {
  return number == "-inf" || number.find('/') != std::string::npos ? text_cell(number) : number;
}

inline std::string number_headings(const std::string& quantity, const Settings& settings) {
  if (settings.inexact()) return quantity + ",lower,upper";
  return settings.problem.arithmetic.prime != 0 ? quantity : quantity + ",exact";
}

/// A fraction would become a date, so it stands as text beside its decimal.
inline std::string number_cells(const AnswerText& number, const Settings& settings) {
  const auto& [value, lower, upper] = number;
  if (settings.inexact())
    return number_cell(value) + ',' + number_cell(lower) + ',' + number_cell(upper);
  if (settings.problem.arithmetic.prime != 0) return number_cell(value);
  const std::string near =
      value.ends_with("inf")
          ? value
          : shortest_decimal(Wide(Rational(value), bits_for_fractions, MPFR_RNDN));
  return number_cell(near) + ',' + text_cell(value);
}

inline void print_csv(const Course& course, const Settings& settings) {
  std::cout << "step,state," << number_headings("chance", settings) << '\n';
  for (std::size_t step = 0; step <= course.steps && std::cout; ++step) {
    for (std::size_t state = 0; state < course.states.size(); ++state) {
      std::cout << step << ',' << text_cell(course.states[state]) << ','
                << number_cells(text_of(course.chance(step, state), settings), settings) << '\n';
    }
  }
}

/// A time course takes the place of the table, which is its last step.
inline void print_csv(const Reply& reply, const Settings& settings) {
  if (reply.headings[0].empty()) throw Error("this answer has no table; leave out --csv");
  if (reply.course) return print_csv(*reply.course, settings);
  const TableView& table = reply.table;
  const bool has_names = reply.headings[0] == "state";
  const bool has_actions =
      std::ranges::any_of(std::views::iota(std::size_t{0}, table.size),
                          [&](std::size_t i) { return !table.action_at(i).empty(); });
  std::cout << text_cell(reply.headings[0]) << ',' << number_headings(reply.headings[1], settings)
            << (has_actions ? ",action\n" : "\n");
  for (std::size_t i = 0; i < table.size && std::cout; ++i) {
    const std::string key = table.key(i);
    const bool is_number = !has_names && NumeralScanner(key).try_scan();
    std::cout << (is_number ? number_cell(key) : text_cell(key)) << ','
              << number_cells(text_of(as_shown(table.number(i)), settings), settings)
              << (has_actions ? ',' + text_cell(table.action_at(i)) : "") << '\n';
  }
}

}  // namespace probdp::detail
