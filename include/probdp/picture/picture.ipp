#pragma once

#include "probdp/io/write_file.hpp"
#include "probdp/number/build.hpp"
#include "probdp/picture/picture.hpp"
#include "probdp/picture/svg_charts.hpp"
#include "probdp/picture/terminal.hpp"
#include "probdp/platform/platform.hpp"

namespace probdp::detail {

class HeldMarks final : public Marks {
 public:
  explicit HeldMarks(std::vector<Mark> marks) : marks_(std::move(marks)) {}

  std::size_t size() const override { return marks_.size(); }
  std::vector<std::int64_t> position(std::size_t i) const override { return marks_[i].position; }
  std::string name(std::size_t i) const override { return marks_[i].name; }
  double value(std::size_t i) const override { return marks_[i].value; }
  bool are_named() const override { return are_named_; }
  bool are_actions() const override { return are_actions_; }
  std::string action(std::size_t i) const override { return marks_[i].action; }

 private:
  static bool is_named(const Mark& mark) {
    const bool is_number =
        mark.position.size() == 1 && mark.name == std::to_string(mark.position[0]);
    return !mark.name.empty() && !mark.position.empty() && !is_number;
  }

  std::vector<Mark> marks_;
  bool are_named_ = std::ranges::any_of(marks_, is_named);
  bool are_actions_ = std::ranges::any_of(marks_, [](const Mark& m) { return !m.action.empty(); });
};

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE std::string Picture::text() const { return text(detail::terminal_columns()); }

PROBDP_COMPILED_ONCE std::string Picture::text(std::size_t columns) const {
  constexpr std::size_t narrowest = 40;
  constexpr std::size_t widest = 1000;
  columns = std::clamp(columns, narrowest, widest);
  if (chart_ == detail::Chart::lines)
    return draw_text(lay_out_lines(*curves_, labels_, detail::text_parts), labels_, columns);
  if (chart_ == detail::Chart::map)
    return draw_text(lay_out_text_map(*marks_, labels_, columns), labels_, columns);
  return draw_text(lay_out_bars(*marks_, labels_, detail::most_text_bars), labels_, columns);
}

PROBDP_COMPILED_ONCE std::string Picture::svg() const {
  constexpr std::size_t most_cells = detail::most_svg_cells;
  if (chart_ == detail::Chart::lines)
    return draw_svg(lay_out_lines(*curves_, labels_, detail::svg_parts), labels_);
  if (chart_ == detail::Chart::map)
    return draw_svg(lay_out_map(*marks_, labels_, most_cells, most_cells), labels_);
  return draw_svg(lay_out_bars(*marks_, labels_, detail::most_svg_bars), labels_);
}

PROBDP_COMPILED_ONCE void Picture::save(const std::string& path) const {
  detail::write_file(path, svg());
}

PROBDP_COMPILED_ONCE Picture::Picture(std::shared_ptr<const detail::Marks> marks, Labels labels,
                                      detail::Chart chart)
    : chart_(marks->size() == 0 ? detail::Chart::bars : chart),
      labels_(std::move(labels)),
      marks_(std::move(marks)),
      curves_(nullptr) {}

PROBDP_COMPILED_ONCE Picture::Picture(std::vector<detail::Mark> marks, Labels labels,
                                      detail::Chart chart)
    : Picture(std::make_shared<const detail::HeldMarks>(std::move(marks)), std::move(labels),
              chart) {}

PROBDP_COMPILED_ONCE Picture::Picture(std::vector<detail::Curve> curves, Labels labels)
    : chart_(detail::Chart::lines),
      labels_(std::move(labels)),
      marks_(nullptr),
      curves_(detail::share<std::vector<detail::Curve>>(std::move(curves))) {}

PROBDP_COMPILED_ONCE Picture lines(const std::vector<Series>& series, Labels labels) {
  std::vector<detail::Curve> curves;
  curves.reserve(series.size());
  for (const Series& each : series) curves.push_back(each.curve_);
  return {std::move(curves), std::move(labels)};
}

}  // namespace probdp
