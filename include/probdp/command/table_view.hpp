// The table of a reply. A row is made when it is printed or drawn, so none is held.
#pragma once

#include "probdp/command/settings.hpp"

namespace probdp::detail {

/// Each function takes the place of a row, and owns what it needs.
struct TableView {
  template <class T>
  using Cells = std::function<T(std::size_t)>;

  std::size_t size = 0;
  Cells<std::string> key = nullptr;
  Cells<Answer> number = nullptr;
  /// The rest may be null.
  Cells<std::string> action = nullptr;
  Cells<std::vector<std::int64_t>> position = nullptr;
  Cells<bool> in_space = nullptr;
  /// Whether the keys are names that the model gives its positions.
  bool is_named = false;

  /// Empty for a row that has none.
  std::string action_at(std::size_t row) const { return action ? action(row) : ""; }
};

/// A row for each `state_at(row)`, still with no numbers.
TableView state_table(const std::shared_ptr<const Source>& source, std::size_t size,
                      auto state_at) {
  return {.size = size,
          .key = [=](std::size_t row) { return source->name(state_at(row)); },
          .position = [=](std::size_t row) { return source->position(state_at(row)); },
          .in_space = [=](std::size_t row) { return source->in_space(state_at(row)); },
          .is_named = source->shape().named};
}

/// The keys and numbers of a table, and one row more.
inline TableView with_last_row(const TableView& table, const std::string& key,
                               const Answer& number) {
  return {.size = table.size + 1,
          .key = [=](std::size_t row) { return row < table.size ? table.key(row) : key; },
          .number = [=](std::size_t row) { return row < table.size ? table.number(row) : number; }};
}

/// An entry whose sign is not known is shown as 0.
inline Answer as_shown(Answer entry) {
  auto* estimate = std::get_if<Estimate>(&entry);
  if (estimate != nullptr && estimate->lower.sign() < 0 && estimate->least_size().zero())
    estimate->value = 0.0;
  return entry;
}

/// With no bounds.
inline std::string entry_value_text(Answer entry, const Settings& settings) {
  entry = as_shown(std::move(entry));
  const auto* estimate = std::get_if<Estimate>(&entry);
  return estimate != nullptr ? value_text(*estimate, settings.digits)
                             : answer_text(entry, settings.digits, false).value;
}

}  // namespace probdp::detail
