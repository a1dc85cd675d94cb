#pragma once

#include "probdp/io/write_file.hpp"
#include "probdp/number/build.hpp"
#include "probdp/picture/picture.hpp"
#include "probdp/picture/svg.hpp"
#include "probdp/picture/terminal.hpp"

namespace probdp::detail {

class HeldMarks final : public Marks {
 public:
  explicit HeldMarks(std::vector<Mark> marks) : marks_(std::move(marks)) {}

  std::size_t size() const override { return marks_.size(); }
  std::vector<std::int64_t> position(std::size_t i) const override { return marks_[i].position; }
  std::string name(std::size_t i) const override { return marks_[i].name; }
  double value(std::size_t i) const override { return marks_[i].value; }
  bool are_actions() const override { return are_actions_; }
  std::string action(std::size_t i) const override { return marks_[i].action; }

 private:
  std::vector<Mark> marks_;
  bool are_actions_ = std::ranges::any_of(marks_, [](const Mark& m) { return !m.action.empty(); });
};

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE std::string Picture::text() const {
  const auto& [marks, labels, map] = drawing_;
  return map ? draw_text(lay_out_map(*marks, labels, detail::most_text_cells), labels)
             : draw_text(lay_out_bars(*marks, labels, detail::most_text_bars), labels);
}

PROBDP_COMPILED_ONCE std::string Picture::svg() const {
  const auto& [marks, labels, map] = drawing_;
  return map ? draw_svg(lay_out_map(*marks, labels, detail::most_svg_cells), labels)
             : draw_svg(lay_out_bars(*marks, labels, detail::most_svg_bars), labels);
}

PROBDP_COMPILED_ONCE void Picture::save(const std::string& path) const {
  detail::write_file(path, svg());
}

PROBDP_COMPILED_ONCE Picture::Picture(std::shared_ptr<const detail::Marks> marks, Labels labels,
                                      bool map)
    : drawing_{std::move(marks), std::move(labels), map} {
  drawing_.map = map && drawing_.marks->size() != 0;
}

PROBDP_COMPILED_ONCE Picture::Picture(std::vector<detail::Mark> marks, Labels labels, bool map)
    : Picture(std::make_shared<const detail::HeldMarks>(std::move(marks)), std::move(labels), map) {
}

}  // namespace probdp
