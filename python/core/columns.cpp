#include "columns.hpp"

#include "arrays.hpp"
#include "probdp/engine/solved.hpp"

namespace probdp::python {

bool SolvedColumn::is_known_in_format(const Answer& answer) const {
  return is_known(*solution_, answer) && !(format_.is_float() && overflows<double>(answer));
}

nb::tuple SolvedColumn::entry_of(const Answer& answer, int action) const {
  const nb::tuple numbers = format_.numbers(answer);
  return nb::make_tuple(numbers[0], numbers[1], numbers[2], is_known_in_format(answer),
                        format_.is_tight(answer, solution_->accuracy.tolerance), action);
}

SolvedColumn::FloatEntry SolvedColumn::float_entry(Node node, double tolerance) const {
  const Accuracy& accuracy = solution_->accuracy;
  const std::optional<double> value =
      accuracy.missing.zero() ? known_double(*solution_, column(), node) : std::nullopt;
  if (!value) {
    const Answer x = bounded(*solution_, column().at(node));
    return {to_number<double>(x), to_number<double>(x, MPFR_RNDD), to_number<double>(x, MPFR_RNDU),
            is_known_in_format(x), format_.is_tight(x, accuracy.tolerance)};
  }
  // The usual case, with no call to MPFR. A sum is off by less than the step to the next double.
  const auto [mid, radius] = *column().ball(node);
  if (radius == 0) return {*value, *value, *value, true, true};
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double lower = std::max(std::nextafter(mid - radius, -infinity), accuracy.limits.least);
  const double upper = std::min(std::nextafter(mid + radius, infinity), accuracy.limits.greatest);
  return {*value, lower, upper, true,
          upper - lower <= tolerance * std::min(std::abs(lower), std::abs(upper))};
}

int SolvedColumn::action_at(Node node, bool is_known) const {
  if (place_ >= solution_->policy.size()) return no_action;
  const Decision decision = solution_->policy[place_].get(node);
  if (!is_known && (decision.doubtful || solution_->has_frontier)) return unproven_action;
  return decision.made ? static_cast<int>(decision.action) : no_action;
}

nb::object SolvedColumn::entry(Node node) const {
  if (!column().has(node)) return nb::none();
  if (format_.is_float()) {
    const FloatEntry x = float_entry(node, solution_->accuracy.tolerance.to<double>());
    return nb::make_tuple(x.value, x.lower, x.upper, x.is_known, x.is_tight,
                          action_at(node, x.is_known));
  }
  try {
    const Answer answer = bounded(*solution_, column().at(node));
    return entry_of(answer, action_at(node, is_known_in_format(answer)));
  } catch (const NoInverse&) {  // a fraction with no residue
    return nb::make_tuple(nb::none(), nb::none(), nb::none(), false, false, action_at(node, true));
  }
}

nb::tuple SolvedColumn::unlisted() const {
  return entry_of(entry_at(*solution_, place_, no_node, format_.kind));
}

nb::tuple SolvedColumn::rows() const {
  std::vector<Node> nodes = unlocked(nb::none(), [&] { return column().states(); });
  if (format_.is_float()) return float_rows(std::move(nodes));
  constexpr std::size_t fields = 6;
  std::array<nb::list, fields> all;
  for (const Node node : nodes) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::object found = entry(node);
    for (std::size_t i = 0; i < fields; ++i) all.at(i).append(found[i]);
  }
  return nb::make_tuple(array_of(std::move(nodes)), all[0], all[1], all[2], all[3], all[4], all[5]);
}

nb::tuple SolvedColumn::float_rows(std::vector<Node> nodes) const {
  const std::size_t size = nodes.size();
  std::vector<double> values(size);
  std::vector<double> lowers(size);
  std::vector<double> uppers(size);
  std::vector<std::uint8_t> known(size);
  std::vector<std::uint8_t> tight(size);
  std::vector<int> actions(size);
  unlocked(nb::none(), [&] {
    const auto tolerance = solution_->accuracy.tolerance.to<double>();
    for (const std::size_t i : paced(size)) {
      const FloatEntry x = float_entry(nodes[i], tolerance);
      std::tie(values[i], lowers[i], uppers[i], known[i], tight[i]) =
          std::tie(x.value, x.lower, x.upper, x.is_known, x.is_tight);
      actions[i] = action_at(nodes[i], x.is_known);
    }
  });
  return nb::make_tuple(array_of(std::move(nodes)), array_of(std::move(values)),
                        array_of(std::move(lowers)), array_of(std::move(uppers)),
                        array_of(std::move(known)), array_of(std::move(tight)),
                        array_of(std::move(actions)));
}

nb::object SolvedColumn::action_entries(Node node) const {
  if (place_ >= solution_->action_values.size()) return nb::none();
  const ActionValues& all = solution_->action_values[place_];
  nb::list entries;
  for (auto [place, last] = all.places.get(node); place < last; ++place) {
    try {
      entries.append(entry_of(action_entry(*solution_, place_, place)));
    } catch (const Error&) {
      entries.append(nb::none());
    }
  }
  return entries;
}

void bind_columns(nb::module_& module) {
  nb::class_<SolvedColumn>(module, "Column")
      .def("entry", &SolvedColumn::entry)
      .def("unlisted", &SolvedColumn::unlisted)
      .def("rows", &SolvedColumn::rows)
      .def("action_entries", &SolvedColumn::action_entries);
}

}  // namespace probdp::python
