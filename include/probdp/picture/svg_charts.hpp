// Draws charts as SVG.
#pragma once

#include "probdp/picture/bar_chart.hpp"
#include "probdp/picture/line_chart.hpp"
#include "probdp/picture/map_chart.hpp"
#include "probdp/picture/svg.hpp"

namespace probdp::detail {

inline constexpr std::size_t most_svg_bars = 200;
inline constexpr std::size_t most_svg_cells = 128;
/// Into which ticks cut the scale of the values, at most.
inline constexpr double svg_parts = 8;

/// The frame of bars and of lines: a scale of values up its left side, with a grid.
struct ValueFrame {
  static constexpr double height = 300;
  static constexpr double bottom = Svg::top + height;

  Scale scale;
  double left = 0;

  ValueFrame(Svg& svg, const Scale& its_scale, const Labels& labels) : scale(its_scale) {
    const std::vector<double> ticks = scale.ticks(svg_parts);
    for (const double tick : ticks) left = std::max(left, Svg::width_of(tick_text(tick)));
    left += 44;
    for (const double tick : ticks) {
      svg.box(left, y(tick), Svg::side, 1, tick == 0 ? dark_grey : grid_grey);
      svg.text(left - 6, y(tick) + 4, tick_text(tick), {"end"});
    }
    svg.text(22, Svg::top + height / 2, labels.quantity, {.turn = -90});
  }

  double y(double value) const { return bottom - height * scale.share(value); }
};

/// Writes names under slots of one width, turned if they are too long, and thinned if they are too
/// many. Returns the height that they take.
inline double draw_names(Svg& svg, double left, double y, double slot,
                         const std::vector<std::string>& names,
                         const std::optional<Bins>& numbered) {
  constexpr double gap = 8;
  constexpr double turned_width = 12;
  double longest = 0;
  for (const std::string& name : names) longest = std::max(longest, Svg::width_of(name));
  const bool turned = !numbered && longest + gap > slot;
  const double apart = (turned ? turned_width : longest + gap) / slot;
  const Bins bins = numbered.value_or(Bins{.count = names.size()});
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_extra = names.size() > bins.count;
    const bool crowds_extra = is_extra && static_cast<double>(bins.count - i) < apart;
    if (i < bins.count && (!bins.is_ticked(i, apart) || crowds_extra)) continue;
    const double x = left + slot * (static_cast<double>(i) + 0.5);
    turned ? svg.text(x + 4, y + 8, names[i], {"end", -90}) : svg.text(x, y + 16, names[i]);
  }
  return turned ? longest + 8 : 20;
}

inline std::string draw_svg(const BarChart& chart, const Labels& labels) {
  Svg svg;
  const ValueFrame frame(svg, chart.scale.rounded_out(svg_parts), labels);
  const double slot = Svg::side / static_cast<double>(std::max<std::size_t>(chart.bars.size(), 1));
  const double thickness = slot > 6 ? std::min(slot * 0.8, 96.0) : slot;
  std::vector<std::string> names;
  for (const auto& [name, value] : chart.bars) {
    const double x = frame.left + slot * (static_cast<double>(names.size()) + 0.5);
    names.push_back(printable(name, longest_name));
    if (!value) continue;
    const double end = frame.y(std::isnan(*value) ? 0 : *value);
    const double top = std::min(end, frame.y(0));
    svg.box(x - thickness / 2, top, thickness, std::abs(end - frame.y(0)), palette[0]);
    if (slot > 48 || !std::isfinite(*value)) svg.text(x, top - 4, short_number(*value));
  }
  const double bottom =
      ValueFrame::bottom + 16 +
      draw_names(svg, frame.left, ValueFrame::bottom, slot, names, chart.numbered);
  svg.text(frame.left + Svg::side / 2, bottom, chart.key);
  return svg.finish(labels, chart.note, frame.left + Svg::side + 24, bottom + 16);
}

