// Draws charts as SVG.
#pragma once

#include "probdp/picture/layout.hpp"

namespace probdp::detail {

inline constexpr std::size_t most_svg_bars = 200;
inline constexpr std::size_t most_svg_cells = 128;

class Svg {
 public:
  static constexpr double left = 80;
  static constexpr double top = 48;
  static constexpr double side = 512;    // of the plot, at most
  static constexpr double letter = 7.5;  // a typical width

  void box(double x, double y, double width, double height, const std::string& colour) {
    body_ += "<rect" + number("x", x) + number("y", y) + number("width", width) +
             number("height", height) + " fill=\"" + colour + "\"/>\n";
  }

  /// `anchor` is start, middle or end; `turn` is in degrees.
  void text(double x, double y, std::string_view words, std::string_view anchor = "middle",
            int turn = 0, int size = 12) {
    if (words.empty()) return;
    const std::string shown = printable(words, 120);
    body_ += "<text transform=\"translate(" + decimal(x, 6) + " " + decimal(y, 6) + ") rotate(" +
             std::to_string(turn) + ")\" text-anchor=\"" + std::string(anchor) + "\"" +
             number("font-size", size) + ">" +
             replaced(replaced(replaced(shown, "&", "&amp;"), "<", "&lt;"), ">", "&gt;") +
             "</text>\n";
    if (anchor != "start") return;
    width_ =
        std::max(width_, x + static_cast<double>(character_count(shown)) * letter * size / 13 + 16);
  }

  std::string finish(const Labels& labels, const std::string& note, double width, double height) {
    text(16, 26, labels.title, "start", 0, 15);
    text(16, height + 4, note, "start");
    const std::string size = number("width", std::ceil(std::max(width, width_))) +
                             number("height", std::ceil(height + 16));
    return "<svg xmlns=\"http://www.w3.org/2000/svg\"" + size +
           " font-family=\"sans-serif\" shape-rendering=\"crispEdges\">\n<rect" + size +
           " fill=\"white\"/>\n" + body_ + "</svg>\n";
  }

 private:
  static std::string number(const char* name, double x) {
    return std::string(" ") + name + "=\"" + decimal(x, 6) + '"';
  }

