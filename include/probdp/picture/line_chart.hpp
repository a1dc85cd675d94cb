// What a picture of lines shows, before it is drawn as text or as SVG.
#pragma once

#include <span>

#include "probdp/picture/marks.hpp"
#include "probdp/picture/scale.hpp"

namespace probdp::detail {

struct LineChart {
  std::span<const Curve> curves;
  std::string key;
  Scale across = {};
  Scale up = {};
  /// No tick falls between keys that are all whole.
  double least_step_across = 1;
  std::string note = {};
};

inline bool can_be_drawn(const std::pair<double, double>& point) {
  return std::isfinite(point.first) && std::isfinite(point.second);
}

/// The scale of the values ends on round numbers, with so many parts between them at most.
inline LineChart lay_out_lines(std::span<const Curve> curves, const Labels& labels, double parts) {
  LineChart chart{curves, labels.axes.empty() ? "" : labels.axes[0]};
  bool is_first = true;
  for (const Curve& curve : curves) {
    for (const auto& [x, y] : curve.points) {
      if (!can_be_drawn({x, y})) {
        chart.note = "Points that are not finite are left out.";
        continue;
      }
      if (std::exchange(is_first, false))
        std::tie(chart.across, chart.up) = std::pair(Scale{x, x}, Scale{y, y});
      chart.across = {std::min(chart.across.low, x), std::max(chart.across.high, x)};
      chart.up = {std::min(chart.up.low, y), std::max(chart.up.high, y)};
      if (x != std::floor(x)) chart.least_step_across = 0;
    }
  }
  // Values that come so near to 0 are better seen beside it.
  if (chart.up.low > 0 && chart.up.low < chart.up.high / 4) chart.up.low = 0;
  chart.up = chart.up.rounded_out(parts);
  if (!(chart.across.high > chart.across.low)) chart.across = chart.across.rounded_out(parts);
  return chart;
}

/// Calls `visit(points)` for each stretch of a curve that can be drawn.
void for_each_stretch(const Curve& curve, auto visit) {
  for (auto first = curve.points.begin(); first != curve.points.end();) {
    const auto last = std::find_if_not(first, curve.points.end(), can_be_drawn);
    if (last != first) visit(std::span(first, last));
    first = std::find_if(last, curve.points.end(), can_be_drawn);
  }
}

}  // namespace probdp::detail