/// Of the points that fall on one column of pixels, keeps the highest and the lowest.
inline std::vector<std::pair<double, double>> thinned(
    std::span<const std::pair<double, double>> all) {
  std::vector<std::pair<double, double>> kept;
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first, all.end(), [&](const auto& point) {
      return std::floor(point.first) != std::floor(first->first);
    });
    const auto [low, high] =
        std::ranges::minmax_element(first, last, {}, &std::pair<double, double>::second);
    kept.push_back(*std::min(low, high));
    if (low != high) kept.push_back(*std::max(low, high));
    first = last;
  }
  return kept;
}

inline std::string draw_svg(const LineChart& chart, const Labels& labels) {
  constexpr std::size_t most_dots = 30;
  Svg svg;
  const ValueFrame frame(svg, chart.up, labels);
  const auto x_of = [&](double key) { return frame.left + Svg::side * chart.across.share(key); };
  const double longest = Svg::width_of(tick_text(chart.across.rounded_out(svg_parts).high));
  const double parts = std::min(10.0, Svg::side / (2 * longest));
  for (const double tick : chart.across.ticks(parts, chart.least_step_across)) {
    svg.box(x_of(tick), ValueFrame::bottom, 1, 5, dark_grey);
    svg.text(x_of(tick), ValueFrame::bottom + 19, tick_text(tick));
  }
  std::vector<std::string> names;
  std::vector<Colour> colours;
  for (std::size_t i = 0; const Curve& curve : chart.curves) {
    const Colour colour = palette.at(i++ % palette.size());
    for_each_stretch(curve, [&](const auto& stretch) {
      std::vector<std::pair<double, double>> points;
      for (const auto& [x, y] : stretch) points.emplace_back(x_of(x), frame.y(y));
      svg.line(thinned(points), colour);
      if (curve.points.size() > most_dots && points.size() > 1) return;
      for (const auto& [x, y] : points) svg.dot(x, y, colour);
    });
    if (curve.name.empty()) continue;
    names.push_back(curve.name);
    colours.push_back(colour);
  }
  const double right = frame.left + Svg::side + 24;
  const double legend = svg.legend(right, names, colours);
  svg.text(frame.left + Svg::side / 2, ValueFrame::bottom + 40, chart.key);
  return svg.finish(labels, chart.note, right,
                    std::max(ValueFrame::bottom + 56, Svg::top + legend + 12));
}

/// The colours of a heat map's scale. Returns the height that it takes.
inline double draw_ramp(Svg& svg, const MapChart& chart, const Labels& labels, double x) {
  constexpr int strips = 40;
  constexpr double height = 200;
  constexpr double top = Svg::top + 24;
  const Scale& scale = chart.scale;
  svg.text(x, Svg::top + 10, labels.quantity + (scale.logarithmic ? " (log scale)" : ""),
           {"start"});
  if (scale.high > scale.low) {
    for (int i = 0; i < strips; ++i) {
      svg.box(x, top + height * i / strips, 16, height / strips,
              ramp_colour(1 - (i + 0.5) / strips));
    }
    for (const double tick : scale.ticks(svg_parts)) {
      const double y = top + height * (1 - scale.share(tick));
      svg.box(x + 16, y - 0.5, 4, 1, dark_grey);
      svg.text(x + 24, y + 4, tick_text(tick), {"start"});
    }
  } else {
    svg.box(x, top, 16, 14, ramp_colour(0));
    svg.text(x + 24, top + 12, short_number(scale.high), {"start"});
  }
  if (std::ranges::none_of(chart.cells, [](auto cell) { return cell && std::isinf(*cell); }))
    return height + 32;
  svg.box(x, top + height + 16, 16, 14, infinite_orange);
  svg.text(x + 24, top + height + 28, "infinite", {"start"});
  return height + 56;
}

struct CellSize {
  double width;
  double height;
  bool holds_text;
};

