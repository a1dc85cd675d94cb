// Draws charts as UTF-8 text, with no colour.
#pragma once

#include "probdp/picture/bar_chart.hpp"
#include "probdp/picture/line_chart.hpp"
#include "probdp/picture/map_chart.hpp"

namespace probdp::detail {

inline constexpr std::size_t most_text_bars = 50;
inline constexpr std::size_t most_text_rows = 40;
/// Into which ticks cut the scale of the values, at most.
inline constexpr double text_parts = 6;

/// In at most `width` characters, with the dots that mark a cut.
inline std::string fitted_text(std::string_view text, std::size_t width) {
  const std::string shown = printable(text, width);
  return character_count(shown) <= width ? shown : printable(text, width - 3);
}

/// Lines of at most so many characters.
class Page {
 public:
  explicit Page(std::size_t its_width) : width(its_width) {}

  std::size_t width;
  std::string text;

  /// One that is blank is left out.
  void add(const std::string& line) {
    const std::size_t end = line.find_last_not_of(' ');
    if (end != std::string::npos) text += fitted_text(line.substr(0, end + 1), width) + '\n';
  }

  /// As many to a line as fit.
  void add_items(const std::vector<std::string>& items, std::string_view gap) {
    std::string line;
    for (const std::string& item : items) {
      if (character_count(line) + gap.size() + character_count(item) > width)
        add(std::exchange(line, ""));
      line.append(line.empty() ? "" : gap).append(item);
    }
    add(line);
  }

  void add_words(std::string_view sentence) {
    std::vector<std::string> words;
    for (std::size_t end = 0; !sentence.empty(); sentence.remove_prefix(end)) {
      words.emplace_back(sentence.substr(0, sentence.find(' ')));
      end = std::min(words.back().size() + 1, sentence.size());
    }
    add_items(words, " ");
  }
};

inline std::string right_aligned(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, character_count(text)), ' ') + text;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

inline std::string draw_text(const BarChart& chart, const Labels& labels, std::size_t columns) {
  constexpr std::size_t longest_bar = 40;
  const auto name_of = [&](const std::string& name) {
    return fitted_text(name, std::min(longest_name, columns / 3));
  };
  std::size_t names = character_count(name_of(chart.key));
  std::size_t numbers = 0;
  for (const auto& [name, value] : chart.bars) {
    names = std::max(names, character_count(name_of(name)));
    if (value) numbers = std::max(numbers, short_number(*value).size());
  }
  const auto room = static_cast<double>(std::min(longest_bar, columns - names - numbers - 2));
  const auto place = [&](double x) {
    return static_cast<std::size_t>(std::lround(room * chart.scale.share(x)));
  };
  Page page(columns);
  page.add_words(labels.title);
  page.add(padded(name_of(chart.key), names + 1) + labels.quantity);
  for (const auto& [name, value] : chart.bars) {
    std::string line = padded(name_of(name), names + 1);
    if (value && !std::isnan(*value)) {
      const std::size_t from = place(std::min(*value, 0.0));
      const std::size_t to = place(std::max(*value, 0.0));
      line.append(from, ' ').append(repeated("█", to - from)).append(to > 0 ? " " : "");
    }
    page.add(value ? line + short_number(*value) : line);
  }
  page.add_words(chart.note);
  return page.text;
}

/// The plot of a line chart, as rows of characters from the top down.
inline std::vector<std::string> plot_lines(const LineChart& chart, std::size_t rows,
                                           std::size_t columns, std::string_view symbols) {
  std::vector<std::string> plot(rows, std::string(columns, ' '));
  const auto place = [&](const std::pair<double, double>& point) {
    return std::pair(chart.across.share(point.first) * static_cast<double>(columns - 1),
                     (1 - chart.up.share(point.second)) * static_cast<double>(rows - 1));
  };
  for (std::size_t i = 0; const Curve& curve : chart.curves) {
    const char symbol = symbols[i++ % symbols.size()];
    for_each_stretch(curve, [&](const auto& stretch) {
      for (auto from = place(stretch[0]); const auto& point : stretch) {
        const auto to = place(point);
        const long steps =
            1 + std::lround(std::abs(to.first - from.first) + std::abs(to.second - from.second));
        for (long step = 1; step <= steps; ++step) {
          const auto between = [&](double a, double b) {
            const double part = static_cast<double>(step) / static_cast<double>(steps);
            return static_cast<std::size_t>(std::lround(std::lerp(a, b, part)));
          };
          plot[between(from.second, to.second)][between(from.first, to.first)] = symbol;
        }
        from = to;
      }
    });
  }
  return plot;
}

