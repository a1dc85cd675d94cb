// The tables of a solution, as Python reads them.
#pragma once

#include "numbers.hpp"
#include "probdp/number/shared.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::python {

/// One column of a solution. It knows nodes alone: the package has their states.
class SolvedColumn {
 public:
  SolvedColumn(const Shared<Solution>& solution, std::size_t place, Format format)
      : solution_(solution), place_(place), format_(format) {}

  /// The fields of the package's Entry. None if the node has none.
  nb::object entry(Node node) const;
  /// That of any state that a push does not list.
  nb::tuple unlisted() const;
  /// The nodes in order, and then each field of their entries as an array or a list.
  nb::tuple rows() const;
  /// The value of each action of a node, or None for one with no value. None if they were not kept.
  nb::object action_entries(Node node) const;

  /// For any answer that is as accurate as the entries.
  nb::tuple entry_of(const Answer& answer, int action = no_action) const;

 private:
  // In place of the number of an action.
  static constexpr int no_action = -1;
  static constexpr int unproven_action = -2;

  struct FloatEntry {
    double value, lower, upper;
    bool is_known, is_tight;
  };

  const Column& column() const { return *solution_->columns[place_]; }
  FloatEntry float_entry(Node node, double tolerance) const;
  bool is_known_in_format(const Answer& answer) const;
  int action_at(Node node, bool is_known) const;
  nb::tuple float_rows(std::vector<Node> nodes) const;

  Shared<Solution> solution_;
  std::size_t place_;
  Format format_;
};

void bind_columns(nb::module_& module);

}  // namespace probdp::python
