// The picture that suits a reply's table.
#pragma once

#include "probdp/command/reply.hpp"

namespace probdp::detail {

/// The rows of a table that a picture shows: those inside the model's box, if any is, and in a
/// policy map those with an action.
class TableMarks final : public Marks {
 public:
  explicit TableMarks(TableView table) : table_(std::move(table)) {
    const auto rows = std::views::iota(std::size_t{0}, table_.size);
    const auto has_action = [&](std::size_t row) { return !table_.action(row).empty(); };
    const bool clips = table_.in_space && std::ranges::any_of(rows, table_.in_space);
    chooses_ = table_.action && table_.position && std::ranges::any_of(rows, [&](std::size_t row) {
                 return has_action(row) && !table_.position(row).empty();
               });
    for (const std::size_t row : rows) {
      if ((!clips || table_.in_space(row)) && (!chooses_ || has_action(row)))
        shown_.push_back(static_cast<std::uint32_t>(row));
    }
  }

  std::size_t size() const override { return shown_.size(); }
  std::vector<std::int64_t> position(std::size_t i) const override {
    return table_.position ? table_.position(shown_[i]) : std::vector<std::int64_t>();
  }
  std::string name(std::size_t i) const override { return table_.key(shown_[i]); }
  double value(std::size_t i) const override {
    const Answer x = as_shown(table_.number(shown_[i]));
    return std::holds_alternative<Residue>(x) ? 0 : nearest_double(x);
  }
  bool are_named() const override { return size() != 0 && !position(0).empty() && table_.is_named; }
  bool are_actions() const override { return chooses_; }
  std::string action(std::size_t i) const override { return table_.action(shown_[i]); }

 private:
  TableView table_;
  Buffer<std::uint32_t> shown_;
  bool chooses_ = false;
};

/// A line for each state.
inline Picture picture_of(const Course& course, const Labels& labels) {
  std::vector<Curve> curves;
  for (std::size_t state = 0; state < course.states.size(); ++state) {
    Curve& curve = curves.emplace_back(Curve{course.states[state], {}});
    for (std::size_t step = 0; step <= course.steps; ++step)
      curve.points.emplace_back(step, nearest_double(course.chance(step, state)));
  }
  return {std::move(curves), {labels.title, {"step"}, "chance"}};
}

/// Lines for the time course of a few states, a policy map if there are choices, a heat map for
/// states on a grid, and else bars.
inline Picture picture_of(const Reply& reply, Labels labels) {
  constexpr std::size_t most_lines = 12;
  if (reply.course && reply.course->states.size() <= most_lines)
    return picture_of(*reply.course, labels);
  const auto marks = std::make_shared<const TableMarks>(reply.table);
  const bool is_map = marks->are_actions() || hull_of(*marks).varying_axes().size() >= 2;
  if (reply.headings[0] != "state") labels.axes = {reply.headings[0]};
  labels.quantity = reply.headings[1];
  return {marks, std::move(labels), is_map ? Chart::map : Chart::bars};
}

}  // namespace probdp::detail