inline std::string draw_text(const LineChart& chart, const Labels& labels, std::size_t columns) {
  constexpr std::string_view symbols = "*o+x#@%=&~^$";
  constexpr std::size_t widest = 72;
  constexpr double about_rows = 15;
  const std::vector<double> ticks = chart.up.ticks(text_parts);
  const auto parts = static_cast<double>(std::max<std::size_t>(ticks.size(), 2) - 1);
  const auto rows = static_cast<std::size_t>(parts * std::round(about_rows / parts)) + 1;
  std::vector<std::string> names(rows);
  std::size_t margin = 0;
  for (const double tick : ticks) {
    const double row = (1 - chart.up.share(tick)) * static_cast<double>(rows - 1);
    names[static_cast<std::size_t>(std::lround(row))] = tick_text(tick);
    margin = std::max(margin, tick_text(tick).size());
  }
  const std::size_t width = std::min(widest, columns - margin - 2);

  Page page(columns);
  page.add_words(labels.title);
  page.add(labels.quantity);
  const std::vector<std::string> plot = plot_lines(chart, rows, width, symbols);
  for (std::size_t row = 0; row < rows; ++row) {
    page.add(right_aligned(names[row], margin).append(names[row].empty() ? " │" : " ┤") +
             plot[row]);
  }

  std::vector<std::string> rule(width, "─");
  std::string keys;
  constexpr double columns_per_tick = 8;
  for (const double tick :
       chart.across.ticks(static_cast<double>(width) / columns_per_tick, chart.least_step_across)) {
    const auto at = static_cast<std::size_t>(
        std::lround(chart.across.share(tick) * static_cast<double>(width - 1)));
    const std::string key = tick_text(tick);
    const std::size_t centre = margin + 2 + at;
    const std::size_t from =
        std::min(centre - std::min(centre, key.size() / 2), columns - key.size());
    if (!keys.empty() && from <= keys.size()) continue;
    rule[at] = "┬";
    keys = padded(keys, from).append(key);
  }
  page.add(std::accumulate(rule.begin(), rule.end(), std::string(margin, ' ') + " └"));
  page.add(keys);
  page.add(right_aligned(chart.key, margin + 2 + (width + character_count(chart.key)) / 2));
  std::vector<std::string> legend;
  for (std::size_t i = 0; i < chart.curves.size(); ++i) {
    if (!chart.curves[i].name.empty())
      legend.push_back(std::string{symbols[i % symbols.size()], ' '} + chart.curves[i].name);
  }
  page.add_items(legend, "   ");
  page.add_words(chart.note);
  return page.text;
}

/// Shades for the values of a heat map, which change at round numbers.
class Shading {
 public:
  explicit Shading(const Scale& scale) : edges_(scale.ticks(shades.size())) {
    std::erase_if(edges_, [&](double edge) { return edge <= scale.low || edge >= scale.high; });
    edges_.resize(std::min(edges_.size(), shades.size() - 1));
    if (edges_.empty() && scale.high > scale.low) edges_.push_back(scale.value_at(0.5));
  }

  std::string cell(std::optional<double> x, std::size_t width) const {
    if (!x || std::isnan(*x)) return padded("", width);
    if (std::isinf(*x)) return right_aligned(*x > 0 ? "+∞" : "-∞", width);
    return repeated(
        shade(static_cast<std::size_t>(std::ranges::upper_bound(edges_, *x) - edges_.begin())),
        width);
  }