/// Cells are square, but for room for their text, and so that neither side of a map is a sliver.
inline CellSize cell_size(const MapChart& chart) {
  constexpr double largest = 48;
  constexpr double least_side = 160;
  constexpr double widest_map = 900;
  constexpr double text_height = 14;
  const auto rows = static_cast<double>(chart.down.count());
  const auto columns = static_cast<double>(chart.across.count());
  const double square = std::min(std::floor(Svg::side / std::max(rows, columns)), largest);
  const auto stretched = [&](double count) {
    return std::clamp(std::ceil(least_side / count), square, largest);
  };
  const double text_width = Svg::letter * static_cast<double>(chart.longest_cell_text()) + 6;
  const bool holds_text = columns * text_width <= widest_map && rows * text_height <= Svg::side &&
                          (!chart.actions.empty() || chart.cells.size() <= most_cells_with_values);
  return {std::max(stretched(columns), holds_text ? std::ceil(text_width) : 0),
          std::max(stretched(rows), holds_text ? text_height : 0), holds_text};
}

inline void draw_cells(Svg& svg, const MapChart& chart, const std::vector<Colour>& of_actions,
                       double left, CellSize size) {
  const std::size_t columns = chart.across.count();
  for (std::size_t i = 0, run = 1; i < chart.cells.size(); i += std::exchange(run, 1)) {
    const std::optional<double>& cell = chart.cells[i];
    const bool joins = !size.holds_text && chart.names.empty();
    while (joins && (i + run) % columns != 0 && chart.cells[i + run] == cell) ++run;
    if (!cell) continue;
    Colour colour = std::isfinite(*cell) ? ramp_colour(chart.scale.share(*cell)) : infinite_orange;
    if (!of_actions.empty()) colour = of_actions[static_cast<std::size_t>(*cell)];
    const std::size_t row = i / columns;
    const double x = left + size.width * static_cast<double>(i % columns);
    const double y = Svg::top + size.height * static_cast<double>(row);
    svg.box(x, y, size.width * static_cast<double>(run), size.height, colour,
            chart.names.empty() ? "" : chart.names[i]);
    if (size.holds_text) {
      svg.text(x + size.width / 2, y + size.height / 2 + 4, chart.cell_text(i),
               {.ink = ink_on(colour)});
    }
  }
}

inline std::string draw_svg(const MapChart& chart, const Labels& labels) {
  Svg svg;
  const CellSize size = cell_size(chart);
  const double width = size.width * static_cast<double>(chart.across.count());
  const double height = size.height * static_cast<double>(chart.down.count());
  const bool is_flat = chart.down.name.empty();
  const double left =
      is_flat ? 24 : 44 + Svg::letter * static_cast<double>(chart.down.longest_label());
  const std::vector<Colour> colours = action_colours(chart.actions);
  svg.box(left, Svg::top, width, height, empty_grey);
  draw_cells(svg, chart, colours, left, size);

  for (std::size_t row = 0; row < chart.down.count() && !is_flat; ++row) {
    if (!chart.down.bins.is_ticked(row, 14 / size.height)) continue;
    svg.text(left - 6, Svg::top + size.height * (static_cast<double>(row) + 0.5) + 4,
             chart.down.label(row), {"end"});
  }
  svg.text(22, Svg::top + height / 2, chart.down.name, {.turn = -90});
  std::vector<std::string> names(chart.across.count());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = chart.across.label(i);
  const auto numbered =
      chart.across.names.empty() ? std::optional(chart.across.bins) : std::nullopt;
  const double bottom = Svg::top + height + 16 +
                        draw_names(svg, left, Svg::top + height, size.width, names, numbered);
  svg.text(left + width / 2, bottom, chart.across.name);

  std::vector<std::string> actions = chart.actions;
  for (std::size_t i = 0; i < actions.size() && size.holds_text; ++i) {
    if (chart.symbols[i] != actions[i]) actions[i] = chart.symbols[i] + " = " + actions[i];
  }
  const double right = left + width + 24;
  const double legend =
      actions.empty() ? draw_ramp(svg, chart, labels, right) : svg.legend(right, actions, colours);
  const bool gaps = std::ranges::any_of(chart.cells, [](auto x) { return !x; });
  return svg.finish(labels, (gaps ? "Pale grey has no entry. " : "") + chart.note, 0,
                    std::max(bottom + 16, Svg::top + legend + 12));
}

}  // namespace probdp::detail
