// Draws charts as UTF-8 text, with no colour.
#pragma once

#include "probdp/picture/layout.hpp"

namespace probdp::detail {

inline constexpr std::size_t most_text_bars = 40;
inline constexpr std::size_t most_text_cells = 36;

inline void add_line(std::string& text, const std::string& line) {
  const std::size_t end = line.find_last_not_of(' ');
  if (end != std::string::npos) text += printable(line.substr(0, end + 1)) + '\n';
}

inline std::string draw_text(const BarChart& chart, const Labels& labels) {
  constexpr double width = 40;
  std::size_t names = character_count(printable(chart.key, 24));
  for (const auto& bar : chart.bars)
    names = std::max(names, character_count(printable(bar.name, 24)));
  std::string text;
  add_line(text, labels.title);
  add_line(text, padded(printable(chart.key, 24), names + 1) + labels.quantity);
  for (const auto& [name, value] : chart.bars) {
    std::string line = padded(printable(name, 24), names + 1);
    const long from = std::lround(width * chart.share(std::min(value, 0.0)));
    const long to = std::lround(width * chart.share(std::max(value, 0.0)));
    for (long i = 0; i < to && !std::isnan(value); ++i) line += i < from ? " " : "█";
    add_line(text, line + (to > 0 ? " " : "") + short_number(value));
  }
  add_line(text, chart.note);
  return text;
}

inline constexpr std::array<std::string_view, 5> shades{"··", "░░", "▒▒", "▓▓", "██"};

/// Two characters for each action: its initial if all initials differ, else its place.
inline std::vector<std::string> action_symbols(const std::vector<std::string>& actions) {
  std::vector<std::string> symbols;
  symbols.reserve(actions.size());
  for (const std::string& action : actions) symbols.push_back(printable(action.substr(0, 1)) + ' ');
  if (std::set(symbols.begin(), symbols.end()).size() == symbols.size()) return symbols;
  for (std::size_t i = 0; i < symbols.size(); ++i)
    symbols[i] = i < 99 ? padded(std::to_string(i + 1), 2) : "+ ";
  return symbols;
}

inline std::string draw_text(const MapChart& chart, const Labels& labels) {
  const std::vector<std::string> symbols = action_symbols(chart.actions);
  const auto symbol = [&](std::optional<double> x) -> std::string_view {
    if (!x || std::isnan(*x)) return "  ";
    if (!symbols.empty()) return symbols[static_cast<std::size_t>(*x)];
    if (std::isinf(*x)) return *x > 0 ? "+∞" : "-∞";
    return shades.at(std::min(static_cast<std::size_t>(chart.share(*x) * 5), shades.size() - 1));
  };
  const bool flat = chart.down.name.empty();
  const std::size_t margin =
      flat
          ? 0
          : std::max(chart.down.label(0).size(), chart.down.label(chart.down.count - 1).size()) + 1;
  std::string text;
  add_line(text, labels.title);
  add_line(text, (flat ? "" : chart.down.name + " down, ") + chart.across.name + " across");
  std::string line;
  for (std::size_t col = 0; col < chart.across.count; ++col) {
    if (line.size() <= margin + 2 * col)
      line = padded(line, margin + 2 * col) + chart.across.label(col) + ' ';
  }
  add_line(text, line);
  for (std::size_t row = 0; row < chart.down.count; ++row) {
    line = flat ? "" : padded(chart.down.label(row), margin);
    for (std::size_t col = 0; col < chart.across.count; ++col)
      line += symbol(chart.cells[row * chart.across.count + col]);
    add_line(text, line);
  }
  line = symbols.empty() && !labels.quantity.empty() ? labels.quantity + ": " : "";
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const std::string short_form(trimmed(symbols[i]));
    if (short_form != chart.actions[i]) line += short_form + " = " + chart.actions[i] + "  ";
  }
  for (std::size_t i = 0; symbols.empty() && chart.low < chart.high && i < shades.size(); ++i) {
    line += short_number(chart.value_at(static_cast<double>(i) / 5)) + ' ' +
            std::string(shades.at(i)) + ' ';
  }
  if (symbols.empty()) line += short_number(chart.high);
  add_line(text, line);
  add_line(text, chart.note);
  return text;
}

}  // namespace probdp::detail