  /// From the lowest shade to the highest, with the numbers between them.
  std::vector<std::string> legend() const {
    std::vector<std::string> items{repeated(shade(0), 2)};
    for (std::size_t i = 0; i < edges_.size(); ++i)
      items.push_back(tick_text(edges_[i]).append(" ") + repeated(shade(i + 1), 2));
    return items;
  }

 private:
  static constexpr std::array<std::string_view, 5> shades{"·", "░", "▒", "▓", "█"};

  std::string_view shade(std::size_t band) const {
    return shades.at(band * (shades.size() - 1) / std::max<std::size_t>(edges_.size(), 1));
  }

  std::vector<double> edges_;
};

/// Labels every column. Labels that are too long for their cells are written downward.
inline void add_column_labels(Page& page, const MapAxis& axis, std::size_t margin,
                              std::size_t width) {
  const std::size_t longest = axis.longest_label();
  const bool is_stacked = longest >= width;
  for (std::size_t level = 0; level < (is_stacked ? longest : 1); ++level) {
    std::string line(margin, ' ');
    for (std::size_t column = 0; column < axis.count(); ++column) {
      const std::string label = axis.label(column);
      line += right_aligned(
          is_stacked ? characters_of(right_aligned(label, longest))[level] : label, width);
    }
    page.add(line);
  }
}

inline std::size_t margin_of(const MapChart& chart) {
  return chart.down.name.empty() ? 0 : chart.down.longest_label() + 1;
}

/// The least that a cell needs: a space and its symbol, or two shades.
inline std::size_t least_cell_width(const MapChart& chart) {
  return chart.actions.empty() ? 2 : chart.longest_cell_text() + 1;
}

inline std::string draw_text(const MapChart& chart, const Labels& labels, std::size_t columns) {
  const std::size_t margin = margin_of(chart);
  const std::size_t room = (columns - margin) / chart.across.count();
  const bool is_small =
      chart.cells.size() <= most_cells_with_values && chart.longest_cell_text() < room;
  const bool shows_text = is_small || !chart.actions.empty();
  std::size_t width = shows_text ? chart.longest_cell_text() + 1 : least_cell_width(chart);
  if (chart.across.longest_label() < room)
    width = std::max(width, chart.across.longest_label() + 1);

  Page page(columns);
  page.add_words(labels.title);
  const std::string quantity = is_small && chart.actions.empty() ? labels.quantity : "";
  page.add_words((quantity.empty() ? "" : quantity + ": ") +
                 (margin == 0 ? "" : chart.down.name + " down, ") + chart.across.name + " across");
  add_column_labels(page, chart.across, margin, width);
  const Shading shading(chart.scale);
  for (std::size_t row = 0, i = 0; row < chart.down.count(); ++row) {
    std::string line = margin == 0 ? "" : right_aligned(chart.down.label(row), margin - 1) + ' ';
    for (std::size_t column = 0; column < chart.across.count(); ++column, ++i) {
      line += shows_text ? right_aligned(chart.cell_text(i), width)
                         : shading.cell(chart.cells[i], width);
    }
    page.add(line);
  }
  std::vector<std::string> legend;
  for (std::size_t i = 0; i < chart.actions.size(); ++i) {
    if (chart.symbols[i] != chart.actions[i])
      legend.push_back(chart.symbols[i] + " = " + chart.actions[i]);
  }
  if (!shows_text) {
    legend = shading.legend();
    legend.insert(legend.begin(),
                  (labels.quantity.empty() ? "from " : labels.quantity + ": from ") +
                      short_number(chart.scale.low));
    legend.push_back("to " + short_number(chart.scale.high));
  }
  page.add_items(legend, shows_text ? "  " : " ");
  page.add_words(chart.note);
  return page.text;
}

/// With as many cells across as so many columns hold.
inline MapChart lay_out_text_map(const Marks& marks, const Labels& labels, std::size_t columns) {
  for (std::size_t most = columns / 2;;) {
    MapChart chart = lay_out_map(marks, labels, most_text_rows, most);
    most = std::max<std::size_t>((columns - margin_of(chart)) / least_cell_width(chart), 2);
    if (chart.across.count() <= most) return chart;
  }
}

}  // namespace probdp::detail