  std::string body_;
  double width_ = 0;
};

/// From pale yellow through green to dark blue; darker is more, in print too.
inline std::string ramp_colour(double share) {
  constexpr std::array<std::array<double, 3>, 4> stops{
      {{255, 250, 205}, {130, 205, 170}, {35, 135, 190}, {15, 30, 95}}};
  const std::size_t i = std::min<std::size_t>(static_cast<std::size_t>(share * 3), 2);
  const double part = share * 3 - static_cast<double>(i);
  std::string colour = "#";
  for (std::size_t c = 0; c < 3; ++c) {
    const auto level =
        static_cast<std::size_t>(std::lerp(stops.at(i).at(c), stops.at(i + 1).at(c), part));
    colour += {"0123456789abcdef"[level / 16], "0123456789abcdef"[level % 16]};
  }
  return colour;
}

/// The first eight are the palette of Okabe and Ito, which colour-blind readers can tell apart.
inline std::string action_colour(std::size_t place) {
  constexpr std::array palette{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                               "#56b4e9", "#d55e00", "#f0e442", "#444444"};
  return place < palette.size() ? palette.at(place)
                                : "hsl(" + std::to_string(place * 137 % 360) + ",55%,60%)";
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `x`.
inline double round_step(double x) {
  const double power = std::pow(10, std::floor(std::log10(x)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= x) return factor * power;
  }
  return 10 * power;
}

inline std::size_t label_step(double needed, double cell) {
  return static_cast<std::size_t>(round_step(std::max(needed / cell, 1.0)));
}

inline std::string draw_svg(const BarChart& chart, const Labels& labels) {
  constexpr double height = 300;
  Svg svg;
  const auto y = [&](double x) { return Svg::top + height * (1 - chart.share(x)); };
  const double step = round_step(std::max(chart.high / 6 - chart.low / 6, 1e-300));
  for (int i = -7; i <= 7; ++i) {
    if (i * step < chart.low || i * step > chart.high) continue;
    svg.box(Svg::left, y(i * step), Svg::side, 1, i == 0 ? "#444" : "#ddd");
    svg.text(Svg::left - 6, y(i * step) + 4, short_number(i * step), "end");
  }
  const double slot = Svg::side / static_cast<double>(std::max<std::size_t>(chart.bars.size(), 1));
  double longest = 0;
  for (const auto& bar : chart.bars) {
    longest = std::max(longest,
                       Svg::letter * static_cast<double>(character_count(printable(bar.name, 24))));
  }
  const bool turned = longest > slot && longest > 5 * Svg::letter;
  const std::size_t every =
      label_step(turned ? 14 : std::min(longest + 6, std::max(slot, longest + 5)), slot);
  for (std::size_t i = 0; i < chart.bars.size(); ++i) {
    const auto& [name, value] = chart.bars[i];
    const double x = Svg::left + slot * (static_cast<double>(i) + 0.5);
    const double thickness = slot > 6 ? slot * 0.8 : slot;
    if (!std::isnan(value)) {
      svg.box(x - thickness / 2, std::min(y(value), y(0)), thickness, std::abs(y(value) - y(0)),
              action_colour(0));
    }
    if (slot > 56 || !std::isfinite(value))
      svg.text(x, y(value > 0 ? value : 0) - 4, short_number(value));
    if (i % every != 0) continue;
    turned ? svg.text(x + 4, Svg::top + height + 8, printable(name, 24), "end", -90)
           : svg.text(x, Svg::top + height + 16, printable(name, 24));
  }
  const double bottom = Svg::top + height + (turned ? longest + 24 : 36);
  svg.text(Svg::left + Svg::side / 2, bottom, chart.key);
  svg.text(20, Svg::top + height / 2, labels.quantity, "middle", -90);
  return svg.finish(labels, chart.note, Svg::left + Svg::side + 24, bottom + 16);
}

/// Returns the height that it takes.
inline double draw_legend(Svg& svg, const MapChart& chart, const Labels& labels, double x) {
  constexpr std::size_t most_actions = 24;
  for (std::size_t i = 0; i < std::min(chart.actions.size(), most_actions); ++i) {
    const double y = Svg::top + 20 * static_cast<double>(i);
    svg.box(x, y, 14, 14, action_colour(i));
    svg.text(x + 20, y + 12, printable(chart.actions[i], 30), "start");
  }
  if (!chart.actions.empty())
    return 20 * static_cast<double>(std::min(chart.actions.size(), most_actions));
  svg.text(x, Svg::top + 10, labels.quantity + (chart.logarithmic ? " (log scale)" : ""), "start");
  for (int i = 0; i <= 40; ++i) {
    const double y = Svg::top + 24 + 5 * (40 - i);
    svg.box(x, y, 16, 5, ramp_colour(i / 40.0));
    if (i % 10 == 0) svg.text(x + 22, y + 7, short_number(chart.value_at(i / 40.0)), "start");
  }
  if (std::ranges::none_of(chart.cells, [](auto cell) { return cell && std::isinf(*cell); }))
    return 232;
  svg.box(x, Svg::top + 240, 16, 14, action_colour(5));
  svg.text(x + 22, Svg::top + 252, "infinite", "start");
  return 256;
}

inline std::string draw_svg(const MapChart& chart, const Labels& labels) {
  Svg svg;
  const auto rows = static_cast<double>(chart.down.count);
  const auto cols = static_cast<double>(chart.across.count);
  const double wide = std::min(std::floor(Svg::side / std::max(rows, cols)), 64.0);
  const double high = rows == 1 ? std::max(wide, 32.0) : wide;
  svg.box(Svg::left, Svg::top, wide * cols, high * rows, "#eee");
  const auto colour = [&](double x) {
    if (!chart.actions.empty()) return action_colour(static_cast<std::size_t>(x));
    return std::isfinite(x) ? ramp_colour(chart.share(x)) : action_colour(5);
  };
  for (std::size_t i = 0; i < chart.cells.size(); ++i) {
    const std::size_t row = i / chart.across.count;
    const std::size_t first = i % chart.across.count;
    double run = 1;
    for (; (i + 1) % chart.across.count != 0 && chart.cells[i + 1] == chart.cells[i]; ++i) ++run;
    if (!chart.cells[i]) continue;
    svg.box(Svg::left + wide * static_cast<double>(first),
            Svg::top + high * static_cast<double>(row), wide * run, high, colour(*chart.cells[i]));
  }
  const double bottom = Svg::top + high * rows;
  const auto longest = static_cast<double>(
      std::max(chart.across.label(0).size(), chart.across.label(chart.across.count - 1).size()));
  for (std::size_t col = 0; col < chart.across.count;
       col += label_step(longest * Svg::letter + 12, wide)) {
    svg.text(Svg::left + wide * (static_cast<double>(col) + 0.5), bottom + 16,
             chart.across.label(col));
  }
  for (std::size_t row = 0; row < chart.down.count && !chart.down.name.empty();
       row += label_step(20, high)) {
    svg.text(Svg::left - 6, Svg::top + high * (static_cast<double>(row) + 0.5) + 4,
             chart.down.label(row), "end");
  }
  svg.text(Svg::left + wide * cols / 2, bottom + 36, chart.across.name);
  svg.text(24, Svg::top + high * rows / 2, chart.down.name, "middle", -90);
  const double legend = draw_legend(svg, chart, labels, Svg::left + wide * cols + 24);
  const bool gaps = std::ranges::any_of(chart.cells, [](auto x) { return !x; });
  return svg.finish(labels, (gaps ? "Grey has no entry. " : "") + chart.note, 0,
                    std::max(bottom + 52, Svg::top + legend + 12));
}

}  // namespace probdp::detail
